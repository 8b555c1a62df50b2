"""Answers from pixels: finds the photo that a question describes, and looks at it."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

import numpy as np
from PIL import Image
from sqlalchemy import select

from memexqa.answers.choices import NUMBERS
from memexqa.answers.operations import Finding
from memexqa.answers.reading.gathering import Gathering, conditions_of
from memexqa.answers.reading.hedging import hedged
from memexqa.answers.reading.question import COLOURS, FUNCTION_WORDS, Question
from memexqa.catalog.schema import listings
from memexqa.catalog.vectors import read_vectors
from memexqa.errors import NotFound, Unavailable
from memexqa.search import plan
from memexqa.search.executor import View
from memexqa.search.seen import Quota
from memexqa.search.sentence import read_sentence
from vqe.bank import LOGIT_SCALE
from vqe.calibration import SURE, logit, sigmoid
from vqe.readers import picture_reader
from vqe.readers.writing import log_softmax
from vqe.words import words

FAINT = 0.03  # the probability of a match below which no photo is worth a look
RIVALS = 5  # photos that may be the one meant
MOST_LOOKS = 2  # each takes two seconds
CLOSE = 0.6  # of the best photo's chance, for the next to be looked at too
# `benchmarks looking` fits both: the weights of the rows of `colour_opinions`, and the line from a colour's log-odds
# to those of its being right.
COLOUR_WEIGHTS = np.array([0.45, 0.57, -0.27, -2.5])
COLOUR_TRUST = np.array([0.74, 0.2])

_SCENE = re.compile(
    r"(?i)\b(?:in|on|from) (?:the|that|this|my|our) (?:photo|picture|pic|shot|image|video) "
    r"(?:of|with|where|showing|that shows) (.+)"
)
_COLOURED = re.compile(r"colou?rs? (?:(?:was|were|is|are|of) )?(?:(?:the|my|our|his|her|their|that|those|an?) )?(.+)")
_BRIEFLY = "Give a very brief answer."


@dataclass(frozen=True)
class Sight:
    """What one photo says."""

    item: int
    chance: float  # that it is the photo meant
    answers: dict[str | int, float]  # with their probabilities


def look(gathering: Gathering, choices: Sequence[str]) -> Finding | None:
    """None if no photo fits the question."""
    if not (seen := list(_sights(gathering, choices))):
        return None
    votes = {answer: sum(s.chance * s.answers.get(answer, 0) for s in seen) for one in seen for answer in one.answers}
    if not (votes := {answer: vote for answer, vote in votes.items() if answer != ""}):
        return None
    value = max(votes, key=votes.__getitem__)
    backing = sorted(seen, key=lambda sight: -sight.chance * sight.answers.get(value, 0))
    items = [s.item for s in backing if s is backing[0] or max(s.answers, key=s.answers.__getitem__) == value]
    is_colour = gathering.question.kind == "colour" and not choices
    confidence = colour_confidence(votes[value]) if is_colour else votes[value]
    said = hedged(str(value), confidence)
    text = f"{said}, from looking at the {'photo that fits' if len(items) == 1 else 'photos that fit'} best."
    return Finding(value, text, confidence, np.array(items))


def colour_confidence(vote: float) -> float:
    return float(sigmoid(COLOUR_TRUST @ [logit(np.clip(vote, 1e-3, 1 - 1e-3)), 1]))


def _sights(gathering: Gathering, choices: Sequence[str]) -> Iterator[Sight]:
    view, question = gathering.view, gathering.question
    ids, chances = likely_photos(gathering)
    for item, chance in zip(ids[:MOST_LOOKS].tolist(), chances.tolist(), strict=False):
        if chance < CLOSE * chances[0]:
            return
        answers: dict[str | int, float]
        try:
            if question.kind == "colour" and not choices:
                shares = np.exp(log_softmax(COLOUR_WEIGHTS @ colour_opinions(view, question, item)))
                answers = dict(zip(COLOURS, shares, strict=True))
            else:
                answers = _answers(view, question, item, choices)
        except (Unavailable, NotFound):  # its thumbnail is gone, and its drive is unplugged
            continue
        yield Sight(item, chance, answers)


def likely_photos(gathering: Gathering) -> tuple[np.ndarray, np.ndarray]:
    """The best first, with the chance that each is the one meant."""
    view, found = gathering.view, gathering.asked.filter
    if scene := _SCENE.search(gathering.question.text):
        # A description is searched for as it was written, whatever the plan made of it.
        before = read_sentence(gathering.question.text[: scene.start()], view.names, view.today)
        found = plan.all_of([read_sentence(scene[1].strip(" .?"), view.names, view.today), conditions_of(before)])
    matches = view.run(found, depth=RIVALS, quota=Quota())
    if gathering.asked.order and not scene and len(gathering.found.sure):
        ids = view.best_first(matches, view.mask(gathering.found.occasion), RIVALS)
    else:
        ids = view.best_first(matches, matches.probability >= FAINT, RIVALS)
    if found == plan.EVERYTHING or not len(ids):
        return ids[:0], np.empty(0)
    exists = min(float(matches.probability[ids].max()) / SURE, 1) ** 0.5
    return ids, exists * np.exp(log_softmax(matches.rank[ids].astype(float)))


def colour_opinions(view: View, question: Question, item: int) -> np.ndarray:
    """[4, COLOURS]: the reader's log-probabilities; the picture model's logits for a thing of each colour, in the
    region that suits it best and on average; and whether the question gives the colour to something else.

    A colour that suits every region is the scene's and not the thing's, and both models lean to one that is named.
    """
    thing = _coloured_thing(question)
    parts = read_vectors(view.connection, [item], view.model.id).parts(view.model.width)
    texts = _in_each_colour(view.model.text_encoder().encode, thing)
    logits = LOGIT_SCALE * parts[0] @ texts.T if len(parts) else np.zeros((1, len(COLOURS)))
    named = [_is_of_another(colour, thing, question) for colour in COLOURS]
    return np.stack([told_colours(view, question, item), logits.max(axis=0), logits.mean(axis=0), named])


def told_colours(view: View, question: Question, item: int) -> np.ndarray:
    reader = picture_reader()
    glance = reader.look(_picture(view, item), f"{_asked(question)} {_BRIEFLY}")
    *told, gray = reader.weigh(glance, [*COLOURS, "gray"])
    told[-1] = np.logaddexp(told[-1], gray)
    return log_softmax(np.array(told))


def _is_of_another(colour: str, thing: str, question: Question) -> bool:
    said = " ".join(words(question.text)).replace("gray", "grey")
    return colour in said.split() and f" {colour} {thing} " not in f"{said} "


@lru_cache(maxsize=64)
def _in_each_colour(encode: Callable[[str], np.ndarray], thing: str) -> np.ndarray:
    return np.stack([encode(f"a {colour} {thing}") for colour in COLOURS])


def _answers(view: View, question: Question, item: int, choices: Sequence[str]) -> dict[str | int, float]:
    reader = picture_reader()
    glance = reader.look(_picture(view, item), f"{_asked(question)} {_BRIEFLY}")
    if choices:
        return dict(zip(choices, np.exp(log_softmax(reader.weigh(glance, choices))), strict=True))
    text, score = reader.answer(glance)
    if question.kind != "number":
        return {text[:1].lower() + text[1:]: float(np.exp(score))}
    count = re.search(rf"\b(?:\d{{1,4}}|{'|'.join(NUMBERS)})\b", text.lower())
    return (
        {"": 1}
        if count is None
        else {int(count[0]) if count[0].isdecimal() else NUMBERS.index(count[0]): float(np.exp(score))}
    )


def _asked(question: Question) -> str:
    """The reader has the photo before it, so it is not told how to find it; but a colour's wearer matters."""
    if not (scene := _SCENE.search(question.text)):
        return question.text
    asked = f"{question.text[: scene.start()].strip()}?"
    return f"{scene[1].strip(' .?').capitalize()}. {asked}" if question.kind == "colour" else asked


def _coloured_thing(question: Question) -> str:
    named = _COLOURED.search(question.text.lower())
    said = re.findall(r"[\w-]+", re.sub(r".*['’]s? ", "", _SCENE.sub("", named[1]))) if named else []
    return " ".join(takewhile(lambda word: word not in FUNCTION_WORDS, said))


def _picture(view: View, item: int) -> Image.Image:
    """The thumbnail, which is there even when the original's drive is not."""
    listing = view.connection.execute(select(listings).where(listings.c.item_id == item)).one()
    return Image.open(io.BytesIO(view.originals.thumbnail(listing)))
