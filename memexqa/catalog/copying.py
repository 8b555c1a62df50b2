"""Copies a whole catalog from one database to another, in whichever format it has."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, MetaData, Row, Table, func, select

from memexqa.catalog.counters import read_counter, set_counter
from memexqa.catalog.database import Database
from memexqa.catalog.formats import FORMAT_TABLE, migrate, stored_format
from memexqa.catalog.sqlite import SQLite
from memexqa.errors import Unavailable

Progress = Callable[[int, int], None]  # told how many rows are copied, and of how many

ROWS_AT_ONCE = 1000


def copy_catalog(source: Connection, target: Database, into: Connection, progress: Progress = lambda *_: None) -> None:
    """Inside the transaction `into`, of a `target` that has no tables. `source` must hold still."""
    migrate(into, str(stored_format(source)))
    made, held = MetaData(), MetaData()
    made.reflect(into, only=lambda name, _: name != FORMAT_TABLE)
    held.reflect(source, only=list(made.tables))
    counts = {name: _count(source, held.tables[name]) for name in made.tables}
    copied = 0

    def batches(table: Table) -> Generator[Sequence[Row], None, None]:
        nonlocal copied
        query = select(*held.tables[table.name].c[tuple(table.c.keys())])
        with source.execute(query.execution_options(yield_per=ROWS_AT_ONCE)) as rows:
            for batch in rows.partitions():
                yield batch
                progress(copied := copied + len(batch), sum(counts.values()))

    with target.loading(into, tables := made.sorted_tables):
        for table in tables:
            with closing(rows := batches(table)):
                target.load(into, table, rows)
    for table in tables:
        if (count := _count(into, table)) != counts[table.name]:
            raise Unavailable(
                f"The copy of {table.name} has {count:,} rows of {counts[table.name]:,}. The library is untouched."
            )
        if table.autoincrement_column is not None and (last := read_counter(source, held.tables[table.name])):
            set_counter(into, table, last)


def copy_to_file(source: Connection, destination: Path, progress: Progress = lambda *_: None) -> None:
    with closing(SQLite(destination)) as target, target.filling() as into:
        copy_catalog(source, target, into, progress)


def snapshot(database: Database, destination: Path) -> None:
    """A consistent copy in a new SQLite file, even while others write."""
    if isinstance(database, SQLite):
        database.copy_to(destination)
    else:
        with database.reading() as source:
            copy_to_file(source, destination)


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()
