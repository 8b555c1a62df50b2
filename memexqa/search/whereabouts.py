"""Where items were taken, as far as that can be told of those without a position."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ingest.record import Position
from memexqa.indexing.derived.columns import Locality
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.indexing.timeline import HOME_KM, Residence, Timeline
from memexqa.search.arrays import Groups, is_among
from memexqa.search.occasions import EVENT_GAP_SECONDS, in_time
from memexqa.search.tally import Tally, claimant

LOOKS_LIKE_A_SCREEN = 0.8


@dataclass(frozen=True)
class Town:
    locality: Locality
    position: Position  # the middle of its photos
    size: int
    cover: int

    @property
    def country(self) -> str:
        return self.locality.country or ""

    @property
    def name(self) -> str:
        """With its country."""
        return ", ".join(dict.fromkeys([self.locality.city or self.locality.region or self.country, self.country]))


def find_towns(snapshot: Snapshot, tally: Tally) -> dict[int, Town]:
    rows = np.flatnonzero(tally.towns)
    groups = Groups(rows, tally.towns[rows])
    sums = (groups.reduced(np.add, of[groups.ids]).tolist() for of in (tally.latitudes, tally.longitudes, tally.sizes))
    covers = claimant(groups.reduced(np.minimum, tally.claims[groups.ids])).tolist()
    return {
        town: Town(snapshot.localities[town], (north / size, east / size), size, cover)
        for town, north, east, size, cover in zip(tally.towns[groups.firsts].tolist(), *sums, covers, strict=True)
    }


def find_screenshots(snapshot: Snapshot) -> np.ndarray:
    """The mask of those that are named so, and of those that look like one and have no position."""
    ids, scores = snapshot.postings("visual", "screenshot")
    return snapshot.named_screenshots | snapshot.mask(ids[(scores >= LOOKS_LIKE_A_SCREEN) & (snapshot.towns[ids] == 0)])


@dataclass(frozen=True)
class Loans:
    """An item without a position borrows the place of the one nearest in time, if they are of one event."""

    borrowers: np.ndarray
    lenders: np.ndarray
    days: np.ndarray  # the borrowers'

    @classmethod
    def of(cls, among: np.ndarray, snapshot: Snapshot, screenshots: np.ndarray) -> Self:
        dated, taken = among & ~snapshot.guessed & ~screenshots, snapshot.taken
        placed = snapshot.towns > 0
        having, lacking = (in_time(np.flatnonzero(dated & side), snapshot) for side in (placed, ~placed))
        if not len(having):
            return cls(having, having, snapshot.days[having])
        after = np.searchsorted(taken[having], taken[lacking])
        earlier, later = having[np.maximum(after - 1, 0)], having[np.minimum(after, len(having) - 1)]
        nearest = np.where(abs(taken[earlier] - taken[lacking]) <= abs(taken[later] - taken[lacking]), earlier, later)
        near = abs(taken[nearest] - taken[lacking]) <= EVENT_GAP_SECONDS
        return cls(lacking[near], nearest[near], snapshot.days[lacking[near]])

    def following(self, days: np.ndarray, snapshot: Snapshot, screenshots: np.ndarray) -> Self:
        """Those of `snapshot`, which differs from this one's only on those `days`. A loan may span midnight."""
        redone = _widened(days)
        new = self.of(snapshot.visible & is_among(snapshot.days, _widened(redone)), snapshot, screenshots)
        kept, taken = ~is_among(self.days, redone), is_among(new.days, redone)
        return type(self)(*(np.r_[old[kept], getattr(new, name)[taken]] for name, old in vars(self).items()))

    def lent(self, values: np.ndarray) -> np.ndarray:
        """`values` by item id, each borrower's replaced by its lender's."""
        values = values.copy()
        values[self.borrowers] = values[self.lenders]
        return values


@dataclass(frozen=True)
class Homeward:
    """How each item's town stands to the home of its day."""

    timeline: Timeline
    towns: Mapping[int, Town]
    days: np.ndarray
    whereabouts: np.ndarray

    @cached_property
    def at_home(self) -> np.ndarray:
        positions = np.reshape([town.position for town in self.towns.values()], (-1, 2))
        return self._where(lambda home: self.timeline.km_from_home(home.first_day, positions) <= HOME_KM)

    @cached_property
    def abroad(self) -> np.ndarray:
        return self._where(lambda home: [town.country != home.home.country for town in self.towns.values()])

    def _where(self, of_towns: Callable[[Residence], ArrayLike]) -> np.ndarray:
        holds = np.zeros((1 + len(self.timeline.residences), 1 + max(self.towns, default=0)), bool)
        for number, home in enumerate(self.timeline.residences, 1):
            holds[number, list(self.towns)] = of_towns(home)
        return holds[self.timeline.home_numbers(self.days), self.whereabouts]


def _widened(days: np.ndarray) -> np.ndarray:
    return np.unique([days - 1, days, days + 1]).clip(0)
