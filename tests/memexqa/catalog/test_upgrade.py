import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select

from memexqa import Library
from memexqa.catalog.database import Database
from memexqa.catalog.schema.whole import metadata
from memexqa.catalog.upgrade import MIGRATIONS, known_formats, upgrade
from memexqa.errors import Unavailable
from tests.memexqa.indexing.scenes import found

FORMATS = Path(__file__).with_name("formats")
NEWEST = known_formats()[-1]


def load(version, folder):
    dump = FORMATS / f"{version}.sql"
    assert dump.exists(), "Each format needs a library of its own. See formats/make.py."
    folder.mkdir()
    with closing(sqlite3.connect(folder / "catalog.sqlite")) as connection:
        connection.executescript(f"PRAGMA journal_mode = WAL; {dump.read_text('utf-8')}")
    return folder / "catalog.sqlite"


def rows(catalog):
    with closing(sqlite3.connect(catalog)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: set(connection.execute(f"SELECT * FROM {name}")) for (name,) in tables}


def with_migration(tmp_path, body):
    """The real migrations, and one more."""
    migrations = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    (migrations / "versions" / "9000_next.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9000', {NEWEST!r}\ndef upgrade():\n    {body}\n"
    )
    return migrations


def test_the_migrations_make_the_schema(library):
    with library._core.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": True})
        assert compare_metadata(context, metadata) == []
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1
        counted = connection.exec_driver_sql("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")
        assert set(counted.scalars()) == {n for n, t in metadata.tables.items() if t.kwargs.get("sqlite_autoincrement")}


@pytest.mark.parametrize("version", known_formats())
def test_a_library_of_each_format_opens_whole(stand_in, tmp_path, version):
    before = rows(catalog := load(version, tmp_path / "library"))
    assert [table for table in before if not before[table]] == []
    exported = (FORMATS / f"{version}.jsonl").read_text("utf-8")
    home = re.search('"([^"]+)/uploads"', exported)[1]  # the uploads move with the library
    expected = [json.loads(line) for line in exported.replace(home, str(catalog.parent)).splitlines()]

    with Library(catalog.parent) as library:
        records = json.loads(json.dumps(list(library.export()), default=str))
        for old in expected:  # a later format may say more, and never less
            assert any(old.items() <= new.items() for new in records), old
        with library._core.database.reading() as connection:
            for name in before.keys() & metadata.tables.keys():
                assert len(connection.execute(select(metadata.tables[name])).all()) >= len(before[name])

        library.add()  # its folder is missing, like a drive that is unplugged
        assert (library.status().items, len(library.hidden())) == (4 if version == "0001" else 5, 1)
        for query in ("red", "mine", "Maya in Porto in 2019", "album:Portugal", "été", "Biscuit"):
            assert found(library, query) == ["red.jpg"], query
        assert [device.name for device in library.access.devices()] == ["phone"]


def test_a_migration_backs_up_first_and_keeps_the_rows_that_refer_to_a_rebuilt_table(tmp_path):
    before = rows(catalog := load(NEWEST, tmp_path / "library"))
    body = "for name in ('lessons', 'listings'):\n        with op.batch_alter_table(name, recreate='always'): pass"

    with closing(Database(catalog)) as database:
        upgrade(database, with_migration(tmp_path, body))

    assert rows(catalog.with_name("before-format-9000.sqlite")) == before
    assert rows(catalog) == before | {"alembic_version": {("9000",)}}


@pytest.mark.parametrize("body", ["op.drop_table('homes'); 1 / 0", "op.execute('DELETE FROM items')"])
def test_a_migration_that_fails_changes_nothing(tmp_path, body):
    before = rows(catalog := load(NEWEST, tmp_path / "library"))

    with closing(Database(catalog)) as database, pytest.raises((ZeroDivisionError, Unavailable)):
        upgrade(database, with_migration(tmp_path, body))

    assert rows(catalog) == before


def test_a_library_or_backup_from_a_newer_release_is_refused_untouched(library, tmp_path, command):
    with closing(Database(catalog := library.path / "catalog.sqlite")) as database:
        upgrade(database, with_migration(tmp_path, "pass"))
    library.backup(tmp_path / "newer.zip")
    library.close()
    before = catalog.read_bytes()

    done = command("add", tmp_path, check=False)
    with pytest.raises(Unavailable, match="newer release"):
        Library.restore(tmp_path / "newer.zip", library.path)

    assert (done.returncode, "newer release" in done.stderr) == (1, True)
    assert catalog.read_bytes() == before
