import json
import re
import shutil
import zipfile
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from memexqa import Library
from memexqa.catalog import postgresql
from memexqa.catalog.address import Address, write_address
from memexqa.catalog.formats import MIGRATIONS, known_formats
from memexqa.catalog.moving import replace_catalog
from memexqa.catalog.opening import open_database
from memexqa.catalog.schema.whole import metadata
from memexqa.catalog.sqlite import SQLite
from memexqa.catalog.upgrade import upgrade
from memexqa.errors import Unavailable
from tests.memexqa.catalog.catalogs import FORMATS, load, rows
from tests.memexqa.indexing.scenes import found

pytestmark = pytest.mark.both_databases

NEWEST = known_formats()[-1]


@pytest.fixture
def in_format(request, database_kind, tmp_path):
    """Makes a library as the release with that format left it."""

    def make(version):
        folder = load(version, tmp_path / "library")
        if database_kind == "postgresql":
            address = Address(request.getfixturevalue("postgres").new_database(), "key")
            with (
                closing(SQLite(folder / "catalog.sqlite")) as file,
                closing(postgresql.connect(address, folder)) as server,
                file.reading() as source,
                server.writing() as into,
            ):
                replace_catalog(source, server, into, address.key)
            write_address(folder, address)
            (folder / "catalog.sqlite").unlink()
        return folder

    return make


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


@pytest.mark.sqlite
def test_sqlite_checks_references_and_gives_no_id_twice(library):
    with library._core.database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1
        counted = connection.exec_driver_sql("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")
        assert set(counted.scalars()) == {n for n, t in metadata.tables.items() if t.kwargs.get("sqlite_autoincrement")}


@pytest.mark.parametrize("version", known_formats())
def test_a_library_of_each_format_opens_whole(stand_in, in_format, version):
    before = rows(folder := in_format(version))
    assert [table for table in before if not before[table]] == []
    exported = (FORMATS / f"{version}.jsonl").read_text("utf-8")
    home = re.search('"([^"]+)/uploads"', exported)[1]  # the uploads move with the library
    expected = [json.loads(line) for line in exported.replace(home, str(folder)).splitlines()]

    with Library(folder) as library:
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


def test_a_migration_backs_up_first_and_keeps_the_rows_that_refer_to_an_altered_table(in_format, tmp_path):
    before = rows(folder := in_format(NEWEST))
    altered = "with op.batch_alter_table(name) as table: table.alter_column(column, nullable=True)"
    body = f"for name, column in (('lessons', 'name'), ('listings', 'kind')):\n        {altered}"

    with closing(open_database(folder)) as database:
        upgrade(database, folder, with_migration(tmp_path, body))

    assert rows(folder / "before-format-9000.sqlite") == before
    assert rows(folder) == before | {"alembic_version": {("9000",)}}


@pytest.mark.parametrize("body", ["op.drop_table('homes'); 1 / 0", "op.execute('DELETE FROM items')"])
def test_a_migration_that_fails_changes_nothing(in_format, tmp_path, body):
    before = rows(folder := in_format(NEWEST))

    with closing(open_database(folder)) as database, pytest.raises((ZeroDivisionError, Unavailable, IntegrityError)):
        upgrade(database, folder, with_migration(tmp_path, body))

    assert rows(folder) == before


def test_a_library_or_backup_from_a_newer_release_is_refused_untouched(library, tmp_path, command):
    migrations = with_migration(tmp_path, "pass")
    with closing(SQLite(load(NEWEST, tmp_path / "newer") / "catalog.sqlite")) as newer:
        upgrade(newer, tmp_path / "newer", migrations)
    with zipfile.ZipFile(tmp_path / "newer.zip", "w") as archive:
        archive.write(newer.path, "catalog.sqlite")
    upgrade(library._core.database, library.path, migrations)
    library.close()
    before = rows(library.path)

    done = command("add", tmp_path, check=False)
    with pytest.raises(Unavailable, match="newer release"):
        Library.restore(tmp_path / "newer.zip", library.path)

    assert (done.returncode, "newer release" in done.stderr) == (1, True)
    assert rows(library.path) == before
