"""Items' ids, their aliases, and the corrections that follow an item through merges and splits."""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from memexqa.catalog.database import rows_in, utc_now
from memexqa.catalog.schema import contents, corrections, items


def new_items(connection: Connection, count: int) -> list[int]:
    rows = [{"uid": secrets.token_hex(12)} for _ in range(count)]
    return sorted(connection.scalars(insert(items).returning(items.c.id), rows)) if rows else []


def adopt_corrections(connection: Connection, item_id: int, donor: int) -> None:
    """Copies them when files pass from one item to another. Where both corrected a field, the later holds."""
    both = select(corrections).where(corrections.c.item_id.in_([item_id, donor])).order_by(corrections.c.made_at)
    for row in {row.field: row for row in connection.execute(both)}.values():
        if row.item_id == donor:
            _forget_correction(connection, item_id, row.field)
            connection.execute(insert(corrections), row._asdict() | {"item_id": item_id})


def make_alias(connection: Connection, old: int, survivor: int) -> None:
    """The old id goes on naming the item. Its corrections stay stored under it, too."""
    aliases = (items.c.id == old) | (items.c.merged_into == old)
    connection.execute(update(items).where(aliases).values(merged_into=survivor))
    connection.execute(update(contents).where(contents.c.item_id == old).values(item_id=survivor))


def resolve(connection: Connection, uid: str) -> int | None:
    if not uid.isascii():
        return None
    return connection.scalar(select(func.coalesce(items.c.merged_into, items.c.id)).where(items.c.uid == uid))


def read_corrections(connection: Connection, item_ids: Iterable[int]) -> dict[int, dict[str, Any]]:
    found: dict[int, dict[str, Any]] = defaultdict(dict)
    for row in rows_in(connection, select(corrections), corrections.c.item_id, item_ids):
        found[row.item_id][row.field] = json.loads(row.value)
    return found


def write_correction(connection: Connection, item_id: int, field: str, value: Any) -> None:
    """None withdraws the correction."""
    _forget_correction(connection, item_id, field)
    if value is not None:
        row = {"item_id": item_id, "field": field, "value": json.dumps(value), "made_at": utc_now()}
        connection.execute(insert(corrections), row)


def _forget_correction(connection: Connection, item_id: int, field: str) -> None:
    connection.execute(delete(corrections).where(corrections.c.item_id == item_id, corrections.c.field == field))
