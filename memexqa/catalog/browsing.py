"""What a page of tiles, or a list of covers, needs of the catalog."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, select

from memexqa.catalog.database import rows_in
from memexqa.catalog.schema import items, listings
from memexqa.replies.browsing import Tile

_TILE = listings.c["kind", "width", "height", "taken_at", "duration_seconds", "favourite"]
_TILES = select(listings.c.item_id, items.c.uid, *_TILE).join_from(listings, items)
_UIDS = select(*items.c["id", "uid"])


def read_tiles(connection: Connection, item_ids: Sequence[int]) -> list[Tile]:
    """In the given order."""
    rows = map(tuple, rows_in(connection, _TILES, listings.c.item_id, item_ids))
    tiles = {
        item_id: Tile(uid, kind, width, height, taken_at.isoformat("T", "seconds"), seconds, favourite)
        for item_id, uid, kind, width, height, taken_at, seconds, favourite in rows
    }
    return [tiles[item_id] for item_id in item_ids]


def uids_of(connection: Connection, item_ids: Iterable[int]) -> dict[int, str]:
    return dict(map(tuple, rows_in(connection, _UIDS, items.c.id, item_ids)))
