"""Answers from words: titles, captions, albums, printed text and speech."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from memexqa.answers.choices import fit
from memexqa.answers.operations import Finding
from memexqa.answers.phrasing import day_in_words, listed
from memexqa.answers.reading.candidates import Mention
from memexqa.answers.reading.hedging import UNSURE, hedged
from memexqa.answers.reading.question import Question, roots
from memexqa.answers.reading.relevance import Relevance
from memexqa.answers.reading.weighing import Verdict, case_of, shipped

_SOURCES = {
    "album": "the album",
    "about": "an album's description,",
    "location": "an album's location,",
    "place": "the place",
    "caption": "the caption",
    "tag": "the tags",
    "person": "the names",
    "printed": "the printed words",
    "speech": "the spoken words",
}


def read(near: Relevance, subject: Question, computed: Finding, choices: Sequence[str], today: date) -> Finding | None:
    """None if the evidence supports no answer, or none of the choices. `subject` is what no condition accounts for."""
    if (case := case_of(near, computed)) is None:
        return None
    verdict = Verdict(case, shipped())
    if choices:
        return _chosen(verdict, subject, choices, today)
    if case.mentions[verdict.best].origin == "computed":
        return replace(computed, confidence=verdict.confidence)
    if not verdict.is_worth_saying:
        return None
    value = case.mentions[verdict.best].value
    is_list = near.question.kind == "who" and isinstance(value, str)
    return _finding(verdict, subject, verdict.best, _names(str(value)) if is_list else value, verdict.confidence)


def _chosen(verdict: Verdict, subject: Question, choices: Sequence[str], today: date) -> Finding | None:
    """Each option gets the scores of the candidates that say it."""
    values = [mention.value for mention in verdict.case.mentions]
    fits = {value: [fit(value, choice, today, loosely=True) for choice in choices] for value in set(values)}
    support = np.array([fits[value] for value in values]) * verdict.shares[:, None]
    if not support.any():
        return None
    number = int(support.sum(axis=0).argmax())
    share = float(support[:, number].sum() / support.sum())
    # Options that the network finds as unlikely as anything else say little, however they compare.
    confidence = share * max(verdict.confidence, UNSURE) ** (1 - float(support.sum(axis=1).sum().clip(max=1)) / 2)
    return _finding(verdict, subject, int(support[:, number].argmax()), choices[number], confidence)


def _finding(
    verdict: Verdict, subject: Question, at: int, value: str | int | date | list[str], confidence: float
) -> Finding:
    near, found = verdict.case.near, verdict.case.mentions
    note = near.notes[found[at].note]
    event = near.events[note.event]
    said = day_in_words(value) if isinstance(value, date) else listed(value) if isinstance(value, list) else str(value)
    text = hedged(said, confidence)
    text += f", going by {_SOURCES[note.source]} “{note.text}”{' and others' * (len(found[at].items) > 1)}"
    if missing := _unmentioned(near, subject):
        text += f"; nothing there mentions {listed([f'“{word}”' for word in missing], 3)}"
    cited = [item for other in (at, *verdict.support(at)) for item in _items(near, found[other])]
    span = None if found[at].origin == "events" or event.guessed else (event.day, event.day)
    return Finding(value, f"{text}.", confidence, np.array(list(dict.fromkeys(cited))), span)


def _unmentioned(near: Relevance, subject: Question) -> list[str]:
    """The subject's words that no evidence holds, apart from the one for what is wanted."""
    question = near.question
    absent = {root for root, held in zip(question.roots, near.held_by_event.sum(axis=0), strict=True) if not held}
    return [word for word in dict.fromkeys(subject.topic) if absent & set(roots(word)) and word != question.focus]


def _items(near: Relevance, mention: Mention) -> tuple[int, ...]:
    return mention.items or near.notes[mention.note].items


def _names(text: str) -> list[str]:
    return [name for part in text.replace(" & ", " and ").split(" and ") for name in part.strip(",").split(", ")]
