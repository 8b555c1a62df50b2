"""The part of a library that is being browsed."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import reduce
from operator import and_

import numpy as np
from sqlalchemy import Connection, select

from ingest.record import Kind
from memexqa.catalog.listing import HIDDEN
from memexqa.catalog.schema import listings
from memexqa.errors import BadInput
from memexqa.indexing.derived.columns import Columns
from memexqa.indexing.derived.table import Table
from memexqa.search.conditions import in_cycle, in_range, in_towns, meeting, on_days
from memexqa.search.plan import OfKind


@dataclass(frozen=True)
class Scope:
    """Part of a library: the items that meet every condition that is given."""

    person: str | None = None
    album: str | None = None
    concept: str | None = None
    trip: str | None = None  # its id
    city: str | None = None
    region: str | None = None
    country: str | None = None
    kind: Kind | None = None
    favourite: bool = False
    hidden: bool = False  # the hidden items, in place of the others
    first: date | None = None
    last: date | None = None
    box: str | None = None  # "south,west,north,east", in degrees


@dataclass(frozen=True, eq=False)
class _Hidden:
    ids: np.ndarray
    touched: np.ndarray
    columns: Columns
    through: int = 1


def hidden_table(connection: Connection) -> Table:
    """No segment holds the hidden items."""
    ids = connection.scalars(select(listings.c.item_id).where(HIDDEN)).all()
    return Table([_Hidden(np.array(ids, np.int64), np.array(ids, np.int64), Columns.read(connection, ids))])


def within(table: Table, scope: Scope) -> np.ndarray:
    """The mask of all its conditions but the concept, which needs the inverted index."""
    return reduce(and_, _conditions(table, scope), table.visible)


def in_month(table: Table, month: str) -> np.ndarray:
    try:
        first = date.fromisoformat(f"{month}-01")
        return on_days(table, first, (first + timedelta(31)).replace(day=1) - timedelta(1))
    except (ValueError, OverflowError):
        raise BadInput(f"{month[:40]!r} is not a month. Write one like 2024-05.") from None


def _conditions(table: Table, scope: Scope) -> Iterator[np.ndarray]:
    for field in ("person", "album"):
        if (name := getattr(scope, field)) is not None:
            yield table.mask(table.labelled((field, name)))
    if where := {field: name for field in ("city", "region", "country") if (name := getattr(scope, field)) is not None}:
        yield in_towns(table, lambda place: all(getattr(place, field) == name for field, name in where.items()))
    if scope.kind is not None:
        yield meeting(table, OfKind(scope.kind))
    if scope.favourite:
        yield table.favourites
    if scope.first or scope.last:
        yield on_days(table, scope.first, scope.last)
    if scope.trip is not None:
        yield _on_trip(table, scope.trip)
    if scope.box is not None:
        yield _in_box(table, scope.box)


def _on_trip(table: Table, trip_id: str) -> np.ndarray:
    try:
        first, last = map(date.fromisoformat, trip_id.split("_"))
    except ValueError:
        raise BadInput(f"{trip_id[:40]!r} is not the id of a trip.") from None
    return on_days(table, first, last) & ~table.guessed


def _in_box(table: Table, box: str) -> np.ndarray:
    try:
        south, west, north, east = map(float, box.split(","))
    except ValueError:
        raise BadInput("A box is four numbers, in degrees: south,west,north,east.") from None
    return in_range(table.latitudes, south, north) & in_cycle(table.longitudes, west, east)
