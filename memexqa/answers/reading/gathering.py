"""Retrieves the few events whose words may answer a question, through the inverted index."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import select

from memexqa.answers.evidence import Evidence
from memexqa.answers.reading.notes import Entry, take_notes
from memexqa.answers.reading.question import Question, spellings
from memexqa.answers.reading.relevance import Relevance
from memexqa.catalog.database import rows_in
from memexqa.catalog.passages import read_passages
from memexqa.catalog.schema import listings
from memexqa.indexing.derived.terms import MODALITIES
from memexqa.search import plan
from memexqa.search.executor import View
from memexqa.search.kept import unshared_property
from memexqa.search.plan import Plan

OWN_WORDS = ("caption", "tag", "album")
WORDED = (*OWN_WORDS, "print", "speech")
MOST_ITEMS, MOST_DAYS = 96, 12
MOST_NOTES = 240  # each costs a pass of the sentence model


@dataclass
class Gathering:
    """Masks and scores are indexed by item id."""

    view: View
    question: Question
    asked: Plan
    _holding: dict[tuple[str, ...], np.ndarray] = field(default_factory=dict, init=False)

    def holding(self, *modalities: str) -> np.ndarray:
        """The items that have any words of these kinds."""
        if modalities not in self._holding:
            held = np.zeros(len(self.view.snapshot.visible), bool)
            for modality in filter(self.has, modalities):
                held |= self.view.snapshot.lengths[:, MODALITIES.index(modality)] > 0
            self._holding[modalities] = held
        return self._holding[modalities]

    def has(self, modality: str) -> bool:
        """Whether any item has such words."""
        return bool(self.view.snapshot.total_lengths[MODALITIES.index(modality)])

    @unshared_property
    def allowed(self) -> np.ndarray:
        """The items that meet the plan's conditions of time, place and people."""
        allowed = self.view.run(conditions_of(self.asked.filter)).passes
        is_about_being_there = self.question.kind in ("when", "where", "times")
        return allowed & ~self.view.screenshots if is_about_being_there else allowed

    @property
    def subject(self) -> Question:
        """What is left of the question without those conditions."""
        leaves = plan.leaves(self.asked.filter)
        return Question(" ".join(leaf.text for leaf in leaves if isinstance(leaf, plan.Content)))

    @unshared_property
    def found(self) -> Evidence:
        return Evidence(self.view, self.asked)

    def mentions(self, text: Question, modalities: tuple[str, ...] = WORDED) -> np.ndarray:
        """How much of `text` an item's words hold, with rare words counting most."""
        snapshot = self.view.snapshot
        score = np.zeros(len(snapshot.visible), np.float32)
        for word in dict.fromkeys(text.topic):
            found = [snapshot.postings(modality, term)[0] for term in spellings(word) for modality in modalities]
            ids = np.unique(np.concatenate(found))
            score[ids] += np.log(1 + snapshot.count / max(len(ids), 1))
        return score

    def relevance(self) -> Relevance | None:
        """None where no item that is allowed has words."""
        days, pool = self.view.snapshot.days, self.allowed & self.holding(*WORDED)
        if plan.ranks(self.asked.filter) and len(self.found.sure):
            # What only the pictures show is no less what the question is about.
            pictured = np.isin(days, days[self.found.meant])
            pool &= pictured | self.mentions(self.subject)[pictured].any()
        ids = self._best(np.flatnonzero(pool))
        entries = read_entries(self.view, ids.tolist())
        while len((taken := take_notes(entries))[1]) > MOST_NOTES:
            entries = entries[: len(entries) * 3 // 4]
        return Relevance(self.question, *taken) if taken[1] else None

    def _best(self, ids: np.ndarray) -> np.ndarray:
        """The best items of the best days, and of equals the latest. Days take turns, so none crowds out the rest."""
        snapshot, score = self.view.snapshot, self.mentions(self.question)
        ids = ids[np.lexsort((snapshot.taken[ids] * (1 if self.question.order < 0 else -1), -score[ids]))]
        _, firsts = np.unique(snapshot.days[ids], return_index=True)
        of_days = [ids[snapshot.days[ids] == snapshot.days[ids[first]]] for first in np.sort(firsts)[:MOST_DAYS]]
        turns = sorted(
            (turn / (2 + score[item]), n, item)
            for n, day in enumerate(of_days)
            for turn, item in enumerate(day[:MOST_ITEMS])
        )
        return np.array([item for *_, item in turns[:MOST_ITEMS]], int)


def conditions_of(node: plan.Filter) -> plan.Filter:
    return plan.all_of(part for part in plan.conjuncts(node) if not plan.ranks(part))


def read_entries(view: View, item_ids: Iterable[int]) -> list[Entry]:
    """In the given order."""
    ids = list(item_ids)
    rows = {row.item_id: row for row in rows_in(view.connection, select(listings), listings.c.item_id, ids)}
    passages = read_passages(view.connection, ids, "print", "speech")
    return [
        Entry(
            row.item_id,
            row.taken_at,
            bool(view.snapshot.guessed[row.item_id]),
            place=", ".join(dict.fromkeys(filter(None, (row.city or row.region, row.country)))) or None,
            captions=list(filter(None, (row.title, row.description))),
            tags=row.tags,
            people=row.people,
            albums=row.albums,
            printed=[passage.text for passage in passages.get(row.item_id, ()) if passage.modality == "print"],
            speech=[passage.text for passage in passages.get(row.item_id, ()) if passage.modality == "speech"],
        )
        for row in map(rows.__getitem__, ids)
    ]
