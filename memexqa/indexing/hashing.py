"""Finds out which content each new or changed file holds, and queues the contents that were never read."""

import hashlib
import os
import time
from collections.abc import Sequence

from sqlalchemy import Connection, Row, select, update

from ingest.media.limits import check_named_size
from ingest.record import Unreadable
from memexqa.catalog.database import Database, execute_many, rows_in
from memexqa.catalog.schema import FileState, Stage, contents, directories, files
from memexqa.catalog.work import enqueue, reassemble
from memexqa.indexing.file_rows import PLACED, UPDATE_BY_ID, URGENT, path_of, release, unread, version_in
from memexqa.indexing.walk import Version, version_of

QUIET_NS = 1_500_000_000  # a file that changed more recently may still be being copied
PATIENCE_SECONDS = 60  # with a file that keeps changing, after which it is left for a later scan
BYTES_AT_ONCE = 256 << 20

Hashed = str | Version | Unreadable | OSError


def hash_file(path: str | os.PathLike[str]) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Hasher:
    def __init__(self, database: Database, version: str) -> None:
        self._database, self._version = database, version
        self._changing_since: dict[int, float] = {}

    def hash_some(self, limit: int) -> int:
        """Takes the most pressing files that have come to rest. Returns how many that was."""
        now = time.time_ns()
        resting = ~files.c.changed_ns.between(now - QUIET_NS, now + QUIET_NS) | (files.c.priority >= URGENT)
        query = PLACED.where(files.c.state == FileState.UNREAD, ~files.c.is_sidecar, resting)
        with self._database.reading() as connection:
            rows = connection.execute(query.order_by(files.c.priority.desc()).limit(limit)).all()
        if outcomes := self._hash_all(rows):
            with self._database.writing() as connection:
                self._record(connection, outcomes)
        return len(outcomes)

    def _hash_all(self, rows: Sequence[Row]) -> dict[Row, Hashed]:
        """Or as many as one step has time for."""
        outcomes: dict[Row, Hashed] = {}
        for row in rows:
            outcomes[row] = self._hash(row)
            if sum(done.size for done in outcomes) > BYTES_AT_ONCE:
                break
        return outcomes

    def _hash(self, row: Row) -> Hashed:
        """The hash; or the file's new version, if it has changed since it was listed."""
        path = path_of(row)
        try:
            if (version := version_of(path)) == version_in(row):
                check_named_size(row.name, row.size)
                digest = hash_file(path)
                if (version := version_of(path)) == version_in(row):
                    self._changing_since.pop(row.id, None)
                    return digest
        except (Unreadable, OSError) as error:
            return error
        if time.monotonic() - self._changing_since.setdefault(row.id, time.monotonic()) > PATIENCE_SECONDS:
            del self._changing_since[row.id]
            return OSError(0, "it is still being written")
        return version

    def _record(self, connection: Connection, outcomes: dict[Row, Hashed]) -> None:
        hashed = {row: outcome for row, outcome in outcomes.items() if isinstance(outcome, str)}
        for row, outcome in outcomes.items():
            if isinstance(outcome, OSError):
                mark_unreachable(connection, row, outcome)
            elif isinstance(outcome, Unreadable):
                mark_broken(connection, [row], str(outcome))
            elif isinstance(outcome, tuple):
                connection.execute(UPDATE_BY_ID, unread(outcome) | {"file_id": row.id})
        queued = [{"file_id": row.id, "state": FileState.QUEUED, "next_hash": key} for row, key in hashed.items()]
        execute_many(connection, UPDATE_BY_ID, queued)
        current = select(contents.c.hash).where(contents.c.version == self._version)
        known = {row.hash for row in rows_in(connection, current, contents.c.hash, set(hashed.values()))}
        settle(connection, waiting_for(connection, list(known)))
        new = {key: row.priority for row, key in reversed(hashed.items()) if key not in known}
        enqueue(connection, Stage.FIRST_PASS, new, self._version)


def waiting_for(connection: Connection, hashes: Sequence[str]) -> list[Row]:
    return rows_in(connection, PLACED, files.c.next_hash, hashes)


def settle(connection: Connection, rows: Sequence[Row]) -> None:
    """Lists queued files under the content that they hold, which has been read."""
    moved_on = [row for row in rows if row.hash != row.next_hash]
    release(connection, moved_on)
    read = {"state": FileState.READ, "next_hash": None}
    execute_many(connection, UPDATE_BY_ID, [read | {"file_id": row.id, "hash": row.next_hash} for row in rows])
    reassemble(connection, (row.next_hash for row in rows))


def mark_broken(connection: Connection, rows: Sequence[Row], reason: str) -> None:
    release(connection, rows)
    broken = {"state": FileState.BROKEN, "problem": reason, "hash": None, "next_hash": None}
    execute_many(connection, UPDATE_BY_ID, [broken | {"file_id": row.id} for row in rows])


def mark_unreachable(connection: Connection, row: Row, error: OSError) -> None:
    """The file keeps its item. The next scan of its directory tries it again, or finds it gone."""
    vanished = isinstance(error, FileNotFoundError) and not os.path.lexists(path_of(row))
    problem = None if vanished else f"It cannot be read now: {error.strerror or error}."
    waiting = {"state": FileState.UNREACHABLE, "problem": problem, "next_hash": None}
    connection.execute(UPDATE_BY_ID, waiting | {"file_id": row.id})
    connection.execute(update(directories).where(directories.c.id == row.directory_id).values(signature=None))
