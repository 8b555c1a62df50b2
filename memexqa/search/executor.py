"""Runs a plan's filter against one consistent view of a library."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from memexqa.catalog.lessons import concept_key, rejected_items
from memexqa.catalog.listing import read_items
from memexqa.catalog.store import Store
from memexqa.indexing.derived.snapshot import Indexes
from memexqa.indexing.originals import Originals
from memexqa.replies import Item
from memexqa.search import plan
from memexqa.search.anchors import around
from memexqa.search.arrays import greatest_first
from memexqa.search.bearings import Bearings
from memexqa.search.conditions import meeting
from memexqa.search.content import Evidence, gather, match_content, match_like
from memexqa.search.kept import Kept
from memexqa.search.learned import with_lessons
from memexqa.search.matches import Matches
from memexqa.search.meaning import Meaning
from memexqa.search.moments import match_timed
from memexqa.search.recorded import match_recorded
from memexqa.search.seen import Pictures, Quota
from memexqa.search.written import find_words, keep_phrase, modalities_of
from vqe.calibration import SHOWN, SURE
from vqe.models import Model
from vqe.words import stemmed

Certain = plan.During | plan.Labelled | plan.OfKind | plan.Favourite | plan.Away | plan.AtHome | plan.Around

FILED_UNDER_PLACE = 0.8  # the probability that a photo was taken where its album, folder or tag says
BORROWED_PLACE = 0.85  # and that it was taken in the town of the nearest photo of its event
DOUBTFUL = (SHOWN + SURE) / 2


class Searcher:
    """Keeps what is derived from the catalog for as long as the catalog stays the same."""

    def __init__(self, store: Store, model: Model, originals: Originals) -> None:
        self._originals = originals
        self._store, self._model, self._indexes = store, model, Indexes(store, model)
        self._kept = Kept()

    @contextmanager
    def view(self) -> Iterator["View"]:
        with self._store.database.reading() as connection:
            yield View(connection, self._indexes.snapshot(connection), self._kept, self._model, self._originals)


@dataclass
class View(Bearings):
    model: Model
    originals: Originals
    today: date = field(default_factory=date.today)
    gathered: list[tuple[plan.Content, Evidence]] = field(default_factory=list)  # what gives a search its reasons
    _matches: dict[plan.Filter, Matches] = field(default_factory=dict)
    _meanings: dict[plan.Content, Meaning] = field(default_factory=dict)

    def run(
        self, node: plan.Filter, depth: int = 0, within: np.ndarray | None = None, quota: Quota | None = None
    ) -> Matches:
        """`depth` is how many items must be ranked even if they do not match. `quota` holds for a lone content."""
        return self._run(node, self.snapshot.visible if within is None else within, depth, quota)

    def all_matches(self, node: plan.Filter) -> Matches:
        """As `run`, but once for all the steps of an answer. The arrays are shared."""
        if node not in self._matches:
            self._matches[node] = self.run(node)
        return self._matches[node]

    def meaning(self, node: plan.Content) -> Meaning:
        return self._meanings.setdefault(node, Meaning(self.connection, self.snapshot, self.model, node))

    def items(self, ids: np.ndarray) -> list[Item]:
        return with_lessons(self.connection, self.model, read_items(self.connection, ids.tolist()))

    def best_first(self, matches: Matches, chosen: np.ndarray, count: int | None = None) -> np.ndarray:
        """The ids of the mask `chosen`, or the first `count`. Of equally good items, the newest leads."""
        ids = np.flatnonzero(chosen)
        return ids[greatest_first([matches.rank[ids], self.snapshot.taken[ids]], count)]

    def _run(self, node: plan.Filter, within: np.ndarray, depth: int, quota: Quota | None = None) -> Matches:
        match node:
            case plan.AllOf():
                # Conditions go first, so that content is looked for only where they hold.
                matches = None
                for part in sorted(node.parts, key=lambda part: (not isinstance(part, Certain), plan.ranks(part))):
                    if isinstance(part, Certain):
                        within = within & self._holding(part)
                    else:
                        found = self._run(part, within, depth, quota if sum(map(plan.ranks, node.parts)) == 1 else None)
                        matches = matches & found if matches else found
                        within = matches.passes
                return matches or Matches.certain(within)
            case plan.AnyOf():
                return reduce(or_, (self._run(part, within, depth) for part in node.parts))
            case plan.Not():
                inner = self._run(node.part, within, 0)
                if not plan.ranks(node.part):
                    return Matches.certain(within & ~inner.passes)
                # Squared, so that what a search for the thing would show is gone from a search against it.
                absent = np.where(within, (1 - inner.probability) ** 2, 0)
                return Matches(within, absent, np.log(np.maximum(absent, 1e-6)))
            case plan.Content(modality="speech" | "sound" | "print"):
                return match_recorded(self.connection, self.snapshot, node, within)
            case plan.Timed():
                return match_timed(self, node, lambda part, among: self._run(part, among, 0), within)
            case plan.Content(modality="any") if stemmed(node.text) == stemmed("screenshot"):
                rejected = rejected_items(self.connection, concept_key(node.text, self.model.bank().vocabulary))
                return Matches.certain(within & self.screenshots & ~self.mask(rejected))
            case plan.Content():
                pictures = Pictures(self.connection, self.snapshot, self.model, within, depth, quota)
                self.gathered.append((node, evidence := gather(pictures, meaning := self.meaning(node))))
                return match_content(meaning, evidence, within)
            case plan.Like():
                return match_like(Pictures(self.connection, self.snapshot, self.model, within, depth), node)
            case plan.InPlace():
                return self._in_place(node, within)
            case _:
                return Matches.certain(within & self._holding(node))

    def _holding(self, node: Certain) -> np.ndarray:
        match node:
            case plan.Away():
                return (self.trip_numbers >= 0) & self.homeward.abroad if node.abroad else self.trip_numbers >= 0
            case plan.AtHome():
                return self.homeward.at_home
            case plan.Around():
                return around(self, node)
            case _:
                return meeting(self.snapshot, node)

    def mask(self, ids: Any) -> np.ndarray:
        return self.snapshot.mask(ids)

    def _in_place(self, node: plan.InPlace, within: np.ndarray) -> Matches:
        """With the probability of each item's having been taken there."""
        there = meeting(self.snapshot, node)
        borrowers = self.loans.borrowers[there.take(self.loans.lenders)]
        borrowers, matches = borrowers[within[borrowers]], Matches.certain(there & within)
        for ids, chance in ((borrowers, BORROWED_PLACE), self._said_to_be_in(node.label, within)):
            matches.passes[ids], matches.probability[ids] = True, np.maximum(matches.probability[ids], chance)
        screenshots = np.flatnonzero(matches.passes & self.screenshots)
        matches.probability[screenshots] = np.minimum(matches.probability[screenshots], DOUBTFUL)
        return matches

    def _said_to_be_in(self, place: str, within: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Items without a position, and the probabilities. A caption that only mentions a place proves nothing."""
        mentioned = find_words(self.snapshot, place, modalities_of("text"))[0] & within & ~self.placed
        if not len(ids := np.flatnonzero(mentioned)):
            return ids, np.empty(0)
        filed = find_words(self.snapshot, place, ("tag", "album", "folder"))[0]
        filed = filed | keep_phrase(self.connection, mentioned & ~filed, f"in {place}", ("caption",))
        return ids, np.where(filed[ids], FILED_UNDER_PLACE, DOUBTFUL)
