"""The catalog as a file in the library's folder."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Date, DateTime, Row, Table, create_engine, event, exc, insert

from memexqa.catalog import database
from memexqa.catalog.database import DISK_FULL, IN_USE, POOLED, Database, storage_errors
from memexqa.errors import Unavailable

CATALOG = "catalog.sqlite"
SUFFIXES = ("", "-wal", "-shm")  # of the files that make up one database
FILLING_CACHE_KB = 128_000  # the indexes on hashes grow at random places

# Otherwise a replaced or deleted row lingers on free pages, where a checkpoint would not reach it.
_ERASING = {"secure_delete": "ON"}
_HASTY = _ERASING | {"busy_timeout": 0, "synchronous": "NORMAL", "wal_autocheckpoint": 0}


class SQLite(Database):
    def __init__(self, path: Path) -> None:
        engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": database.WAIT_FOR_WRITER_SECONDS, "isolation_level": None},
            pool_size=POOLED,
            pool_use_lifo=True,
            max_overflow=-1,
            hide_parameters=True,  # keeps captions and questions out of tracebacks
        )
        event.listen(engine, "connect", _configure)
        super().__init__(engine, str(path))
        self.path = path

    @contextmanager
    def erasing(self, hasty: bool = False) -> Iterator[Connection]:
        with self._connected(_HASTY if hasty else _ERASING) as connection, connection.begin():
            self._begin_writing(connection)
            self.on_begin()
            yield connection

    def purge(self, tables: Sequence[Table], erased: bool = False) -> bool:
        """Deleted rows linger on free pages, unless those were zeroed, and in the write-ahead log."""
        if not erased:
            with self._connected({}) as connection:
                connection.exec_driver_sql("VACUUM")
        with self._connected({"busy_timeout": database.WAIT_FOR_READERS_SECONDS * 1000}) as connection:
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    def migrating(self) -> AbstractContextManager[Connection]:
        # SQLite alters a table by copying and dropping it, which would cascade to the rows that refer to it.
        return self._unchecked("WAL")

    @contextmanager
    def filling(self) -> Iterator[Connection]:
        """As `migrating`, for a new file that nobody uses until it is whole, and so needs no journal."""
        with self._unchecked("OFF") as connection:
            connection.exec_driver_sql(f"PRAGMA cache_size = -{FILLING_CACHE_KB}")
            yield connection
        with self._connected({}) as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    @contextmanager
    def alone(self) -> Iterator[Connection]:
        self.close()
        refuse_if_open(self.path)

        def begin(connection: Connection) -> None:
            connection.detach()  # so that the lock goes when the transaction ends
            connection.exec_driver_sql("PRAGMA locking_mode = EXCLUSIVE")
            connection.exec_driver_sql("BEGIN EXCLUSIVE")

        with self._transaction(begin) as connection:
            yield connection

    def load(self, connection: Connection, table: Table, batches: Iterable[Sequence[Row]]) -> None:
        dialect = connection.dialect
        statement = str(insert(table).compile(dialect=dialect))
        days = [(at, column.type) for at, column in enumerate(table.c) if isinstance(column.type, Date | DateTime)]
        spellings = [(at, kind.dialect_impl(dialect).bind_processor(dialect)) for at, kind in days]
        for batch in batches:
            rows = list(map(list, batch))
            for row in rows:
                for at, spell in spellings:
                    row[at] = spell and spell(row[at])
            connection.exec_driver_sql(statement, list(map(tuple, rows)))

    def copy_to(self, destination: Path) -> None:
        """A consistent copy, even while others write."""
        with _errors(destination), self.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO CAST(? AS TEXT)", (bytes(destination),))

    def _begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def _begin_writing(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def _errors(self) -> AbstractContextManager[None]:
        return _errors(self.path)

    @contextmanager
    def _unchecked(self, journal_mode: str) -> Iterator[Connection]:
        """A transaction whose foreign keys are checked only at its end."""

        def begin(connection: Connection) -> None:
            connection.exec_driver_sql(f"PRAGMA journal_mode = {journal_mode}")
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.detach()  # so that nothing else uses it in this state
            self._begin_writing(connection)

        with self._transaction(begin) as connection:
            yield connection
            if broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise Unavailable(f"That would break the table {broken[0]}, so the library is left as it was.")

    @contextmanager
    def _connected(self, pragmas: dict[str, Any]) -> Iterator[Connection]:
        """A pooled connection with other settings, which it loses before it goes back."""
        with self._errors(), self.engine.connect() as connection:

            def apply(settings: dict[str, Any]) -> None:
                for name, value in settings.items():
                    connection.exec_driver_sql(f"PRAGMA {name} = {value}")
                connection.commit()

            usual = {name: connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in pragmas}
            if usual.get("secure_delete") == 2:  # it reads as a number, but only its name sets it
                usual["secure_delete"] = "FAST"
            apply(pragmas)
            try:
                yield connection
            finally:
                apply(usual)


def refuse_if_open(catalog: Path) -> None:
    """In WAL mode every connection holds a shared lock for as long as it is open."""
    existing, patience = f"{catalog.as_uri()}?mode=rw", database.WAIT_TO_BE_ALONE_SECONDS
    try:
        with closing(sqlite3.connect(existing, uri=True, timeout=patience)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.DatabaseError as error:  # one that is missing or damaged is not in use
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise Unavailable(IN_USE) from error


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = FAST"):
        connection.execute(f"PRAGMA {pragma}")


@contextmanager
def _errors(path: Path) -> Iterator[None]:
    try:
        with storage_errors(path):
            yield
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
