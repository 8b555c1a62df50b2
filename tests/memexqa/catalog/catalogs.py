"""Catalogs that have a row in every table, and a way to compare them across databases."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import MetaData, select

from memexqa.catalog.opening import KEY, open_database
from memexqa.catalog.sqlite import SQLite

FORMATS = Path(__file__).with_name("formats")


def load(version, folder):
    dump = FORMATS / f"{version}.sql"
    assert dump.exists(), "Each format needs a library of its own. See formats/make.py."
    folder.mkdir()
    with closing(sqlite3.connect(folder / "catalog.sqlite")) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; {dump.read_text('utf-8')}")
    return folder


def rows(path):
    """By table, of a library's folder or an SQLite file."""
    with closing(open_database(path) if path.is_dir() else SQLite(path)) as database, database.reading() as connection:
        (held := MetaData()).reflect(connection)
        found = {name: set(map(tuple, connection.execute(select(table)))) for name, table in held.tables.items()}
    return found | {"settings": {row for row in found["settings"] if row[0] != KEY}}
