"""Where home was, and which days were trips: both follow from where each day's photos were taken."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import ArrayLike
from sqlalchemy import Connection, select

from ingest.places.globe import EARTH_RADIUS_KM, distance_km
from ingest.record import Position
from memexqa.catalog.schema import homes
from memexqa.replies import Home

HOME_KM = 60  # an errand or a day out; further is a trip
NEAR_KM = 500  # this close, two weekends in a row are two trips
QUIET_DAYS_NEAR, QUIET_DAYS_FAR = 4, 9  # a trip survives a gap this long between photos
HOME_MONTHS = 4  # a place is a home only if it has photos in this many months of some two years
EPOCH = date(1970, 1, 1).toordinal()  # from which NumPy counts days


@dataclass(frozen=True)
class Stops:
    """Each is a town on a day. They are in order of day, and then of name."""

    days: np.ndarray  # ordinals
    towns: np.ndarray  # an index into `names`
    positions: np.ndarray  # [stops, 2]
    names: Sequence[tuple[str, str]]  # city and country


@dataclass(frozen=True)
class Residence:
    home: Home
    position: Position

    @property
    def first_day(self) -> int:
        return (self.home.since or date.min).toordinal()


@dataclass(frozen=True)
class Trip:
    first: date
    last: date


class Timeline:
    def __init__(self, stops: Stops, given: Sequence[Residence] = ()) -> None:
        """From the first date that the owner has `given`, nothing is inferred."""
        start = given[0].first_day if given else date.max.toordinal()
        self.residences = [*(residence for residence in infer_homes(stops) if residence.first_day < start), *given]
        self._firsts, self._lasts = self._find_trips(stops)
        spans = zip(self._firsts.tolist(), self._lasts.tolist(), strict=True)
        self.trips = [Trip(date.fromordinal(first), date.fromordinal(last)) for first, last in spans]

    def home_numbers(self, days: ArrayLike) -> np.ndarray:
        """For each ordinal, which of `residences` was home, counted from 1."""
        return np.searchsorted([residence.first_day for residence in self.residences], days, side="right")

    def km_from_home(self, days: ArrayLike, positions: ArrayLike) -> np.ndarray:
        """For ordinals, and a position on each. Infinite where no home is known."""
        at = self.home_numbers(days)
        at_home = np.radians([(0, 0), *(residence.position for residence in self.residences)])[at]
        (north, east), (home_north, home_east) = np.radians(positions).T, at_home.T
        across = np.cos(north) * np.cos(home_north) * np.sin((east - home_east) / 2) ** 2
        haversine = np.minimum(np.sin((north - home_north) / 2) ** 2 + across, 1)
        return np.where(at, 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(haversine)), np.inf)

    def trip_numbers(self, days: ArrayLike) -> np.ndarray:
        """For each ordinal, which of `trips` it is in, or -1."""
        edges = np.stack([self._firsts, self._lasts + 1], axis=1).ravel()
        numbers = np.full(len(edges), -1, np.int32)
        numbers[1::2] = np.arange(len(self._firsts))
        by_day = np.append(np.repeat(numbers, np.diff(edges, prepend=0)), np.int32(-1))
        return by_day.take(np.asarray(days), mode="clip")

    def _find_trips(self, stops: Stops) -> tuple[np.ndarray, np.ndarray]:
        """The first days, and the last."""
        days, starts = np.unique(stops.days, return_index=True)
        furthest = np.maximum.reduceat(self.km_from_home(stops.days, stops.positions), starts)
        away, quiet = furthest > HOME_KM, np.where(furthest <= NEAR_KM, QUIET_DAYS_NEAR, QUIET_DAYS_FAR)
        joined = np.r_[False, away[:-1] & away[1:] & (np.diff(days) <= quiet[:-1]), False]  # to the day before
        return days[away & ~joined[: len(days)]], days[away & ~joined[1 : len(days) + 1]]


def given_homes(connection: Connection) -> list[Residence]:
    return [
        Residence(
            Home(row.city, row.country, None if row.since == date.min else row.since, inferred=False),
            (row.latitude, row.longitude),
        )
        for row in connection.execute(select(homes).order_by(homes.c.since))
    ]


def dates_of(days: np.ndarray) -> np.ndarray:
    """Ordinals, as NumPy's dates."""
    return (days - EPOCH).astype("datetime64[D]")


def infer_homes(stops: Stops) -> list[Residence]:
    """Home is the town that photos return to in the most months, however many a holiday produced.

    Each month votes over the two years around it. A new home dates from its first photo after the old one's last.
    """
    months = dates_of(stops.days).astype("datetime64[M]").astype(int)
    firsts = np.sort(np.unique(months * len(stops.names) + stops.towns, return_index=True)[1])  # of a town in a month
    months, days, towns, positions = months[firsts], stops.days[firsts], stops.towns[firsts], stops.positions[firsts]
    voting, starts = np.unique(months, return_index=True)
    windows = np.searchsorted(months, voting - 12).tolist(), np.searchsorted(months, voting + 13).tolist()
    residences: list[Residence] = []
    home, last_seen = -1, date.min.toordinal()
    for start, end, today in zip(*windows, days[starts].tolist(), strict=True):
        around = towns[start:end]
        town = around[np.bincount(around)[around].argmax()]
        visits = start + np.flatnonzero(around == town)
        if len(visits) < HOME_MONTHS:
            continue
        if not residences or distance_km(residences[-1].position, tuple(positions[visits[0]])) > HOME_KM:
            old = days[start:end][around == home]
            last_seen = old[old <= today].max(initial=last_seen)
            if len(later := visits[days[visits] > last_seen]):
                home, last_seen = town, days[later[0]]
                since = date.fromordinal(last_seen) if residences else None
                (city, country), position = stops.names[town], tuple(positions[later[0]].tolist())
                residences.append(Residence(Home(city, country, since, inferred=True), position))
    return residences
