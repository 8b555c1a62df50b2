"""A question with its evidence and candidates, as the arrays that the network reads."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import get_args

import numpy as np

from memexqa.answers.reading.candidates import Mention, Origin
from memexqa.answers.reading.meanings import meanings
from memexqa.answers.reading.notes import Note
from memexqa.answers.reading.question import FUNCTION_WORDS, Kind, roots
from memexqa.answers.reading.relevance import Relevance
from vqe.words import words

# Printed text and speech count as captions: no training question was asked of either.
SOURCES = ("album", "about", "location", "place", "caption", "tag")
_LIKE = {"printed": "caption", "speech": "caption", "person": "tag"}
# Model-written. A candidate's cosine with each says what sort of thing it is.
SORTS = (
    "a person's first name: John, Mary",
    "people: a man, girls, friends, the family",
    "a building, room or venue",
    "a city, state or country",
    "a party, ceremony or event",
    "food or drink",
    "clothing",
    "doing an activity, playing a sport",
    "a colour",
    "an object, vehicle or animal",
    "very good, great, nice",
)
UNLIKELY = -14.0  # a log-probability below which the reader's opinion no longer varies
_MONTHS = {roots(f"{date(2000, month, 1):%B}")[0] for month in range(1, 13)}


@dataclass(frozen=True)
class Opinion:
    """The text reader's."""

    answers: Sequence[tuple[str, float]] = ()  # with their log-probabilities
    chance_of_opening: Callable[[str], float] = lambda _: UNLIKELY


@dataclass(frozen=True)
class Arrays:
    """Rows are grouped by the index arrays. Several questions' arrays can be joined for training."""

    meaning: np.ndarray  # [questions, 384]
    cues: np.ndarray  # [questions, features]
    events: np.ndarray  # [events, features]
    notes: np.ndarray  # [notes, features]
    mentions: np.ndarray  # [mentions, features]
    opinions: np.ndarray  # [mentions, features]: what the reader thinks of each
    question_of_event: np.ndarray
    event_of_note: np.ndarray
    note_of_mention: np.ndarray


def arrays(near: Relevance, found: Sequence[Mention], opinion: Opinion) -> Arrays:
    question = near.question
    cues = [
        *(question.kind == kind for kind in get_args(Kind)),
        question.order > 0,
        question.order < 0,
        bool(question.focus),
        not question.roots,
        min(len(question.roots), 6) / 3,
        bool({"we", "i", "us", "our"} & set(words(question.text))),
        near.event_cover.max(),
        near.cover.max(),
        2 * near.cosine.max(),
        max((score for _, score in opinion.answers), default=0) / 3,
    ]
    parts = (
        question.vector[None],
        [cues],
        _events(near),
        _notes(near),
        _mentions(near, found),
        [_opinion(near, mention, opinion) for mention in found],
    )
    indexes = (np.zeros(len(near.events), int), near.event_of, np.array([mention.note for mention in found]))
    return Arrays(*[*(np.array(part, np.float32) for part in parts), *indexes])


def _events(near: Relevance) -> np.ndarray:
    question, cover, score = near.question, near.event_cover, near.event_score
    titles = np.array([note.source == "album" for note in near.notes])
    dated = np.array([root in _MONTHS or bool(re.fullmatch(r"(?:19|20)\d\d", root)) for root in question.roots], bool)
    cosine, own = near.most_by_event(near.cosine), near.most_by_event(near.cover)
    columns = [
        *(values - values.max() for values in (2 * score, 2 * cover, 4 * cosine, 2 * own)),
        score == score.max(),
        cover,
        2 * cosine,
        4 * np.bincount(near.event_of, near.cosine) / np.bincount(near.event_of),
        np.log1p(np.bincount(near.event_of, near.cover > 0)),
        near.most_by_event(near.cover * titles),
        2 * near.most_by_event(near.cosine * titles),
        near.held_by_date[:, dated].sum(axis=1),
        (~near.held_by_event[:, dated]).sum(axis=1),
        np.log(np.bincount(near.event_of)) / 2,
    ]
    # Across time: "last" means the latest of the events that fit, so each is told how many others come after it.
    for fits in (cover >= cover.max() - 1e-6, score >= score.max() - 0.15, score >= score.max() - 0.35):
        beyond = np.cumsum(fits[::-1])[::-1] if question.order > 0 else np.cumsum(fits)
        columns += [fits / fits.sum(), fits * (beyond == 1) * abs(question.order)]
    columns.append(np.linspace(-1, 1, len(near.events)) * question.order)
    return np.stack(columns, axis=1)


def _notes(near: Relevance) -> np.ndarray:
    sources = np.array([_LIKE.get(note.source, note.source) for note in near.notes])
    columns = [
        *(sources == source for source in SOURCES),
        *(3 * (values - values.max()) for values in (near.own, near.beside)),
        2 * near.cosine,
        near.cover,
        near.held.sum(axis=1).clip(max=3) / 2,
        near.beside,
        near.own == near.most_by_event(near.own)[near.event_of],
        np.log1p([len(note.text.split()) for note in near.notes]) / 2,
        np.array([len(note.items) / len(near.events[note.event].items) for note in near.notes]),
        np.array([note.text[0].isupper() for note in near.notes]),
    ]
    return np.stack(columns, axis=1)


def _mentions(near: Relevance, found: Sequence[Mention]) -> np.ndarray:
    question = near.question
    texts = [mention.value if isinstance(mention.value, str) else "" for mention in found]
    vectors = meanings(texts) * np.array(list(map(bool, texts)))[:, None]
    focus = meanings([question.focus])[0] * bool(question.focus)
    sorts = vectors @ np.vstack([question.vector, focus, meanings(SORTS)]).T
    in_notes = Counter((note.event, root) for note in near.notes for root in roots(note.text))
    in_events = Counter(root for _, root in in_notes)
    same = Counter(str(mention.value).lower() for mention in found)
    computed = {mention.value: mention.confidence for mention in found if mention.origin == "computed"}
    asked, rows = set(roots(question.text)), []
    for mention, text in zip(found, texts, strict=True):
        note, said = near.notes[mention.note], text.split()
        new = [root for root in roots(text) if root not in asked]
        rows.append(
            [
                *(mention.origin == origin for origin in get_args(Origin)),
                mention.rank,
                2 * computed.get(mention.value, 0),
                np.log(same[str(mention.value).lower()]),
                len(new) / 2,
                len(new) == 1,
                len(new) > 4,
                min(len(roots(text)) - len(new), 2),
                bool(set(roots(question.focus)) & set(roots(text))),
                sum(word[0].isupper() for word in said) / max(len(said), 1),
                any(map(str.isdigit, text)),
                any(word.endswith("ing") for word in said),
                any(word.endswith(("ed", "ly")) for word in said),
                bool({"and", "&"} & set(said)),
                max(map(len, said), default=0) > 11,
                np.log1p(max((in_notes[note.event, root] for root in new), default=0)),
                min((in_events[root] for root in new), default=0) / len(near.events),
                *_surroundings(note, text or str(mention.value), asked),
            ]
        )
    return np.hstack([np.array(rows, np.float32), 4 * sorts])


def _surroundings(note: Note, text: str, asked: set[str]) -> list[float]:
    """The words on either side: "at the" comes before a place, and the question's own words stand near its answer."""
    before, found, after = note.text.lower().partition(text.lower())
    left, right = (words(before)[::-1], words(after)) if found else ([], [])
    leading = set(left[:2])
    gaps = [
        min((n for n, word in enumerate(side) if word not in FUNCTION_WORDS and roots(word)[0] in asked), default=99)
        for side in (left, right)
    ]
    return [
        bool(leading & {"at", "in", "to", "on", "from"}),
        bool(set(left[:1]) & {"a", "an", "the", "some", "his", "her", "their", "my", "our"}),
        bool(set(left[:1]) & {"i", "we", "they", "he", "she", "was", "were", "is", "are"}),
        bool(found) and not left,
        bool(found) and not right,
        *(2 / (2 + gap) for gap in gaps),
    ]


def _opinion(near: Relevance, mention: Mention, opinion: Opinion) -> list[float]:
    text, asked = str(mention.value), set(roots(near.question.text))
    said = set(roots(text)) - asked
    openings = [opinion.chance_of_opening(word) for word in text.split() if said & set(roots(word))]
    best = max([UNLIKELY, *openings])
    # For each of its answers, the share of that answer's words in the candidate.
    held = [len(said & set(roots(answer))) / max(len(set(roots(answer)) - asked), 1) for answer, _ in opinion.answers]
    chances = np.exp([score for _, score in opinion.answers])
    return [
        1 - best / UNLIKELY * 2,
        1 - max([UNLIKELY, *openings[:1]]) / UNLIKELY * 2,
        2 * np.exp(best / 2),
        held[0] if held else 0,
        bool(held) and held[0] >= 0.5,
        max(held[1:], default=0),
        2 * float(chances @ held),
        near.read[mention.note] and bool(held),
    ]
