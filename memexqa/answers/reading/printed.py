"""Answers that stand in print: a receipt's total, and the name on a sign."""

import re
from collections.abc import Iterable

import numpy as np

from memexqa.answers.operations import Finding
from memexqa.answers.phrasing import day_in_words
from memexqa.answers.reading.gathering import Gathering, read_entries
from memexqa.answers.reading.question import FUNCTION_WORDS, Question
from memexqa.answers.reading.totals import read_total
from memexqa.indexing.derived.terms import letter_terms, letters_of
from vqe.words import stem, word_set, words

MOST_READ = 50  # items
LEAST_PRINTED = 0.55  # the share of a shop's name that must be on its receipt
NEAR_SECONDS = 2 * 3600  # a sign photographed this close to an occasion names its venue
LONGEST_NAME = 6  # words
HEADED, HEADING = 0.75, 0.55  # confidences: in a name that says what it is, and in the top row of any sign

_ASKS_TOTAL = re.compile(r"\btotal\b|\bhow much\b.*\b(?:pa(?:y|id)|spen[dt]|cost|bill|receipt|invoice|was|come to)\b")
_PAYING = word_set("total amount pay paid spend spent cost bill receipt invoice purchase come came shop store visit")
# Model-written: words that mark a name as a venue's. Those of one line can stand for each other.
_GREETING = re.compile(r"(?i)^welcome to (?:the )?")
_VENUES = [
    frozenset(map(stem, line.split()))
    for line in (
        "hotel inn hostel motel resort lodge suites guesthouse ryokan",
        "restaurant cafe bistro diner grill bar pub tavern bakery pizzeria trattoria kitchen brasserie",
        "university college school academy institute campus",
        "church cathedral chapel temple mosque synagogue abbey",
        "museum gallery",
        "hall stadium arena auditorium theatre theater centre center pavilion club",
        "park garden zoo aquarium beach",
    )
]


def asks_total(gathering: Gathering) -> bool:
    question = gathering.question
    return question.kind == "what" and not gathering.asked.unit and bool(_ASKS_TOTAL.search(question.text.lower()))


def total(gathering: Gathering) -> Finding | None:
    """Of the latest receipt that fits. None leaves the question to the other readers."""
    view, printed = gathering.view, gathering.holding("print")
    # A shop's name may hold a town or a month, which the plan takes for a condition.
    for within, named in ((printed & gathering.allowed, gathering.subject), (printed, gathering.question)):
        shares = within * _share_printed(gathering, [word for word in named.topic if word not in _PAYING])
        ids = np.flatnonzero(shares >= max(LEAST_PRINTED, shares.max() - 0.1))
        latest_first = ids[np.lexsort((-view.snapshot.taken[ids], view.snapshot.guessed[ids]))]
        ordered = latest_first[::-1] if gathering.question.order < 0 else latest_first
        for entry in read_entries(view, ordered[:MOST_READ].tolist()):
            if paid := read_total("\n".join(entry.printed)):
                dated = "" if entry.guessed else f" of {day_in_words(entry.taken.date())}"
                is_clear = len(ids) == 1 or (gathering.question.order and not entry.guessed)
                others = "" if is_clear else f", one of {len(ids)} that fit"
                confidence = paid.confidence * float(shares[entry.item]) ** 0.5 * (1 if is_clear else 0.6)
                text = f"{paid.written} is the total on the receipt{dated}{others}."
                return Finding(paid.written, text, confidence, np.array([entry.item]))
    return None


def _share_printed(gathering: Gathering, name: list[str]) -> np.ndarray:
    """By item, how much of the name's runs of letters it holds. Rare runs count most, and no name fits every item."""
    snapshot = gathering.view.snapshot
    score, whole = np.zeros(len(snapshot.visible), np.float32), 0.0
    documents = int(gathering.holding("print").sum())
    for term in {term for word in name for term in letter_terms(letters_of(word))}:
        ids, _ = snapshot.postings("letters", term)
        score[ids] += (weight := np.log(1 + documents / max(len(ids), 1)))
        whole += weight
    return score / whole if whole else score + 1


def asks_venue(gathering: Gathering) -> bool:
    """For its name, or for where an occasion such as a wedding was."""
    question, vocabulary = gathering.question, gathering.view.model.bank().vocabulary
    if question.kind != "where":
        return question.kind in ("name", "what") and bool(_sorts_of_venue(question))
    concepts = (vocabulary.find(word) for word in question.topic)
    is_occasion = any(concept is not None and vocabulary.sections[concept] == "occasions" for concept in concepts)
    return gathering.asked.unit is None and (is_occasion or bool(_sorts_of_venue(question)))


def venue(gathering: Gathering) -> Finding | None:
    """From a sign or a receipt, in or near the photos that the question means."""
    view, found, wanted = gathering.view, gathering.found, _sorts_of_venue(gathering.question)
    meant = found.meant[-MOST_READ:] if len(found.sure) else found.doubtful[:MOST_READ]
    ids = np.flatnonzero(gathering.holding("print") & gathering.allowed)
    gaps = _gaps(view.snapshot.taken[ids], view.snapshot.taken[meant])
    is_near = (gaps <= NEAR_SECONDS) & ~view.snapshot.guessed[ids]
    # A name that says "Hotel" needs no picture of one, if the question leaves no doubt of the occasion.
    is_named = np.zeros_like(is_near)
    if wanted and gathering.question.kind != "where" and not len(found.sure):
        is_named = np.isin(ids, np.concatenate([view.snapshot.postings("print", word)[0] for word in wanted]))
    chosen = is_near | is_named | np.isin(ids, meant)
    ids = ids[chosen][np.lexsort((-view.snapshot.taken[ids[chosen]], gaps[chosen]))][:MOST_READ]
    names = []
    for entry in read_entries(view, ids.tolist()):
        rows = [" ".join(row.split()) for page in entry.printed for row in page.splitlines()]
        if name := _headed(rows, wanted or frozenset().union(*_VENUES)):
            names.append((HEADED, name, entry))
        elif wanted and entry.item in found.sure and rows and _is_name(rows[0]):
            names.append((HEADING, rows[0], entry))
    if not names:
        return None
    confidence, name, entry = max(names, key=lambda named: named[0])
    rivals = {letters_of(other) for score, other, _ in names if score == confidence}
    name, town = name.title() if name.isupper() else name, f" in {entry.place}" if entry.place else ""
    items = np.array(list(dict.fromkeys([entry.item, *(meant.tolist() if len(found.sure) else [])])))
    when = "" if entry.guessed else f" on {day_in_words(entry.taken.date())}"
    text = f"{name}: that name is printed in a photo{' taken' * bool(town or when)}{town}{when}."
    return Finding(name, text, confidence / len(rivals) ** 0.5, items)


def _gaps(times: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From each time to the nearest of the others, in seconds. All that are not near count alike."""
    edges = np.concatenate([[-np.inf], np.sort(others), [np.inf]])
    after = edges.searchsorted(times)
    return np.minimum(times - edges[after - 1], edges[after] - times).clip(max=NEAR_SECONDS + 1)


def _sorts_of_venue(question: Question) -> frozenset[str]:
    said = question.topic if question.kind in ("where", "name") else [question.focus]
    return frozenset().union(*(sort for sort in _VENUES if sort.intersection(map(stem, said))))


def _headed(rows: list[str], heads: Iterable[str]) -> str | None:
    """The first name that holds one of `heads`. On a sign, the head often has a row to itself."""
    for at, row in enumerate(rows[:6]):
        if set(heads).intersection(map(stem, words(row))):
            name = _GREETING.sub("", row)
            if len([word for word in words(name) if word not in FUNCTION_WORDS]) == 1:
                name = _GREETING.sub("", " ".join(rows[at - 1 : at + 1] if at else rows[:2]))
            if _is_name(name) and len(words(name)) > 1:
                return name
    return None


def _is_name(text: str) -> bool:
    return len(text.split()) <= LONGEST_NAME and sum(map(str.isalpha, text)) > 0.7 * len(text) and text[0].isupper()
