"""What follows from a whole library: its names, towns, homes and trips. Each is worked out when first wanted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from weakref import ref

import numpy as np
from sqlalchemy import Connection

from memexqa.catalog.facts import list_facts
from memexqa.catalog.lessons import taught_names
from memexqa.indexing.derived.columns import Label
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.indexing.timeline import Timeline, given_homes
from memexqa.search.kept import Kept, unshared_property
from memexqa.search.names import Names
from memexqa.search.tally import Tally
from memexqa.search.whereabouts import Homeward, Loans, Town, find_screenshots, find_towns
from memexqa.search.written import find_words, modalities_of
from vqe.words import stemmed

T = TypeVar("T")
ByDay = TypeVar("ByDay", Tally, Loans)


@dataclass
class Bearings:
    """The arrays are indexed by item id, and shared by every view of the snapshot."""

    connection: Connection
    snapshot: Snapshot
    _kept: Kept

    @unshared_property
    def names(self) -> Names:
        return replace(
            self._derived("names", self._listed_names),
            lessons={stemmed(name): name for name in taught_names(self.connection)},
            facts=list_facts(self.connection),
            is_written=lambda text: bool(find_words(self.snapshot, text, modalities_of("text"))[0].any()),
        )

    @unshared_property
    def tally(self) -> Tally:
        return self._by_day(Tally, self.snapshot)

    @unshared_property
    def towns(self) -> dict[int, Town]:
        """By their numbers in `snapshot.towns`."""
        return self._derived("towns", lambda: find_towns(self.snapshot, self.tally))

    @unshared_property
    def placed(self) -> np.ndarray:
        """Whether an item's own position puts it in a town."""
        return self._derived("placed", lambda: self.snapshot.towns > 0)

    @unshared_property
    def screenshots(self) -> np.ndarray:
        return self._derived("screenshots", lambda: find_screenshots(self.snapshot))

    @unshared_property
    def lenders(self) -> np.ndarray:
        """For each item, the one whose place it has: itself, unless it has no position and another of its event has."""
        return self._derived("lenders", lambda: self.loans.lent(np.arange(len(self.placed), dtype=np.int32)))

    @unshared_property
    def whereabouts(self) -> np.ndarray:
        """Each item's town, its own or borrowed."""
        return self._derived("whereabouts", lambda: self.loans.lent(self.snapshot.towns))

    @unshared_property
    def trip_numbers(self) -> np.ndarray:
        """For each item, which of the timeline's trips it is from, or -1."""

        def find() -> np.ndarray:
            numbers = self.timeline.trip_numbers(self.snapshot.days)
            numbers[self.snapshot.guessed] = -1
            return numbers

        return self._kept.exact("trip numbers", self.timeline, find)

    @unshared_property
    def timeline(self) -> Timeline:
        given = given_homes(self.connection)
        return self._kept.exact(
            "timeline", (ref(self.snapshot), given), lambda: Timeline(self.tally.stops(self.snapshot), given)
        )

    @unshared_property
    def homeward(self) -> Homeward:
        return self._kept.exact(
            "homeward", self.timeline, lambda: Homeward(self.timeline, self.towns, self.snapshot.days, self.whereabouts)
        )

    @unshared_property
    def loans(self) -> Loans:
        return self._by_day(Loans, self.snapshot, self.screenshots)

    def _listed_names(self) -> Names:
        def relabelled(last: tuple[set[Label], Names] | None) -> Names:
            before, names = last or (set(), Names())
            return names.with_labels(labels - before, before - labels)

        towns, labels = sorted(self.towns.values(), key=lambda town: (town.size, town.name)), self.snapshot.labels
        names = self._kept.following("labels", labels, relabelled)
        southern = sum(town.size if town.position[0] < 0 else -town.size for town in towns) > 0
        return replace(names.with_places(town.locality for town in towns), southern=southern)

    def _by_day(self, kind: type[ByDay], *given: Any) -> ByDay:
        """Worked out again only for the days that have changed since it was last wanted."""

        def read(last: tuple[Snapshot, ByDay] | None) -> ByDay:
            if last and (days := self.snapshot.days_unlike(last[0])) is not None:
                return last[1].following(days, *given)
            return kind.of(self.snapshot.visible, *given)

        return self._kept.following(kind.__name__, self.snapshot, read)

    def _derived(self, name: str, find: Callable[[], T]) -> T:
        return self._kept.exact(name, ref(self.snapshot), find)  # weakly, so that an old one can go
