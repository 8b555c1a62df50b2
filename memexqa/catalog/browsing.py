"""Counts and pages of items, by time, place and name. Each takes the conditions that its items meet."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Row, bindparam, case, func, select, tuple_

from memexqa.catalog.database import rows_in
from memexqa.catalog.schema import items, labels, listings
from memexqa.errors import BadInput
from memexqa.replies.browsing import MapPoint, Month, Months, Tile, Tiles, Town

Conditions = Sequence[ColumnElement[bool]]

MOST_POINTS = 5000
_HIDDEN = select(listings.alias().c.item_id).filter_by(hidden=True)
# Put this way, the indexes on time answer alone, and the wide rows of the listings stay unread.
SHOWN = listings.c.item_id.not_in(_HIDDEN)
COUNT = func.count().label("size")
COVER = func.coalesce(func.min(case((listings.c.favourite, listings.c.item_id))), func.min(listings.c.item_id)).label(
    "cover"
)
_TILE = listings.c["kind", "width", "height", "taken_at", "duration_seconds", "favourite"]


def among(item_ids: Sequence[int]) -> ColumnElement[bool]:
    """The numbers are written into the statement, since there may be more than it can take as parameters."""
    return listings.c.item_id.in_(bindparam(None, list(item_ids), expanding=True, literal_execute=True))


def on_days(first: date, last: date) -> ColumnElement[bool]:
    """By `taken_at`, whose index also gives a page its order."""
    return listings.c.taken_at.between(
        datetime.combine(first, datetime.min.time()), datetime.combine(last, datetime.max.time())
    )


def in_month(month: str) -> ColumnElement[bool]:
    try:
        first = date.fromisoformat(f"{month}-01")
        return on_days(first, (first + timedelta(31)).replace(day=1) - timedelta(1))
    except (ValueError, OverflowError):
        raise BadInput(f"{month[:40]!r} is not a month. Write one like 2024-05.") from None


def count_days(connection: Connection, conditions: Conditions) -> dict[date, int]:
    """Newest first."""
    query = select(listings.c.day, COUNT).where(*conditions).group_by(listings.c.day).order_by(listings.c.day.desc())
    return {row.day: row.size for row in connection.execute(query)}


def count_months(connection: Connection, conditions: Conditions) -> Months:
    counts: Counter[str] = Counter()
    for day, count in count_days(connection, conditions).items():
        counts[day.isoformat()[:7]] += count
    return Months(counts.total(), [Month(*pair) for pair in counts.items()])


def read_tiles(connection: Connection, conditions: Conditions, limit: int, cursor: str | None = None) -> Tiles:
    """Newest first. A cursor is a point in that order, so a page neither skips nor repeats as items come and go."""
    order = listings.c["taken_at", "item_id"]
    query = select(items.c.uid, *_TILE, listings.c.item_id).join_from(listings, items).where(*conditions)
    if cursor is not None:
        query = query.where(tuple_(*order) < _point(cursor))
    rows = connection.execute(query.order_by(*(column.desc() for column in order)).limit(limit + 1)).all()
    tiles = [
        Tile(uid, kind, width, height, taken_at.isoformat("T", "seconds"), seconds, favourite)
        for uid, kind, width, height, taken_at, seconds, favourite, _ in map(tuple, rows[:limit])
    ]
    last = rows[limit - 1] if len(rows) > limit else None
    return Tiles(tiles, f"{last.taken_at.isoformat()}_{last.item_id}" if last else None)


def _point(cursor: str) -> tuple[datetime, int]:
    moment, _, number = cursor.partition("_")
    try:
        if re.fullmatch("[0-9]{1,18}", number):
            return datetime.fromisoformat(moment), int(number)
    except ValueError:
        pass
    raise BadInput("That is not a cursor of the timeline. Pass the `next` of the page before.")


def read_towns(connection: Connection) -> list[Town]:
    """Those with most items first."""
    town = listings.c["city", "region", "country"]
    query = select(*town, COUNT, COVER).where(SHOWN, listings.c.country.is_not(None)).group_by(*town)
    rows = connection.execute(query.order_by(COUNT.desc(), *town)).all()
    covers = uids_of(connection, (row.cover for row in rows))
    return [Town(row.city, row.region, row.country, row.size, covers[row.cover]) for row in rows]


def read_stays(connection: Connection, conditions: Conditions) -> Sequence[Row]:
    """The `size` and `cover` of each `day` in each `city` and `country`."""
    stay = listings.c["day", "city", "country"]
    return connection.execute(select(*stay, COUNT, COVER).where(*conditions).group_by(*stay).order_by(*stay)).all()


def read_labels(connection: Connection, field: str) -> Sequence[Row]:
    """The `size`, `cover`, `first` and `last` day of each `name`, the latest first."""
    days = func.min(listings.c.day).label("first"), func.max(listings.c.day).label("last")
    query = select(labels.c.name, COUNT, COVER, *days).join_from(labels, listings).where(SHOWN, labels.c.field == field)
    return connection.execute(query.group_by(labels.c.name).order_by(days[1].desc(), labels.c.name)).all()


def read_points(connection: Connection, conditions: Conditions, cell_degrees: float) -> list[MapPoint]:
    """One for each cell of a grid that holds items, the fullest first."""
    position = listings.c["latitude", "longitude"]
    spread = [summary(column) for summary in (func.avg, func.min, func.max) for column in position]
    query = select(COUNT, COVER, *spread).where(*conditions, listings.c.latitude.is_not(None))
    cells = query.group_by(*(func.round(column / cell_degrees) for column in position))
    rows = connection.execute(cells.order_by(COUNT.desc(), COVER).limit(MOST_POINTS)).all()
    named = select(items.c.id, items.c.uid, listings.c.city).join_from(listings, items)
    covers = {row.id: row for row in rows_in(connection, named, items.c.id, (row.cover for row in rows))}
    return [
        MapPoint(latitude, longitude, count, covers[cover].uid, covers[cover].city, ",".join(map(repr, box)))
        for count, cover, latitude, longitude, *box in map(tuple, rows)
    ]


def uids_of(connection: Connection, item_ids: Iterable[int]) -> dict[int, str]:
    return dict(map(tuple, rows_in(connection, select(*items.c["id", "uid"]), items.c.id, item_ids)))
