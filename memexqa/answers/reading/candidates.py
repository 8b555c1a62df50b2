"""The answers that the evidence offers: its fields, its phrases, what the reader found in it, and what was computed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np

from memexqa.answers.choices import NUMBERS
from memexqa.answers.reading.notes import Note
from memexqa.answers.reading.question import FUNCTION_WORDS, names_a_colour, roots
from memexqa.answers.reading.relevance import Relevance
from vqe.words import fold, words

Origin = Literal[
    "date", "field", "tag", "name", "phrase", "clause", "reader", "placed", "number", "single", "events", "computed"
]

MOST_NOTES = 22  # that phrases are drawn from
MOST_WORDS = 7
MOST_IN_CLAUSE = 5  # words that carry meaning
MATCHING = (1.0, 0.66, 0.4)  # shares of the best event's cover, at which another counts as the same kind of occasion
AS_NUMBER = {word: n for n, word in enumerate(NUMBERS)} | dict.fromkeys(("couple", "pair", "both", "twins", "twice"), 2)

_TOKEN = re.compile(r"[#$€£]?\w+(?:[-'’&./:]\w+)*(?:(?<=\b[A-Z])\.)?|[^\w\s]")
_JOINING = ("and", "&", "of")
_CLAUSE_END = re.compile(r"[,;:!?()\"“”]| - | (?:but|because|while|when|which|who|so|then) ")
_NUMBERING = re.compile(r"(?<=[a-z]{3})[-_#]\d{1,3}$| \(\d{1,3}\)$")  # "Harbour-12"
_COUNT = re.compile(r"(\d{1,3})(?:st|nd|rd|th)?")
_POSTAL_CODE = re.compile(r",? \b\d{4,6}\b")


@dataclass(frozen=True)
class Mention:
    """One place where the evidence offers an answer."""

    value: str | int | date
    origin: Origin
    note: int
    rank: int = 0  # among the reader's answers, or in MATCHING
    items: tuple[int, ...] = ()  # that support it, where they are not just the note's
    confidence: float = 0.0  # of a computed answer


def mentions(near: Relevance, read: Sequence[str]) -> list[Mention]:
    """`read` are the reader's answers."""
    kind, best = near.question.kind, np.argsort(-near.score, kind="stable")
    if kind == "when":
        return [Mention(event.day, "date", near.best_note(n)) for n, event in enumerate(near.events)]
    if kind == "times":
        return list(_occasions(near))
    if kind == "number":
        return [*_occasions(near), *(m for at in best[:MOST_NOTES] for m in _numbers(near, at))]
    heads = [at for at in best[MOST_NOTES:] if near.notes[at].source in ("album", "location", "place")][:8]
    offered = [*_read(near, read), *(m for at in [*best[:MOST_NOTES], *heads] for m in _offered(near, at))]
    if kind == "where":
        venues = [m for m in offered if m.origin in ("reader", "name", "field")]
        offered += [Mention(text, "placed", m.note, m.rank) for m in venues if (text := _placed(near, m))]
    asked = set(roots(near.question.text))
    fresh = [mention for mention in dict.fromkeys(offered) if not asked.issuperset(roots(str(mention.value)))]
    if kind == "colour":  # of the thing that is asked about, and of no other
        return [mention for mention in fresh if _gives_colour(near, mention)]
    return fresh


def _gives_colour(near: Relevance, mention: Mention) -> bool:
    """Not as the end of a name, such as "Mrs Brown" or "Gretna Green"."""
    unnamed = re.sub(r"\b([A-Z]\w+)(?: [A-Z]\w+)+", r"\1", near.notes[mention.note].text)
    said = set(words(unnamed)) & set(words(str(mention.value)))
    return bool(near.cover[mention.note]) and any(map(names_a_colour, said))


def _occasions(near: Relevance) -> Iterator[Mention]:
    """Only where the evidence names what is counted: "how many weddings" counts events, and "how many guests" not."""
    cover, counted = near.event_cover, roots(near.question.focus)
    titled = any(set(counted) & set(roots(note.text)) for note in near.notes if note.source == "album")
    if cover.max() > 0 and (near.question.kind == "times" or titled):
        for rank, share in enumerate(MATCHING):
            matching = np.flatnonzero(cover >= share * cover.max() - 1e-6)
            items = tuple(near.notes[near.best_note(event)].items[0] for event in matching[::-1])
            yield Mention(len(matching), "events", near.best_note(int(near.event_score.argmax())), rank, items)


def _numbers(near: Relevance, at: int) -> Iterator[Mention]:
    note = near.notes[at]
    if note.source == "person":
        yield Mention(len(note.text.split(", ")), "field", at)
    if note.source in ("album", "about", "caption", "printed", "speech"):
        for word in words(note.text):
            if word in AS_NUMBER:
                yield Mention(AS_NUMBER[word], "number", at)
            elif count := _COUNT.fullmatch(word):
                yield Mention(int(count[1]), "number", at, rank=count[1] != word)
            elif word != near.question.focus and roots(word) == roots(near.question.focus) != ():
                yield Mention(1, "single", at)  # "a ship", where ships are counted
        # "Ana, Ben and Cleo", "a man and his son"
        if listed := re.search(r"(?:[A-Z]\w+, )*\w+,? (?:and|&) (?:[A-Z]|(?:his|her|i|my)\b)", note.text):
            yield Mention(listed[0].replace(", and", " and").count(",") + 2, "name", at)


def _read(near: Relevance, answers: Sequence[str]) -> Iterator[Mention]:
    """An answer that the passage does not hold is the model's own guess, and is dropped."""
    read = np.flatnonzero(near.read)
    for rank, answer in enumerate(answers):
        text = _trimmed(answer)
        if not (new := set(roots(text)) - set(roots(near.question.text))) or len(text.split()) > MOST_WORDS + 2:
            continue
        shares = np.array([_share_held(new, near.notes[at]) for at in read.tolist()])
        if shares.max(initial=0) >= 0.5:
            at = int(max(read[shares == shares.max()], key=near.score.__getitem__))
            yield Mention(text, "reader", at, rank)


def _share_held(wanted: set[str], note: Note) -> float:
    run_together = fold(note.text) * (note.source == "tag")
    return float(np.mean([root in roots(note.text) or (len(root) > 2 and root in run_together) for root in wanted]))


def _placed(near: Relevance, mention: Mention) -> str | None:
    """A venue with its town."""
    venue, at = str(mention.value), mention.note
    places = (n for n in near.notes if n.event == near.notes[at].event and n.source in ("place", "location"))
    town = max(places, key=lambda note: note.source == "place", default=None)
    if town is None or near.notes[at].source in ("place", "location"):
        return None
    name = town.text.split(",")[0]
    return None if set(roots(name)) & set(roots(venue)) else f"{venue}, {name}"


def _offered(near: Relevance, at: int) -> Iterator[Mention]:
    note = near.notes[at]
    if note.source in ("location", "place", "person"):
        yield Mention(_POSTAL_CODE.sub("", note.text), "field", at)
    if note.source in ("tag", "person"):
        yield from (Mention(tag, "tag", at) for tag in note.text.split(", ")[:12])
    elif note.source not in ("location", "place"):
        text, asked = _NUMBERING.sub("", note.text), set(roots(near.question.text))
        is_title = len(text.split()) <= MOST_WORDS and (note.source == "album" or text[0].isupper())
        if is_title and near.question.kind != "who":
            yield Mention(text, "field", at)
        phrases = list(_phrases(text, at, asked))
        yield from phrases
        if near.question.kind in ("what", "doing", "where"):
            known = {text, *(phrase.value for phrase in phrases)}
            yield from (Mention(clause, "clause", at) for clause in _clauses(text, asked) if clause not in known)


def _clauses(text: str, asked: set[str]) -> Iterator[str]:
    """What each short clause adds to the question: "toys in a red box" of "we packed the toys in a red box"."""
    for clause in _CLAUSE_END.split(text):
        said = clause.split()
        new = [n for n, word in enumerate(said) if not asked.issuperset(roots(word))]
        if new and len(roots(span := " ".join(said[new[0] : new[-1] + 1]))) <= MOST_IN_CLAUSE:
            yield span


def _phrases(text: str, at: int, asked: set[str]) -> Iterator[Mention]:
    """Runs of words that carry meaning, with and without the question's own, and runs of capitals."""
    tokens = list(_TOKEN.finditer(text))
    meaning = [token[0][-1:].isalnum() or len(token[0]) > 1 for token in tokens]
    meaning = [holds and fold(token[0]) not in FUNCTION_WORDS for token, holds in zip(tokens, meaning, strict=True)]
    fresh = [holds and not asked.issuperset(roots(token[0])) for token, holds in zip(tokens, meaning, strict=True)]
    capital = [holds and token[0][0].isupper() for token, holds in zip(tokens, meaning, strict=True)]
    joins = [token[0].lower() in _JOINING for token in tokens]
    seen = set()
    kinds: tuple[tuple[Origin, list[bool]], ...] = (("name", capital), ("phrase", meaning), ("phrase", fresh))
    for origin, kept in kinds:
        marks = "".join("w" if keep else "j" if join else " " for keep, join in zip(kept, joins, strict=True))
        for run in (*re.finditer("w+(?:jw+)+", marks), *re.finditer("w+", marks)):
            if len(run[0]) <= MOST_WORDS and run.span() not in seen:
                seen.add(run.span())
                yield Mention(text[tokens[run.start()].start() : tokens[run.end() - 1].end()], origin, at)


def _trimmed(answer: str) -> str:
    """A few words, without the sentence that a reader sometimes puts round them."""
    text = re.split(r"(?<=\w{3})\. ", answer)[0].strip(" .,")
    return re.sub(
        r"^(?:(?:i|we|they|he|she|it) (?:were |was )?)?(?:(?:at|in|on|to) )?(?:(?:the|an?) )?", "", text, flags=re.I
    )
