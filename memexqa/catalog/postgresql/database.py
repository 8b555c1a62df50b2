"""Connections and transactions on PostgreSQL."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import psycopg
from psycopg import errors
from sqlalchemy import Connection, Executable, MetaData, Row, String, Table, create_engine, exc, inspect, text
from sqlalchemy.schema import AddConstraint, CreateIndex, DropConstraint, DropIndex

from memexqa.catalog import database
from memexqa.catalog.address import Address
from memexqa.catalog.columns import LONGEST_KEY_BYTES, shortened
from memexqa.catalog.database import IN_USE, POOLED, Database, storage_errors
from memexqa.catalog.postgresql import dialect, urls
from memexqa.errors import BadInput, PasswordNeeded, Unavailable

WRITE_LOCK = int.from_bytes(b"memexqa")  # an advisory lock, which the server frees when its holder dies
_SURELY_SHORT = LONGEST_KEY_BYTES // 4  # characters
_CONNECTING: dict[str, Any] = {"connect_timeout": 10}  # the URL may say otherwise
_SETTINGS = {
    "statement_timeout": "0",  # a view lasts as long as its answer, or a backup, takes
    "idle_in_transaction_session_timeout": "0",
    "tcp_keepalives_idle": "60",  # so that a computer that vanishes loses the write lock
    "jit": "off",  # compiling takes longer than any query here
    "random_page_cost": "1.1",
}
# At a stricter level a writer would see the catalog as it was before it waited for the lock. And plans are kept:
# one that reads a whole table because it is small would make a library's first import quadratic.
_BEGIN_WRITING = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL enable_seqscan = off"
_OTHERS = """
    SELECT application_name FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND starts_with(application_name, :library)
"""
_OLDER_READERS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend' AND xact_start < :since
"""


class PostgreSQL(Database):
    longest_path_bytes = LONGEST_KEY_BYTES  # which leaves an index's entry room for one more name

    def __init__(self, address: Address, folder: Path) -> None:
        self._parameters = urls.parameters(address.url)
        self._folder, self._library = folder, f"memexqa {address.key[:8]} "
        # A copy of the folder, here or on another computer, has another inode.
        self._session = self._library + str(folder.stat().st_ino)
        engine = create_engine(
            f"{dialect.DRIVER}://",  # so that the password is in nothing that SQLAlchemy prints
            creator=self._connect,
            pool_size=POOLED,
            pool_use_lifo=True,
            pool_pre_ping=True,
            max_overflow=-1,
            hide_parameters=True,
            use_native_hstore=False,
        )
        super().__init__(engine, urls.shown(self._parameters))

    def erasing(self, hasty: bool = False) -> AbstractContextManager[Connection]:
        def begin_hastily(connection: Connection) -> None:
            connection.exec_driver_sql(f"{_BEGIN_WRITING}; SET LOCAL synchronous_commit = off")
            if not connection.exec_driver_sql(f"SELECT pg_try_advisory_xact_lock({WRITE_LOCK})").scalar():
                raise Unavailable("Another program is writing to the library.")

        return self._transaction(begin_hastily) if hasty else self.writing()

    def purge(self, tables: Sequence[Table], erased: bool = False) -> bool:
        """Writes the tables afresh, which leaves out only the rows that no transaction can see any more."""
        with self._errors(), self.engine.connect() as connection:
            older = text(_OLDER_READERS).bindparams(since=connection.scalar(text("SELECT now()")))
            if not _comes_true(lambda: not connection.scalar(older), database.WAIT_FOR_READERS_SECONDS):
                return False
            for table in tables:
                connection.exec_driver_sql(f'VACUUM (FULL, ANALYZE) "{table.name}"')
        return True

    def migrating(self) -> AbstractContextManager[Connection]:
        return self.writing()

    @contextmanager
    def alone(self) -> Iterator[Connection]:
        self.close()
        with self.writing() as connection:
            if not _comes_true(lambda: not self._other_sessions(connection), database.WAIT_TO_BE_ALONE_SECONDS):
                raise Unavailable(IN_USE)
            yield connection

    def is_used_by_another_folder(self, connection: Connection) -> bool:
        return bool(self._other_sessions(connection) - {self._session})

    def is_empty(self, connection: Connection) -> bool:
        return not inspect(connection).get_table_names()

    def empty(self, connection: Connection, names: Iterable[str]) -> None:
        """Drops those of the tables that are there."""
        held = MetaData()
        held.reflect(connection, only=list(set(names) & set(inspect(connection).get_table_names())))
        held.drop_all(connection, checkfirst=False)

    @contextmanager
    def loading(self, connection: Connection, tables: Sequence[Table]) -> Iterator[None]:
        """Building an index, or checking a foreign key, is quicker for a whole table than row by row."""
        references = [reference for table in tables for reference in table.foreign_key_constraints]
        keys = [key for table in tables for key in table.constraints - table.foreign_key_constraints]
        indexes = [index for table in tables for index in table.indexes]
        undone: list[Executable] = [*map(DropConstraint, references + keys), *map(DropIndex, indexes)]
        for statement in undone:
            connection.execute(statement)
        yield
        connection.exec_driver_sql("SET LOCAL enable_seqscan = on")
        redone: list[Executable] = [*map(CreateIndex, indexes), *map(AddConstraint, keys + references)]
        for statement in redone:
            connection.execute(statement)
        for table in tables:
            connection.exec_driver_sql(f'ANALYZE "{table.name}"')

    def load(self, connection: Connection, table: Table, batches: Iterable[Sequence[Row]]) -> None:
        texts = [
            (at, _is_key(table, column.name)) for at, column in enumerate(table.c) if isinstance(column.type, String)
        ]
        driver: Any = connection.connection.driver_connection
        with driver.cursor() as cursor:
            types = [column.type_code for column in cursor.execute(f'SELECT * FROM "{table.name}" LIMIT 0').description]
            # Frozen rows need no vacuum before an index can answer for them alone.
            with cursor.copy(f'COPY "{table.name}" FROM STDIN (FORMAT BINARY, FREEZE)') as copy:
                copy.set_types(types)
                for batch in batches:
                    for row in map(list, batch):
                        for at, is_key in texts:
                            if (value := row[at]) and ("\0" in value or (is_key and len(value) > _SURELY_SHORT)):
                                row[at] = dialect.storable(shortened(value) if is_key else value)
                        copy.write_row(row)

    def _begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def _begin_writing(self, connection: Connection) -> None:
        connection.exec_driver_sql(f"{_BEGIN_WRITING}; SELECT pg_advisory_xact_lock({WRITE_LOCK})")

    def _other_sessions(self, connection: Connection) -> set[str]:
        connection.exec_driver_sql("SELECT pg_stat_clear_snapshot()")
        return set(connection.scalars(text(_OTHERS), {"library": self._library}))

    def _connect(self) -> psycopg.Connection:
        wanted = _CONNECTING | self._parameters
        wanted.update(application_name=self._session, client_encoding="UTF8")
        try:
            connection = psycopg.connect(autocommit=True, **wanted)
        except (psycopg.Error, UnicodeError) as error:
            # Not chained: the driver's error carries the connection's parameters.
            if isinstance(error, psycopg.Error) and error.pgconn and error.pgconn.needs_password:
                raise PasswordNeeded(
                    f"{self.name} wants a password. Put it in ~/.pgpass, or in the URL of `memexqa database`."
                ) from None
            raise Unavailable(f"Cannot connect to {self.name}: {_reason(error)}.") from None
        if (encoding := connection.info.parameter_status("server_encoding")) not in ("UTF8", "SQL_ASCII"):
            connection.close()
            raise Unavailable(f"{self.name} holds only {encoding} text. Create the database with the encoding UTF8.")
        settings = _SETTINGS | {"lock_timeout": f"{database.WAIT_FOR_WRITER_SECONDS}s"}
        connection.execute("; ".join(f"SET {name} = '{value}'" for name, value in settings.items()))
        dialect.adapt(connection)
        return connection

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            with storage_errors(self._folder):
                yield
        except (exc.DBAPIError, psycopg.Error) as error:
            match cause := error.orig if isinstance(error, exc.DBAPIError) else error:
                case errors.DiskFull():
                    raise Unavailable(f"The disk of {self.name} is full. Nothing is lost: free some space.") from error
                case errors.LockNotAvailable():
                    raise Unavailable(f"Another program has kept {self.name} locked for over a minute.") from error
                case errors.ProgramLimitExceeded():
                    raise BadInput(f"A name or path is too long for PostgreSQL: {_reason(cause)}.") from error
                case psycopg.OperationalError() | errors.InsufficientPrivilege() | errors.InvalidSchemaName():
                    raise Unavailable(f"Cannot use {self.name}: {_reason(cause)}.") from error
                case errors.ReadOnlySqlTransaction():
                    raise Unavailable(f"Cannot write to {self.name}: {_reason(cause)}.") from error
            raise


def _reason(error: BaseException) -> str:
    """The first line, less what only repeats where the server is."""
    return str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip(" .")


def _is_key(table: Table, name: str) -> bool:
    parts: list[Any] = [*table.indexes, *table.constraints]
    return any(name in part.columns for part in parts)


def _comes_true(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return met
