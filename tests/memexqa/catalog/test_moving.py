import shutil
import stat
from contextlib import closing

import pytest
from sqlalchemy import delete, inspect

from memexqa import Library
from memexqa.catalog import copying
from memexqa.catalog.address import ADDRESS
from memexqa.catalog.changes import latest_change, log_changes
from memexqa.catalog.formats import known_formats
from memexqa.catalog.identity import new_items
from memexqa.catalog.postgresql.database import PostgreSQL
from memexqa.catalog.schema import items
from memexqa.catalog.store import Store
from memexqa.errors import BadInput, Unavailable
from tests.makers import photo
from tests.memexqa.catalog.catalogs import load, rows
from tests.memexqa.indexing.scenes import found, plain, python

pytestmark = pytest.mark.sqlite  # which is where they start

_MOVE_AND_DIE = """
import os, sys
from memexqa import Library
from memexqa.catalog import moving
folder, url, step = sys.argv[1:]
def die(*_): os.kill(os.getpid(), 9)
if step == "copying":
    Library.move_catalog(url, folder, progress=lambda copied, total: copied > total / 2 and die())
setattr(moving, step, die)
Library.move_catalog(url, folder)
"""


@pytest.fixture
def folder(stand_in, tmp_path):
    """A library on SQLite with rows in every table."""
    Library(path := load(known_formats()[-1], tmp_path / "library")).close()
    return path


@pytest.fixture
def url(postgres):
    return postgres.new_database()


def shape(folder):
    with closing(Store(folder).database) as database, database.reading() as connection:
        tables = inspect(connection)
        return {
            name: (
                [
                    (column["name"], column["nullable"], column["type"].python_type)
                    for column in tables.get_columns(name)
                ],
                tables.get_pk_constraint(name)["constrained_columns"],
                {(index["name"], *index["column_names"]) for index in tables.get_indexes(name) if not index["unique"]},
                {(unique["name"], *unique["column_names"]) for unique in tables.get_unique_constraints(name)},
                {
                    (key["name"], key["referred_table"], *key["options"].values())
                    for key in tables.get_foreign_keys(name)
                },
            )
            for name in tables.get_table_names()
        }


def test_a_catalog_goes_to_a_server_to_another_and_back_row_for_row(folder, postgres, monkeypatch):
    monkeypatch.setattr(copying, "ROWS_AT_ONCE", 2)
    before, schema, told = rows(folder), shape(folder), []

    for url in (postgres.new_database(), postgres.new_database(), "sqlite"):
        with Library(folder) as library:
            former = library.database
        left = Library.move_catalog(url, folder, progress=lambda *counts: told.append(counts))

        assert (rows(folder), shape(folder)) == (before, schema)
        assert (folder / "catalog.sqlite").exists() == (url == "sqlite") != (folder / ADDRESS).exists()
        assert left == former if former.startswith("postgresql") else rows(folder / left) == before
        assert told[-1][0] == told[-1][1] > 50


def test_no_id_is_given_twice_after_a_move(folder, url):
    for target in (url, "sqlite"):
        with closing(Store(folder).database) as database, database.writing() as connection:
            given, logged = new_items(connection, 1)[0], latest_change(connection)
            connection.execute(delete(items).where(items.c.id == given))
        Library.move_catalog(target, folder)
        with closing(Store(folder).database) as database, database.writing() as connection:
            log_changes(connection, [new := new_items(connection, 1)[0]])
            assert (new, latest_change(connection)) == (given + 1, logged + 1)


def test_the_commands_carry_on_after_a_move_with_the_same_index_and_cursors(library, photos, url, command):
    photo(photos / "red.jpg", picture=plain("red"), at=(38.72, -9.14))
    library.add(photos)
    cursor, segments = library.changes().cursor, list(library.path.glob("index/*"))
    library.close()

    moved = command("database", url)

    assert "Items in the library: 1." in moved.stderr
    assert list(library.path.glob("index/*")) == segments != []
    assert stat.S_IMODE((library.path / ADDRESS).stat().st_mode) == 0o600
    photo(photos / "blue.jpg", picture=plain("blue"), taken="2021-01-02T10:00:00")
    command("add", photos)
    shown = command("database").stdout
    assert shown.startswith("postgresql://owner@")
    assert "s3cr3t" not in shown + moved.stderr
    with Library(library.path) as opened:
        assert [found(opened, query) for query in ("red in Lisbon", "blue")] == [["red.jpg"], ["blue.jpg"]]
        assert [change.item.path for change in opened.changes(cursor).changes] == [str(photos / "blue.jpg")]


def test_a_new_library_starts_on_a_server_and_leaves_no_file(stand_in, tmp_path, url):
    assert Library.move_catalog(url, tmp_path / "new") is None
    assert list((tmp_path / "new").glob("*.sqlite")) == []


@pytest.mark.parametrize("step", ["copying", "write_address", "_set_aside"])
def test_a_move_that_is_killed_loses_nothing_and_can_be_run_again(folder, url, step):
    assert python(_MOVE_AND_DIE, folder, url, step).returncode == -9
    with Library(folder) as library:
        library.set_home("Oslo")
        assert library.database.startswith("postgresql") == (step == "_set_aside")
    before = rows(folder)

    Library.move_catalog(url, folder)
    assert (rows(folder), (folder / ADDRESS).exists()) == (before, True)
    Library.move_catalog("sqlite", folder)
    assert rows(folder) == before


def test_a_library_in_use_is_not_moved_and_nothing_is_written_to_a_catalog_left_behind(folder, url):
    for target in (url, "sqlite"):
        with Library(folder) as library, pytest.raises(Unavailable, match="in use"):
            Library.move_catalog(target, folder)
        Library.move_catalog(target, folder)
        with pytest.raises(Unavailable, match="just moved"):
            library.access.new_token("late")
        library.close()


def test_a_copy_that_lacks_rows_is_not_used(folder, url, postgres, monkeypatch):
    load_rows = PostgreSQL.load

    def lossy(self, connection, table, batches):
        load_rows(self, connection, table, [] if table.name == "homes" else batches)

    monkeypatch.setattr(PostgreSQL, "load", lossy)
    with pytest.raises(Unavailable, match="homes has 0 rows of 1"):
        Library.move_catalog(url, folder)
    assert not (folder / ADDRESS).exists()
    assert postgres.run("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", url) == []


def test_a_database_that_holds_anything_is_left_alone(folder, url, postgres, tmp_path):
    postgres.run("CREATE TABLE settings (theirs int)", other := postgres.new_database())
    Library.move_catalog(url, folder)
    before = rows(folder)

    with pytest.raises(BadInput, match="is not empty"):
        Library.move_catalog(other, folder)
    with pytest.raises(BadInput, match="no catalog to adopt"):
        Library.move_catalog(other, folder, adopt=True)
    with pytest.raises(BadInput, match="holds a library already"):
        Library.move_catalog(url, tmp_path / "second")

    assert rows(folder) == before


def test_a_folder_may_move_but_its_copy_must_get_a_catalog_of_its_own(folder, url, tmp_path):
    Library.move_catalog(url, folder)
    Library(moved := folder.rename(tmp_path / "moved")).close()
    copy = shutil.copytree(moved, tmp_path / "copy")

    for use in (lambda: Library(copy), lambda: Library.move_catalog(url, copy)):
        with pytest.raises(Unavailable, match="is a copy of"):
            use()
    Library.move_catalog("sqlite", copy)

    with Library(copy) as own, Library(moved) as first:
        assert own.status().items == first.status().items > 0
        assert own.database != first.database


def test_the_same_path_on_another_computer_is_refused_while_the_first_is_open(folder, url, tmp_path):
    Library.move_catalog(url, folder)
    with Library(folder):
        shutil.copytree(folder.rename(tmp_path / "elsewhere"), folder)
        with pytest.raises(Unavailable, match="another computer"):
            Library(folder)


def test_another_folder_can_adopt_a_catalog_which_shuts_the_first_out(folder, url, photos, tmp_path):
    Library.move_catalog(url, folder)
    photo(photos / "own.jpg", picture=plain("red"))
    with Library(tmp_path / "new") as library:
        library.add(photos)

    left = Library.move_catalog(url, tmp_path / "new", adopt=True)

    with Library(tmp_path / "new") as library:
        assert found(library, "red") == ["red.jpg"]
    assert len(rows(tmp_path / left)["listings"]) == 1
    with pytest.raises(Unavailable, match="another library folder"):
        Library(folder)
