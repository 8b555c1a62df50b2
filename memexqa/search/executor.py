"""Runs a plan's filter against one consistent view of a library."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, reduce
from operator import or_
from typing import Any, TypeVar

import numpy as np
from sqlalchemy import ColumnElement, Connection, select

from ingest.places import distance_km
from memexqa.catalog.facts import list_facts
from memexqa.catalog.lessons import taught_names
from memexqa.catalog.listing import read_items
from memexqa.catalog.schema import homes, listings
from memexqa.catalog.store import Store
from memexqa.indexing.derived.snapshot import Indexes, Snapshot
from memexqa.indexing.originals import Originals
from memexqa.indexing.timeline import HOME_KM, Residence, Timeline
from memexqa.replies import Item
from memexqa.search import plan
from memexqa.search.anchors import around
from memexqa.search.conditions import clause
from memexqa.search.content import match_content, match_like
from memexqa.search.kept import Kept
from memexqa.search.learned import with_lessons
from memexqa.search.matches import Matches
from memexqa.search.moments import match_timed
from memexqa.search.names import Names
from memexqa.search.recorded import match_recorded
from memexqa.search.seen import Pictures
from memexqa.search.whereabouts import Town, find_lenders, find_screenshots, named_screenshots, read_towns
from memexqa.search.written import find_words, keep_phrase, modalities_of
from vqe.calibration import SHOWN, SURE
from vqe.models import Model
from vqe.words import stemmed

T = TypeVar("T")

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
            yield View(connection, self._indexes.snapshot(connection), self._model, self._originals, self._kept)


@dataclass
class View:
    connection: Connection
    snapshot: Snapshot
    model: Model
    originals: Originals
    _kept: Kept
    today: date = field(default_factory=date.today)

    @cached_property
    def names(self) -> Names:
        taught = {stemmed(name): name for name in taught_names(self.connection)}
        return replace(
            self._recent("names", Names.read),
            lessons=taught,
            facts=list_facts(self.connection),
            is_written=lambda text: bool(find_words(self.snapshot, text, modalities_of("text"))[0].any()),
        )

    @cached_property
    def towns(self) -> dict[int, Town]:
        """By their keys in `snapshot.towns`."""
        return self._recent("towns", lambda connection: read_towns(connection, self.snapshot))

    @cached_property
    def placed(self) -> np.ndarray:
        """Whether an item's own position puts it in a town."""
        return self._derived("placed", lambda: np.isin(self.snapshot.towns, list(self.towns)))

    @cached_property
    def screenshots(self) -> np.ndarray:
        return self._derived("screenshots", lambda: find_screenshots(self.snapshot, self._named_so, self.placed))

    @cached_property
    def lenders(self) -> np.ndarray:
        """For each item, the one whose place it has: itself, unless it has no position and another of its event has."""
        return self._derived("lenders", lambda: find_lenders(self.snapshot, self.placed, self.screenshots))

    @cached_property
    def trip_numbers(self) -> np.ndarray:
        """For each item, which of the timeline's trips it is from, or -1."""
        return np.where(self.snapshot.guessed, -1, self.timeline.trip_numbers(self.snapshot.days))

    @cached_property
    def timeline(self) -> Timeline:
        given = self.connection.execute(select(homes)).all()
        return self._recent(f"timeline from {given}", Timeline.read)  # so a home that is set counts at once

    def run(self, node: plan.Filter, depth: int = 0) -> Matches:
        """`depth` is how many items must be ranked even if they do not match."""
        return self._run(node, self.snapshot.visible, depth)

    def items(self, ids: np.ndarray) -> list[Item]:
        return with_lessons(self.connection, self.model, read_items(self.connection, ids.tolist()))

    def best_first(self, matches: Matches, chosen: np.ndarray) -> np.ndarray:
        """The ids of the mask `chosen`. Of equally good items, the newest leads."""
        ids = np.flatnonzero(chosen)
        return ids[np.lexsort((-self.snapshot.taken[ids], -matches.rank[ids]))]

    def _run(self, node: plan.Filter, within: np.ndarray, depth: int) -> Matches:
        match node:
            case plan.AllOf():
                # Conditions go first, so that content is looked for only where they hold.
                matches = Matches.certain(within)
                for part in sorted(node.parts, key=plan.ranks):
                    matches &= self._run(part, matches.passes, depth)
                return matches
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
                looks = match_content(Pictures(self.connection, self.snapshot, self.model, within, depth), node)
                return looks | Matches.certain(within & self.screenshots)
            case plan.Content():
                return match_content(Pictures(self.connection, self.snapshot, self.model, within, depth), node)
            case plan.Like():
                return match_like(Pictures(self.connection, self.snapshot, self.model, within, depth), node)
            case plan.InPlace():
                there = within * self._in_place(node)
                return Matches(there > 0, there.astype(np.float32), np.zeros(len(there), np.float32))
            case plan.Away():
                away = within & (self.trip_numbers >= 0)
                return Matches.certain(away & self._abroad() if node.abroad else away)
            case plan.AtHome():
                return Matches.certain(within & self._at_home())
            case plan.Around():
                return Matches.certain(within & around(self, node))
            case _:
                return Matches.certain(within & self._where(clause(node)))

    def _where(self, condition: ColumnElement[bool]) -> np.ndarray:
        return self.mask(self.connection.scalars(select(listings.c.item_id).where(condition)).all())

    def mask(self, ids: Any) -> np.ndarray:
        mask = np.zeros_like(self.snapshot.visible)
        mask[np.asarray(ids, np.int64)] = True
        return mask

    def _in_place(self, node: plan.InPlace) -> np.ndarray:
        """The probability of each item's having been taken there."""
        there = self._where(clause(node)).astype(np.float32)
        there = np.maximum(there, np.maximum(BORROWED_PLACE * there[self.lenders], self._said_to_be_in(node.label)))
        return np.where(self.screenshots, np.minimum(there, DOUBTFUL), there)

    def _said_to_be_in(self, place: str) -> np.ndarray:
        """For items without a position. A caption that only mentions the place is no proof of being there."""
        mentioned = find_words(self.snapshot, place, modalities_of("text"))[0] & ~self.placed
        filed, _ = find_words(self.snapshot, place, ("tag", "album", "folder"))
        filed |= keep_phrase(self.connection, mentioned & ~filed, f"in {place}", ("caption",))
        return mentioned * np.where(filed, FILED_UNDER_PLACE, DOUBTFUL)

    def _at_home(self) -> np.ndarray:
        return self._by_home(lambda town, home: distance_km(town.position, home.position) <= HOME_KM)

    def _abroad(self) -> np.ndarray:
        return self._by_home(lambda town, home: town.country != home.home.country)

    def _by_home(self, holds: Callable[[Town, Residence], bool]) -> np.ndarray:
        """The items whose town stands so to the home of their day."""
        found, theirs = self.mask([]), self.snapshot.towns[self.lenders]
        for home in self.timeline.residences:  # oldest first, so each overrules the last from its own first day
            since = self.snapshot.days >= (home.home.since or date.min).toordinal()
            found[since] = np.isin(theirs[since], [key for key, town in self.towns.items() if holds(town, home)])
        return found

    @cached_property
    def _named_so(self) -> list[int]:
        return self._recent("named screenshots", named_screenshots)

    def _recent(self, name: str, read: Callable[[Connection], T]) -> T:
        return self._kept.recent(name, self.snapshot.sequence, lambda: read(self.connection))

    def _derived(self, name: str, find: Callable[[], np.ndarray]) -> np.ndarray:
        """An array by item id, which must fit this snapshot, from what may lag behind it."""
        return self._kept.exact(name, (self.snapshot.sequence, self.towns, self._named_so), find)
