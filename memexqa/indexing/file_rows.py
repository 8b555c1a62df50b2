"""Keeps the `files` table equal to what scans find."""

import os
import time
from collections.abc import Sequence

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from ingest.sidecars import SIDECAR_SUFFIXES
from memexqa.catalog.database import chunks, execute_many, rows_in, utc_now
from memexqa.catalog.schema import FileState, contents, directories, files
from memexqa.catalog.work import reassemble
from memexqa.indexing.pairing import shot_key
from memexqa.indexing.walk import Listing, Version, storable, suffix_of

# A file's priority is its modification time in microseconds, so that the newest come first, plus one of these.
FRESH = 1 << 61  # seen arriving while the library is served
URGENT = 1 << 62  # somebody is waiting for it

PLACED = select(files, directories.c.path.label("directory"), directories.c.online).join(directories)
UPDATE_BY_ID = update(files).where(files.c.id == bindparam("file_id"))


def path_of(row: Row) -> str:
    """Of a row of `PLACED`."""
    return os.path.join(row.directory, row.name)


def file_at(connection: Connection, path: str) -> Row | None:
    directory, name = os.path.split(path)
    return connection.execute(PLACED.where(directories.c.path == directory, files.c.name == name)).first()


def version_in(row: Row) -> Version:
    return row.size, row.modified_ns, row.changed_ns


def unread(version: Version) -> dict[str, object]:
    """The columns of a file that has to be read again."""
    columns = dict(zip(("size", "modified_ns", "changed_ns"), version, strict=True))
    return columns | {"state": FileState.UNREAD, "next_hash": None, "problem": None}


def release(connection: Connection, rows: Sequence[Row]) -> None:
    """Notes that these rows of `PLACED` stop holding their contents."""
    left = [{"held": row.hash, "left_path": path_of(row), "left_at": utc_now()} for row in rows if row.hash]
    execute_many(connection, update(contents).where(contents.c.hash == bindparam("held")), left)
    reassemble(connection, (row.hash for row in rows))


def drop_files(connection: Connection, rows: Sequence[Row]) -> None:
    release(connection, rows)
    for chunk in chunks(row.id for row in rows):
        connection.execute(delete(files).where(files.c.id.in_(chunk)))


def hurry(connection: Connection, directory: str) -> None:
    """Puts the directory's unread files ahead of all others, whichever scan found them."""
    here = files.c.directory_id == select(directories.c.id).where(directories.c.path == directory).scalar_subquery()
    connection.execute(update(files).where(here).values(priority=files.c.priority.bitwise_or(URGENT)))


class FileRows:
    """The changes of one round of scans."""

    def __init__(self) -> None:
        self._departed: dict[tuple[int, int], set[str]] = {}  # size and modification time: hashes

    def reconcile(self, connection: Connection, directory_id: int, listing: Listing, boost: int) -> None:
        known = {row.name: row for row in connection.execute(PLACED.where(files.c.directory_id == directory_id))}
        gone = [row for name, row in known.items() if name not in listing.files and name not in listing.unreachable]
        for row in gone:
            if row.hash and row.state == FileState.READ:
                self._departed.setdefault((row.size, row.modified_ns), set()).add(row.hash)
        drop_files(connection, gone)

        new, changed, now = [], [], time.time_ns()
        for name, version in listing.files.items():
            old, version = known.get(name), storable(version)
            if old is not None and version_in(old) == version and old.state != FileState.UNREACHABLE:
                continue
            columns = unread(version) | {"priority": boost + min(max(version[1], 0), now) // 1000}
            if old is not None:
                changed.append(columns | {"file_id": old.id})
            else:
                is_sidecar = suffix_of(name) in SIDECAR_SUFFIXES
                place = {"directory_id": directory_id, "name": name, "is_sidecar": is_sidecar}
                new.append(columns | place | {"shot_key": None if is_sidecar else shot_key(name)})
        execute_many(connection, insert(files), new)
        execute_many(connection, UPDATE_BY_ID, changed)

    def follow_moves(self, connection: Connection) -> None:
        """A new file with the size and time of one that went is listed as that one until it is hashed.

        So the items of a renamed folder never leave the results, however long hashing it takes.
        """
        arrivals = select(*files.c["id", "size", "modified_ns"]).where(
            files.c.state == FileState.UNREAD, ~files.c.is_sidecar, files.c.hash.is_(None)
        )
        moved = [
            {"file_id": row.id, "hash": next(iter(hashes))}
            for row in rows_in(connection, arrivals, files.c.size, {size for size, _ in self._departed})
            if len(hashes := self._departed.get((row.size, row.modified_ns), ())) == 1
        ]
        execute_many(connection, UPDATE_BY_ID, moved)
