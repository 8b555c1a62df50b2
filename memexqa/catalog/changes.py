"""The change log, which the derived indexes and the phones' feed both follow."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, func, insert, select

from memexqa.catalog.database import chunks
from memexqa.catalog.schema import changes


def log_changes(connection: Connection, item_ids: Iterable[int]) -> None:
    for chunk in chunks(sorted(set(item_ids))):
        connection.execute(delete(changes).where(changes.c.item_id.in_(chunk)))
        connection.execute(insert(changes), [{"item_id": item_id} for item_id in chunk])


def latest_change(connection: Connection) -> int:
    return connection.scalar(select(func.max(changes.c.sequence))) or 0
