"""How near each note and event is to a question, by its words and by its meaning, and the passage that follows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memexqa.answers.reading.meanings import meanings
from memexqa.answers.reading.notes import Event, Note
from memexqa.answers.reading.question import Question, names_a_colour, roots
from memexqa.search.kept import unshared_property

PASSAGE_CHARACTERS = 720  # about 190 tokens, which the reader takes half a second over
_LABELS = {"album": "Album: ", "location": "Location: ", "place": "Place: ", "tag": "Tags: ", "person": "People: "}


@dataclass
class Relevance:
    """`held` arrays are [notes or events, the question's roots]; a cover is the share of those, weighted by rarity."""

    question: Question
    events: Sequence[Event]
    notes: Sequence[Note]

    @unshared_property
    def event_of(self) -> np.ndarray:
        return np.array([note.event for note in self.notes])

    @unshared_property
    def held(self) -> np.ndarray:
        wanted = self.question.roots
        held = np.zeros((len(self.notes), len(wanted)), bool)
        for row, note in zip(held, self.notes, strict=True):
            said, run_together = roots(note.text), note.text.lower() * (note.source == "tag")
            row[:] = [root in said or (len(root) > 3 and root in run_together) for root in wanted]
        return held

    @unshared_property
    def held_by_date(self) -> np.ndarray:
        dates = [roots(f"{event.day:%B %Y %A} {event.day.day}") * (not event.guessed) for event in self.events]
        return np.array([[root in said for root in self.question.roots] for said in dates], bool)

    @unshared_property
    def held_by_event(self) -> np.ndarray:
        return self.held_by_date | self.most_by_event(self.held)

    @unshared_property
    def rarity(self) -> np.ndarray:
        weights = np.log(1 + (len(self.events) + 1) / (self.held_by_event.sum(axis=0) + 1))
        return weights / max(weights.sum(), 1e-9)

    @unshared_property
    def cover(self) -> np.ndarray:
        return self.held @ self.rarity

    @unshared_property
    def event_cover(self) -> np.ndarray:
        return self.held_by_event @ self.rarity

    @unshared_property
    def cosine(self) -> np.ndarray:
        return meanings([note.text for note in self.notes]) @ self.question.vector

    @unshared_property
    def own(self) -> np.ndarray:
        return self.cosine + 0.5 * self.cover

    @unshared_property
    def beside(self) -> np.ndarray:
        """For each note, the best score of one about the same few items: a photo's title speaks for its tags."""
        best: dict[int, float] = {}
        particular = [len(note.items) < max(len(self.events[note.event].items), 2) for note in self.notes]
        for note, score, counts in zip(self.notes, self.own, particular, strict=True):
            best |= {item: max(best.get(item, 0), score) for item in note.items if counts}
        return np.array(
            [
                max(best[item] for item in note.items) if counts else score
                for note, score, counts in zip(self.notes, self.own, particular, strict=True)
            ]
        )

    @unshared_property
    def event_score(self) -> np.ndarray:
        mean = np.bincount(self.event_of, self.cosine) / np.bincount(self.event_of)
        return self.most_by_event(self.cosine) + 0.7 * mean + 0.7 * self.event_cover

    @unshared_property
    def score(self) -> np.ndarray:
        heading = np.array([note.source in ("album", "about", "location", "place") for note in self.notes])
        titles = np.array([note.source == "album" for note in self.notes])
        return (self.own + self.beside) / 2 + 1.5 * self.event_score[self.event_of] + 0.15 * heading + 0.15 * titles

    @unshared_property
    def read(self) -> np.ndarray:
        """Which notes fit the reader's passage."""
        chosen, room = np.zeros(len(self.notes), bool), PASSAGE_CHARACTERS
        for at in np.argsort(-self.score.round(4), kind="stable"):
            if room < 20:
                break
            if (cost := len(_line(self.notes[at])) + 1) <= room:
                chosen[at], room = True, room - cost
        return chosen

    @property
    def needs_reader(self) -> bool:
        """Dates and counts come from fields, and a colour cannot be read where none is written."""
        if self.question.kind == "colour":
            return any(names_a_colour(self.notes[at].text) for at in np.flatnonzero(self.cover).tolist())
        return self.question.kind not in ("when", "times", "number")

    @property
    def lacks_the_kind_asked_for(self) -> bool:
        """Asking "which hotel" takes a hotel for granted, and no note mentions one."""
        kind = set(roots(self.question.focus)) if re.search(r"(?i)\bwhich\b", self.question.text) else set()
        is_thing = self.question.kind in ("what", "name")
        return is_thing and bool(kind) and not any(kind & set(roots(note.text)) for note in self.notes)

    def passage(self) -> str:
        """The nearest event first, and its notes in their own order."""
        order = sorted(
            np.flatnonzero(self.read).tolist(), key=lambda at: -round(self.event_score[self.event_of[at]], 4)
        )
        return " ".join(_line(self.notes[at]) for at in order)

    def best_note(self, event: int) -> int:
        return int(np.where(self.event_of == event, self.own, -np.inf).argmax())

    def most_by_event(self, values: np.ndarray) -> np.ndarray:
        most = np.zeros((len(self.events), *values.shape[1:]), values.dtype)
        np.maximum.at(most, self.event_of, values)
        return most


def _line(note: Note) -> str:
    return _LABELS.get(note.source, "") + re.sub(r"(?<![!?])$", ".", note.text)
