"""The frames that stand for a video's shots."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, Row, select

from memexqa.catalog.database import rows_in
from memexqa.catalog.schema import listings
from memexqa.catalog.schema.second_pass import key_frames


def read_key_frames(connection: Connection, item_ids: Iterable[int], model: str) -> dict[int, list[Row]]:
    """By item, in the order of time."""
    query = select(listings.c.item_id, key_frames).where(
        key_frames.c.hash == listings.c.hash, key_frames.c.model == model
    )
    found: dict[int, list[Row]] = defaultdict(list)
    for row in rows_in(connection, query.order_by(key_frames.c.start), listings.c.item_id, item_ids):
        found[row.item_id].append(row)
    return found


def frames_of(connection: Connection, content_hash: str, model: str) -> list[Row]:
    query = select(key_frames).where(key_frames.c.hash == content_hash, key_frames.c.model == model)
    return list(connection.execute(query.order_by(key_frames.c.start)))
