"""The change log, which the derived indexes and the phones' feed both follow."""

import time
from collections.abc import Iterable

from sqlalchemy import Connection, delete, func, insert, select, update

from memexqa.catalog.counters import set_counter
from memexqa.catalog.database import chunks
from memexqa.catalog.schema import changes
from memexqa.catalog.settings import read_setting, write_setting


def log_changes(connection: Connection, item_ids: Iterable[int]) -> None:
    for chunk in chunks(sorted(set(item_ids))):
        connection.execute(delete(changes).where(changes.c.item_id.in_(chunk)))
        connection.execute(insert(changes), [{"item_id": item_id} for item_id in chunk])


def start_new_history(connection: Connection) -> None:
    """After a restore, numbers the log from the clock, so that no cursor from the abandoned history fits it."""
    start = time.time_ns() // 1000
    connection.execute(update(changes).values(sequence=changes.c.sequence - history_start(connection) + start))
    set_counter(connection, changes, max(start, latest_change(connection)))
    write_setting(connection, "history_start", str(start))


def history_start(connection: Connection) -> int:
    return int(read_setting(connection, "history_start") or 0)


def latest_change(connection: Connection) -> int:
    return connection.scalar(select(func.max(changes.c.sequence))) or 0
