"""What the catalog needs of a database, and the helpers that its queries share."""

import errno
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, Executable, Row, Select, Table, bindparam
from sqlalchemy.sql import ColumnElement

from memexqa.errors import Unavailable

T = TypeVar("T")

WAIT_FOR_WRITER_SECONDS = 60
WAIT_FOR_READERS_SECONDS = 10  # before `purge` gives up
WAIT_TO_BE_ALONE_SECONDS = 2
POOLED = 24  # connections kept open, one for each of the server's threads: a new one costs as much as a search
CHUNK = 5000  # values in one IN list, well below every database's limit on parameters
DISK_FULL = "The disk that holds the library is full. Nothing is lost: free some space and run the command again."
IN_USE = "The library is in use. Stop `memexqa serve` and `memexqa add`, then try again."


class Database(ABC):
    """Any number of readers, and one writer at a time: so the change log is numbered in the order of commits."""

    longest_path_bytes: float = float("inf")  # of a folder that can be scanned

    def __init__(self, engine: Engine, name: str) -> None:
        self.engine = engine
        self.name = name  # for messages, so without a password
        self.on_begin: Callable[[], None] = lambda: None  # once a transaction has its lock; raises to refuse it

    def reading(self) -> AbstractContextManager[Connection]:
        """A consistent view, which no writer blocks."""
        return self._transaction(self._begin_reading)

    def writing(self) -> AbstractContextManager[Connection]:
        """Takes the write lock at the start, waiting for it if need be."""
        return self._transaction(self._begin_writing)

    def close(self) -> None:
        self.engine.dispose()

    @abstractmethod
    def erasing(self, hasty: bool = False) -> AbstractContextManager[Connection]:
        """As `writing`, where a later `purge` must reach what is replaced.

        If `hasty`, it fails rather than wait for the lock, and does not wait for the disk.
        """

    @abstractmethod
    def purge(self, tables: Sequence[Table], erased: bool = False) -> bool:
        """Takes what was deleted from `tables` out of the database's files. False if a reader still needs it.

        `erased` promises that it was all deleted by `erasing`, which may save work.
        """

    @abstractmethod
    def migrating(self) -> AbstractContextManager[Connection]:
        """As `writing`, for changing the schema."""

    @abstractmethod
    def alone(self) -> AbstractContextManager[Connection]:
        """As `writing`, but refused while any other program has the library open."""

    @contextmanager
    def loading(self, connection: Connection, tables: Sequence[Table]) -> Iterator[None]:
        """Around the calls of `load` that fill a new catalog."""
        yield

    @abstractmethod
    def load(self, connection: Connection, table: Table, batches: Iterable[Sequence[Row]]) -> None:
        """Adds whole rows, as quickly as can be."""

    @abstractmethod
    def _begin_reading(self, connection: Connection) -> None: ...

    @abstractmethod
    def _begin_writing(self, connection: Connection) -> None: ...

    @abstractmethod
    def _errors(self) -> AbstractContextManager[None]:
        """Turns the database's faults into messages."""

    @contextmanager
    def _transaction(self, begin: Callable[[Connection], None]) -> Iterator[Connection]:
        with self._errors(), self.engine.begin() as connection:
            begin(connection)
            self.on_begin()
            yield connection


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    """Turns a full disk under `path` into a message."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise Unavailable(DISK_FULL) from error
        raise


def sync_folder(folder: Path) -> None:
    """A new name survives a power cut only once its folder is written out. Windows does not open folders."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def chunks(values: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def rows_in(connection: Connection, query: Select, column: ColumnElement[T], values: Iterable[T]) -> list[Row]:
    """The rows of `query` whose `column` is among any number of `values`."""
    among = _among(query, column)
    return [row for chunk in chunks(values) for row in connection.execute(among, {"among": chunk}).all()]


@lru_cache(maxsize=256)
def _among(query: Select, column: ColumnElement[T]) -> Select:
    """For a query that is itself built once, building this would take longer than running it."""
    return query.where(column.in_(bindparam("among", expanding=True)))


def execute_many(connection: Connection, statement: Executable, rows: list[dict[str, Any]]) -> None:
    """SQLAlchemy would take an empty list for one execution without parameters."""
    if rows:
        connection.execute(statement, rows)


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
