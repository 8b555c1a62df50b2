"""Some items as a timeline, in months and pages, or as the points of a map. `chosen` is their mask."""

import re
from datetime import datetime

import numpy as np
from sqlalchemy import Connection

from memexqa.catalog.browsing import read_tiles, uids_of
from memexqa.errors import BadInput
from memexqa.indexing.derived.columns import moment_of, time_of
from memexqa.indexing.derived.table import Table
from memexqa.indexing.timeline import dates_of
from memexqa.replies.browsing import MapPoint, Month, Months, Tiles
from memexqa.search.arrays import Groups, greatest_first
from memexqa.search.tally import claimant, claims_of

MOST_POINTS = 5000
FINEST_CELL = 1e-6  # degrees


def count_months(table: Table, chosen: np.ndarray) -> Months:
    """Newest first."""
    days, sizes = np.unique(table.days[chosen], return_counts=True)
    months, starts = np.unique(dates_of(days).astype("datetime64[M]"), return_index=True)
    counts = np.add.reduceat(sizes, starts).tolist()
    return Months(sum(counts), list(map(Month, months.astype(str).tolist(), counts))[::-1])


def page(connection: Connection, table: Table, chosen: np.ndarray, limit: int, cursor: str | None = None) -> Tiles:
    """Newest first. A cursor is a point in that order, so a page neither skips nor repeats as items come and go."""
    if cursor is not None:
        moment, item_id = _point(cursor)
        chosen = chosen & np.r_[table.moments[:item_id] <= moment, table.moments[item_id:] < moment]
    ids = np.flatnonzero(chosen)
    shown = ids[greatest_first([table.moments[ids], ids], limit)].tolist()
    following = f"{time_of(int(table.moments[shown[-1]])).isoformat()}_{shown[-1]}" if len(ids) > limit else None
    return Tiles(read_tiles(connection, shown), following)


def points(connection: Connection, table: Table, chosen: np.ndarray, cell_degrees: float) -> list[MapPoint]:
    """One for each cell of a grid that holds items, the fullest first."""
    ids, cell = np.flatnonzero(chosen & ~np.isnan(table.latitudes)), max(cell_degrees, FINEST_CELL)
    row, column = (np.rint(degrees[ids] / cell).astype(np.int64) for degrees in (table.latitudes, table.longitudes))
    groups = Groups(ids, row * (int(360 / cell) + 3) + column)
    covers = claimant(groups.reduced(np.minimum, claims_of(table, groups.ids)))
    kept = greatest_first([groups.sizes, -covers], MOST_POINTS)
    position, covers = (table.latitudes[groups.ids], table.longitudes[groups.ids]), covers[kept].tolist()
    spread = [groups.reduced(how, of)[kept].tolist() for how in (np.add, np.minimum, np.maximum) for of in position]
    uids, cities = uids_of(connection, covers), [table.localities[town].city for town in table.towns[covers].tolist()]
    return [
        MapPoint(north / size, east / size, size, uids[cover], city, ",".join(map(repr, box)))
        for size, cover, city, north, east, *box in zip(
            groups.sizes[kept].tolist(), covers, cities, *spread, strict=True
        )
    ]


def _point(cursor: str) -> tuple[int, int]:
    moment, _, number = cursor.partition("_")
    try:
        if re.fullmatch("[0-9]{1,18}", number):
            return moment_of(datetime.fromisoformat(moment).replace(tzinfo=None)), int(number)
    except ValueError:
        pass
    raise BadInput("That is not a cursor of the timeline. Pass the `next` of the page before.")
