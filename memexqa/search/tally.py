"""How many items each day has in each town, and where. Towns, homes and trips all follow from this small table."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from memexqa.indexing.derived.table import Table
from memexqa.indexing.timeline import Stops
from memexqa.search.arrays import Groups, is_among, ordered

_ORDINARY = 1 << 62


@dataclass(frozen=True)
class Tally:
    """In order of day. Items with a guessed date, or without a position, are in rows of their own."""

    days: np.ndarray
    towns: np.ndarray
    guessed: np.ndarray
    sizes: np.ndarray
    claims: np.ndarray  # the best of its items' claims to be a cover
    latitudes: np.ndarray  # sums
    longitudes: np.ndarray

    @classmethod
    def of(cls, among: np.ndarray, table: Table) -> Self:
        ids = np.flatnonzero(among)
        keys = table.days[ids].astype(np.int64) * len(table.localities) + table.towns[ids]
        groups = Groups(ids, 4 * keys + (2 * table.guessed.view(np.int8) + np.isnan(table.latitudes))[ids])
        return cls(
            table.days[groups.firsts],
            table.towns[groups.firsts],
            table.guessed[groups.firsts],
            groups.sizes,
            groups.reduced(np.minimum, claims_of(table, groups.ids)),
            groups.reduced(np.add, table.latitudes[groups.ids]),
            groups.reduced(np.add, table.longitudes[groups.ids]),
        )

    def following(self, days: np.ndarray, table: Table) -> Self:
        """That of `table`, which differs from this one's only on those `days`."""
        new, kept = self.of(table.visible & is_among(table.days, days), table), ~is_among(self.days, days)
        joined = {name: np.concatenate([old[kept], getattr(new, name)]) for name, old in vars(self).items()}
        order = ordered(joined["days"])
        return type(self)(**{name: values[order] for name, values in joined.items()})

    def stops(self, table: Table) -> Stops:
        rows = np.flatnonzero(~self.guessed & ~np.isnan(self.latitudes))
        called = [(place.city or place.country or "", place.country or "") for place in table.localities]
        numbers = {name: number for number, name in enumerate(sorted(set(called)))}
        towns = np.array([numbers[name] for name in called])[self.towns]
        groups = Groups(rows, (self.days.astype(np.int64) * len(numbers) + towns)[rows])
        *sums, sizes = (groups.reduced(np.add, of[groups.ids]) for of in (self.latitudes, self.longitudes, self.sizes))
        return Stops(self.days[groups.firsts], towns[groups.firsts], (sums / sizes).T, list(numbers))


def claims_of(table: Table, ids: np.ndarray) -> np.ndarray:
    """The least claim wins: a group's cover is its first favourite or, without one, its first item."""
    return ids + _ORDINARY * ~table.favourites[ids]


def claimant(claims: np.ndarray) -> np.ndarray:
    return claims % _ORDINARY
