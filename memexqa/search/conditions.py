"""The filters that an item's own listing decides. Each gives a mask by item id, which may hold ids of no item."""

import math
from collections.abc import Callable
from datetime import date

import numpy as np

from ingest.places.globe import KM_PER_DEGREE
from ingest.record import Position
from memexqa.indexing.derived.columns import Locality
from memexqa.indexing.derived.table import Table
from memexqa.indexing.timeline import dates_of
from memexqa.search.arrays import is_among
from memexqa.search.plan import During, Favourite, InPlace, Labelled, OfKind

NEAR_KM = 4  # the reach of a district's name

Condition = During | InPlace | Labelled | OfKind | Favourite


def meeting(table: Table, node: Condition) -> np.ndarray:
    match node:
        case During():
            return _during(table, node)
        case InPlace(near=None):
            return in_towns(table, lambda place: _is_in(place, node))
        case InPlace(near=position) if position:
            return _near(table, position)
        case Labelled():
            labelled = table.mask([])
            for name in node.names:
                labelled[table.labelled((node.field, name))] = True
            return labelled
        case OfKind():
            return table.videos if node.kind == "video" else ~table.videos
    return table.favourites


def on_days(table: Table, first: date | None, last: date | None) -> np.ndarray:
    return in_range(table.days, (first or date.min).toordinal(), (last or date.max).toordinal())


def in_towns(table: Table, holds: Callable[[Locality], bool]) -> np.ndarray:
    return is_among(table.towns, [town for town, place in enumerate(table.localities) if holds(place)])


def _during(table: Table, node: During) -> np.ndarray:
    found = on_days(table, node.first, node.last)
    if node.yearly or node.weekdays:
        found &= is_among(table.days, _recurring(node, table.calendar))
    if node.hours:
        found &= in_cycle(table.hours, node.hours[0], (node.hours[1] - 1) % 24)
    return found


def _recurring(node: During, days: np.ndarray) -> np.ndarray:
    if node.weekdays:
        days = days[np.isin((days - 1) % 7, node.weekdays)]  # day 1 was a Monday
    if node.yearly:
        dates = dates_of(days)
        months = dates.astype("datetime64[M]")
        in_year = (months.astype(int) % 12 + 1) * 100 + (dates - months).astype(int) + 1
        start, end = (month * 100 + day_of_month for month, day_of_month in node.yearly)
        days = days[in_cycle(in_year, start, end)]
    return days


def in_range(values: np.ndarray, start: float, end: float) -> np.ndarray:
    return (values >= start) & (values <= end)


def in_cycle(values: np.ndarray, start: float, end: float) -> np.ndarray:
    return in_range(values, start, end) if start <= end else (values >= start) | (values <= end)


def _is_in(place: Locality, node: InPlace) -> bool:
    named = ((node.region, place.region), (node.city, place.city))
    return place.country_code in node.country_codes and all(name == its for name, its in named if name)


def _near(table: Table, position: Position) -> np.ndarray:
    (latitude, longitude), reach = position, NEAR_KM / KM_PER_DEGREE
    ids = np.flatnonzero((table.latitudes >= latitude - reach) & (table.latitudes <= latitude + reach))
    north = table.latitudes[ids] - latitude
    east = (table.longitudes[ids] - longitude) * math.cos(math.radians(latitude))
    return table.mask(ids[north * north + east * east <= reach**2])
