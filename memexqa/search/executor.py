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

from memexqa.catalog.database import rows_in
from memexqa.catalog.lessons import taught_names
from memexqa.catalog.listing import read_items
from memexqa.catalog.schema import homes, listings
from memexqa.catalog.store import Store
from memexqa.indexing.derived.snapshot import Indexes, Snapshot
from memexqa.indexing.originals import Originals
from memexqa.indexing.timeline import HOME_KM, Timeline
from memexqa.replies import Item
from memexqa.search import plan
from memexqa.search.conditions import clause
from memexqa.search.content import match_content, match_like
from memexqa.search.learned import with_lessons
from memexqa.search.matches import Matches
from memexqa.search.moments import match_timed
from memexqa.search.names import Names
from memexqa.search.recorded import match_recorded
from memexqa.search.seen import Pictures
from memexqa.search.written import find_words, keep_phrase, modalities_of
from vqe.calibration import SHOWN, SURE
from vqe.models import Model
from vqe.words import stemmed

T = TypeVar("T")

FILED_UNDER_PLACE = 0.8  # the probability that a photo was taken where its album, folder or tag says


class Searcher:
    """Keeps what is derived from the catalog for as long as the catalog stays the same."""

    def __init__(self, store: Store, model: Model, originals: Originals) -> None:
        self._originals = originals
        self._store, self._model, self._indexes = store, model, Indexes(store, model)
        self._kept: dict[str, tuple[object, Any]] = {}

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
    _kept: dict[str, tuple[object, Any]]
    today: date = field(default_factory=date.today)

    @cached_property
    def names(self) -> Names:
        taught = {stemmed(name): name for name in taught_names(self.connection)}
        return replace(self._keep("names", self.snapshot.sequence, Names.read), lessons=taught)

    @cached_property
    def timeline(self) -> Timeline:
        given = self.connection.execute(select(homes)).all()
        return self._keep("timeline", (self.snapshot.sequence, given), Timeline.read)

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
            case plan.Content():
                return match_content(Pictures(self.connection, self.snapshot, self.model, within, depth), node)
            case plan.Like():
                return match_like(Pictures(self.connection, self.snapshot, self.model, within, depth), node)
            case plan.InPlace():
                there = within * np.maximum(self._where(clause(node)), self._said_to_be_in(node.label))
                return Matches(there > 0, there.astype(np.float32), np.zeros(len(there), np.float32))
            case plan.Away():
                return Matches.certain(within & (self._trip_numbers() >= 0))
            case plan.AtHome():
                return Matches.certain(within & self._at_home())
            case plan.Around():
                return Matches.certain(within & self._around(node))
            case _:
                return Matches.certain(within & self._where(clause(node)))

    def _where(self, condition: ColumnElement[bool]) -> np.ndarray:
        return self.mask(self.connection.scalars(select(listings.c.item_id).where(condition)).all())

    def mask(self, ids: Any) -> np.ndarray:
        mask = np.zeros_like(self.snapshot.visible)
        mask[np.asarray(ids, np.int64)] = True
        return mask

    def _said_to_be_in(self, place: str) -> np.ndarray:
        """For items without a position. A caption that only mentions the place is no proof of being there."""
        mentioned, _ = find_words(self.snapshot, place, modalities_of("text"))
        unplaced = select(listings.c.item_id).where(listings.c.latitude.is_(None))
        rows = rows_in(self.connection, unplaced, listings.c.item_id, np.flatnonzero(mentioned).tolist())
        mentioned = self.mask([row.item_id for row in rows])
        filed, _ = find_words(self.snapshot, place, ("tag", "album", "folder"))
        filed |= keep_phrase(self.connection, mentioned & ~filed, f"in {place}", ("caption",))
        return mentioned * np.where(filed, FILED_UNDER_PLACE, (SHOWN + SURE) / 2)

    def _at_home(self) -> np.ndarray:
        located = select(*listings.c["item_id", "day", "latitude", "longitude"]).where(listings.c.latitude.is_not(None))
        distance = self.timeline.km_from_home
        return self.mask([row[0] for row in self.connection.execute(located) if distance(row[1], row[2:]) <= HOME_KM])

    def _around(self, node: plan.Around) -> np.ndarray:
        days, after = self.snapshot.days[self.run(node.anchor).probability >= SURE], node.direction == "after"
        if not len(days):
            return self.mask([])
        visit = node.visit or ("first" if after and not node.one_trip else "last")
        day = date.fromordinal(int(days.min() if visit == "first" else days.max()))
        trips = self.timeline.trips
        first, last = next(((t.first, t.last) for t in trips if t.first <= day <= t.last), (day, day))
        if not node.one_trip:
            return self.snapshot.days > last.toordinal() if after else self.snapshot.days < first.toordinal()
        beyond = [number for number, trip in enumerate(trips) if (trip.first > last if after else trip.last < first)]
        return np.isin(self._trip_numbers(), beyond[:1] if after else beyond[-1:])

    def _trip_numbers(self) -> np.ndarray:
        return np.where(self.snapshot.guessed, -1, self.timeline.trip_numbers(self.snapshot.days))

    def _keep(self, name: str, version: object, read: Callable[[Connection], T]) -> T:
        kept = self._kept.get(name)
        if kept is None or kept[0] != version:
            kept = self._kept[name] = (version, read(self.connection))
        return kept[1]
