"""Where home was, and which days were trips: both follow from where each day's photos were taken."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from typing import Self

import numpy as np
from sqlalchemy import Connection, func, select

from ingest.places import distance_km
from ingest.record import Position
from memexqa.catalog.listing import VISIBLE
from memexqa.catalog.schema import homes, listings
from memexqa.replies import Home

HOME_KM = 60  # an errand or a day out; further is a trip
NEAR_KM = 500  # this close, two weekends in a row are two trips
QUIET_DAYS_NEAR, QUIET_DAYS_FAR = 4, 9  # a trip survives a gap this long between photos
HOME_MONTHS = 4  # a place is a home only if it has photos in this many months of some two years
GUESSED = "modified"  # the date source that proves nothing


@dataclass(frozen=True)
class Stop:
    """A town on a day."""

    day: date
    city: str
    country: str
    position: Position


@dataclass(frozen=True)
class Residence:
    home: Home
    position: Position


@dataclass(frozen=True)
class Trip:
    first: date
    last: date


class Timeline:
    def __init__(self, stops: Sequence[Stop], given: Sequence[Residence] = ()) -> None:
        """`stops` are in order of day. From the first date that the owner has `given`, nothing is inferred."""
        start = (given[0].home.since or date.min) if given else date.max
        inferred = [residence for residence in infer_homes(stops) if (residence.home.since or date.min) < start]
        self.residences = [*inferred, *given]
        self.trips = self._find_trips(stops)

    @classmethod
    def read(cls, connection: Connection) -> Self:
        town = (listings.c.day, func.coalesce(listings.c.city, listings.c.country, ""), listings.c.country)
        query = (
            select(*town, func.avg(listings.c.latitude), func.avg(listings.c.longitude))
            .where(VISIBLE, listings.c.latitude.is_not(None), listings.c.date_source != GUESSED)
            .group_by(*town)
            .order_by(*town)
        )
        stops = [
            Stop(day, city, country or "", (lat, lon)) for day, city, country, lat, lon in connection.execute(query)
        ]
        given = [
            Residence(
                Home(row.city, row.country, None if row.since == date.min else row.since, inferred=False),
                (row.latitude, row.longitude),
            )
            for row in connection.execute(select(homes).order_by(homes.c.since))
        ]
        return cls(stops, given)

    def km_from_home(self, day: date, position: Position) -> float:
        """Infinite when no home is known."""
        at = bisect_right(self.residences, day, key=lambda residence: residence.home.since or date.min)
        return distance_km(self.residences[at - 1].position, position) if at else float("inf")

    def trip_numbers(self, days: np.ndarray) -> np.ndarray:
        """For each ordinal, which of `trips` it is in, or -1."""
        edges = [edge for trip in self.trips for edge in (trip.first.toordinal(), trip.last.toordinal() + 1)]
        passed = np.searchsorted(edges, days, side="right")
        return np.where(passed % 2, passed // 2, -1)

    def _find_trips(self, stops: Sequence[Stop]) -> list[Trip]:
        trips: list[Trip] = []
        open_until = date.min
        for day, of_day in groupby(stops, lambda stop: stop.day):
            furthest = max(self.km_from_home(day, stop.position) for stop in of_day)
            if furthest <= HOME_KM:
                open_until = date.min
                continue
            trips.append(Trip(trips.pop().first if day <= open_until else day, day))
            quiet = timedelta(QUIET_DAYS_NEAR if furthest <= NEAR_KM else QUIET_DAYS_FAR)
            open_until = min(day, date.max - quiet) + quiet
        return trips


def infer_homes(stops: Sequence[Stop]) -> list[Residence]:
    """Home is the town that photos return to in the most months, however many a holiday produced.

    Each month votes over the two years around it. A new home dates from its first photo after the old one's last.
    """
    by_month: dict[int, dict[tuple[str, str], Stop]] = defaultdict(dict)
    for stop in stops:
        by_month[stop.day.year * 12 + stop.day.month].setdefault((stop.city, stop.country), stop)
    residences: list[Residence] = []
    last_seen = date.min
    for month, here in by_month.items():
        around: dict[tuple[str, str], list[Stop]] = defaultdict(list)
        for other in range(month - 12, month + 13):
            for town, stop in by_month.get(other, {}).items():
                around[town].append(stop)
        town, visits = max(around.items(), key=lambda pair: len(pair[1]))
        current = residences[-1] if residences else None
        if len(visits) >= HOME_MONTHS and (not current or distance_km(current.position, visits[0].position) > HOME_KM):
            old = [stop.day for stop in around.get((current.home.city, current.home.country), [])] if current else []
            last_seen = max([last_seen, *(day for day in old if day <= next(iter(here.values())).day)])
            if arrival := next((stop for stop in visits if stop.day > last_seen), None):
                since = arrival.day if current else None
                residences.append(Residence(Home(*town, since, inferred=True), arrival.position))
                last_seen = arrival.day
    return residences
