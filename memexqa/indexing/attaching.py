"""Reads new and changed sidecars, and gives each media file what they say of it."""

from sqlalchemy import Connection, Row, select, update

from ingest.record import Unreadable
from ingest.sidecars import attach, read_sidecar
from memexqa.catalog.database import Database, execute_many
from memexqa.catalog.schema import FileState, directories, files
from memexqa.catalog.work import reassemble
from memexqa.indexing.file_rows import PLACED, UPDATE_BY_ID, path_of
from memexqa.indexing.hashing import mark_unreachable

BATCH = 500
NEIGHBOURHOODS_AT_ONCE = 50

_STALE = select(directories.c.neighbourhood).where(directories.c.reattach).distinct().limit(NEIGHBOURHOODS_AT_ONCE)


def attach_sidecars(database: Database) -> None:
    while _read_some(database):
        pass
    with database.reading() as connection:
        busy = connection.execute(_STALE).first() is not None
    while busy:
        with database.writing() as connection:
            busy = reattach_some(connection)


def reattach_some(connection: Connection) -> bool:
    """Matches sidecars to media again where either changed. Returns whether there was any such place."""
    keys = connection.scalars(_STALE).all()
    for key in keys:
        _reattach(connection, key)
    return bool(keys)


def _read_some(database: Database) -> bool:
    with database.reading() as connection:
        rows = connection.execute(
            PLACED.where(files.c.state == FileState.UNREAD, files.c.is_sidecar).limit(BATCH)
        ).all()
    if not rows:
        return False
    read: list[dict[str, object]] = []
    failed: list[tuple[Row, OSError]] = []
    for row in rows:
        try:
            outcome: dict[str, object] = {
                "state": FileState.READ,
                "sidecar": read_sidecar(path_of(row)),
                "problem": None,
            }
        except Unreadable as error:
            outcome = {"state": FileState.BROKEN, "sidecar": None, "problem": str(error)}
        except OSError as error:
            failed.append((row, error))
            continue
        read.append(outcome | {"file_id": row.id})
    with database.writing() as connection:
        execute_many(connection, UPDATE_BY_ID, read)
        theirs = directories.c.id.in_({row.directory_id for row in rows})
        connection.execute(update(directories).where(theirs).values(reattach=True))
        for row, reason in failed:
            mark_unreachable(connection, row, reason)
    return True


def _reattach(connection: Connection, key: str) -> None:
    nearby = directories.c.neighbourhood == key
    connection.execute(update(directories).where(nearby).values(reattach=False))
    rows = connection.execute(PLACED.where(nearby)).all()
    media = {path_of(row): row for row in rows if not row.is_sidecar}
    said = attach(list(media), {path_of(row): row.sidecar for row in rows if row.sidecar})
    changed = {path: row for path, row in media.items() if row.outside != said.get(path)}
    execute_many(connection, UPDATE_BY_ID, [{"file_id": r.id, "outside": said.get(p)} for p, r in changed.items()])
    reassemble(connection, (row.hash for row in changed.values()))
