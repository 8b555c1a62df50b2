"""Opens the catalog, and hands out transactions."""

import errno
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Executable, Row, Select, create_engine, event, exc
from sqlalchemy.sql import ColumnElement

from memexqa.errors import Unavailable

T = TypeVar("T")

WAIT_FOR_WRITER_SECONDS = 60
CHUNK = 5000  # values in one IN list, well below every database's limit on parameters
DISK_FULL = "The disk that holds the library is full. Nothing is lost: free some space and run the command again."


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": WAIT_FOR_WRITER_SECONDS, "isolation_level": None},
            max_overflow=-1,
            hide_parameters=True,  # keeps captions and questions out of tracebacks
        )
        event.listen(self.engine, "connect", _configure)

    def reading(self) -> AbstractContextManager[Connection]:
        """A consistent view, which no writer blocks."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """Takes the write lock at the start, since SQLite cannot wait for it in the middle of a transaction."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with storage_errors(self.path), self.engine.begin() as connection:
            connection.exec_driver_sql(begin)
            yield connection

    def copy_to(self, destination: Path) -> None:
        """A consistent copy, even while others write."""
        with storage_errors(destination), self.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO CAST(? AS TEXT)", (bytes(destination),))

    def close(self) -> None:
        self.engine.dispose()


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = FAST"):
        connection.execute(f"PRAGMA {pragma}")


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    """Turns the faults of the disk under `path` into messages."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise Unavailable(DISK_FULL) from error
        raise
    except exc.DBAPIError as error:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL:
            raise Unavailable(DISK_FULL) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Unavailable(f"{path} is damaged. Bring back a backup with `memexqa restore FILE`.") from error
        if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
            raise Unavailable(f"Cannot use {path} ({error.orig}). Is its disk full or read-only?") from error
        if code == sqlite3.SQLITE_BUSY:
            raise Unavailable(f"Another program has kept {path} locked for over a minute.") from error
        raise


def chunks(values: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def rows_in(connection: Connection, query: Select, column: ColumnElement[T], values: Iterable[T]) -> list[Row]:
    """The rows of `query` whose `column` is among any number of `values`."""
    return [row for chunk in chunks(values) for row in connection.execute(query.where(column.in_(chunk))).all()]


def execute_many(connection: Connection, statement: Executable, rows: list[dict[str, Any]]) -> None:
    """SQLAlchemy would take an empty list for one execution without parameters."""
    if rows:
        connection.execute(statement, rows)


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
