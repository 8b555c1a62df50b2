"""Groups the photos that a question found into occasions: events, or whole trips."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, select

from memexqa.catalog.database import rows_in
from memexqa.catalog.schema import listings
from memexqa.indexing.timeline import GUESSED, Timeline

EVENT_GAP = timedelta(hours=4)  # lunch and dinner are two events


class Sighting(NamedTuple):
    """An item, with what answers are computed from."""

    item_id: int
    taken_at: datetime
    guessed: bool  # its date is only the file's modification time
    town: str | None
    country: str | None
    probability: float

    @property
    def day(self) -> date:
        return self.taken_at.date()

    @property
    def place(self) -> str | None:
        return ", ".join(dict.fromkeys(filter(None, (self.town, self.country)))) or None


@dataclass(frozen=True)
class Occasion:
    sightings: list[Sighting]  # oldest first

    @property
    def days(self) -> int:
        return (self.sightings[-1].day - self.sightings[0].day).days + 1

    @property
    def probability(self) -> float:
        return max(sighting.probability for sighting in self.sightings)


def read_sightings(connection: Connection, ids: np.ndarray, probability: np.ndarray) -> list[Sighting]:
    """Oldest first."""
    query = select(*listings.c["item_id", "taken_at", "date_source", "city", "region", "country"])
    sightings = [
        Sighting(item_id, taken_at, source == GUESSED, city or region, country, float(probability[item_id]))
        for item_id, taken_at, source, city, region, country in rows_in(
            connection, query, listings.c.item_id, ids.tolist()
        )
    ]
    return sorted(sightings, key=lambda sighting: (sighting.taken_at, sighting.item_id))


def group_occasions(sightings: Sequence[Sighting], timeline: Timeline, whole_trips: bool) -> list[Occasion]:
    """With `whole_trips`, all of a trip is one occasion, and so are days in a row."""

    def continues(earlier: Sighting, later: Sighting) -> bool:
        if not whole_trips:
            return later.taken_at - earlier.taken_at <= EVENT_GAP
        trips = timeline.trip_on(earlier.day), timeline.trip_on(later.day)
        return trips[0] == trips[1] if all(trips) else (later.day - earlier.day).days <= 1

    groups: list[list[Sighting]] = []
    for sighting in sightings:
        if groups and continues(groups[-1][-1], sighting):
            groups[-1].append(sighting)
        else:
            groups.append([sighting])
    return [Occasion(group) for group in groups]
