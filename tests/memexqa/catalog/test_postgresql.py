"""What only a server can do wrong."""

import sys
import traceback
import zipfile

import pytest

from memexqa import Library
from memexqa.catalog.address import ADDRESS
from memexqa.errors import BadInput, MemexQAError, PasswordNeeded, Unavailable
from tests.makers import photo
from tests.memexqa.indexing.scenes import found, plain
from tests.postgresql import name_in

pytestmark = pytest.mark.sqlite  # each makes its own database


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def library(stand_in, tmp_path, url):
    Library.move_catalog(url, tmp_path / "library")
    with Library(tmp_path / "library") as opened:
        yield opened


def refusal(url, folder, kind=MemexQAError):
    with pytest.raises(kind) as caught:
        Library.move_catalog(url, folder)
    assert "\n" not in str(caught.value)
    assert "s3cr3t" not in "".join(traceback.format_exception(caught.value))
    assert not (folder / ADDRESS).exists()
    return str(caught.value)


@pytest.mark.parametrize(
    "wrong",
    [
        "",
        "mysql://me:s3cr3t@{place}",
        "postgresql://me:a@s3cr3t@{place}",
        "postgresql://me:a/s3cr3t@{place}",
        "postgresql://me:s3cr3t%zz@{place}",
        "postgresql://me:s3cr3t%ff@{place}",
        "postgresql://me:s3cr3t@{place}&nonsense=1",
        "postgresql://me:s3cr3t@{place}\n",
        "postgresql://me:s3cr3t@{place}\udc80",
        "postgresql://:s3cr3t{place}",
    ],
)
def test_a_wrong_url_is_refused_without_being_quoted(tmp_path, wrong):
    url = wrong.format(place=f"/photos?host={tmp_path}")
    assert "not a PostgreSQL URL" in refusal(url, tmp_path / "library", BadInput)


def test_what_the_server_refuses_is_said_in_one_line(postgres, url, tmp_path, monkeypatch):
    monkeypatch.delenv("PGPASSWORD", raising=False)
    folder = tmp_path / "library"
    postgres.run("CREATE DATABASE not_theirs")
    postgres.run("REVOKE CREATE ON SCHEMA public FROM PUBLIC", postgres.url("not_theirs"))
    latin = postgres.new_database("ENCODING LATIN1 TEMPLATE template0")

    assert "names no database" in refusal(postgres.url(""), folder)
    assert 'database "nothing" does not exist' in refusal(postgres.url("nothing"), folder)
    assert "password authentication failed" in refusal(url.replace("s3cr3t", "s3cr3t2"), folder)
    assert "wants a password" in refusal(f"postgresql://owner@{url.partition('@')[2]}", folder, PasswordNeeded)
    assert "permission denied" in refusal(postgres.url("not_theirs"), folder)
    assert "encoding UTF8" in refusal(latin, folder)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "pip install" in refusal(url, folder)


def test_a_library_says_that_its_server_is_down_and_carries_on_when_it_is_back(library, postgres, command):
    library.access.new_token("phone")
    postgres.stop()
    try:
        done = command("status", check=False)
        with pytest.raises(Unavailable, match="Cannot connect"):
            library.status()
    finally:
        postgres.start()

    assert (done.returncode, done.stderr.count("\n"), "s3cr3t" in done.stderr) == (1, 1, False)
    assert [device.name for device in library.access.devices()] == ["phone"]


def test_a_connection_that_breaks_in_a_transaction_is_a_message(library, postgres, url):
    with pytest.raises(Unavailable, match="Cannot use"), library._core.database.writing() as connection:
        postgres.run(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name_in(url)}'")
        connection.exec_driver_sql("SELECT 1")
    assert library.status().items == 0


def test_the_password_is_in_one_file_and_in_no_backup(library, tmp_path):
    library.backup(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        assert not any(b"s3cr3t" in archive.read(name) for name in archive.namelist())
    assert [path.name for path in library.path.rglob("*") if b"s3cr3t" in path.read_bytes()] == [ADDRESS]
    assert "s3cr3t" not in repr((library.status(), library.database, library._core.database.engine))


def test_the_servers_own_settings_change_nothing(stand_in, postgres, photos, tmp_path):
    url = postgres.new_database("LOCALE_PROVIDER icu ICU_LOCALE 'en' TEMPLATE template0")
    for setting in ("default_transaction_isolation = serializable", "statement_timeout = 1", "DateStyle = German"):
        postgres.run(f"ALTER ROLE owner IN DATABASE {name_in(url)} SET {setting}")
    photo(photos / "a.jpg", taken="2020-03-04T10:00:00", people=["adam", "Zoë"])
    Library.move_catalog(url, tmp_path / "library")

    with Library(tmp_path / "library") as library:
        library.add(photos)
        assert [person.name for person in library.people.list()] == ["Zoë", "adam"]
        assert found(library, "March 2020") == ["a.jpg"]


def test_clearing_the_log_takes_it_out_of_the_tables_files(library, postgres, url):
    def traces():
        postgres.run("CHECKPOINT")
        ((number,),) = postgres.run(f"SELECT oid FROM pg_database WHERE datname = '{name_in(url)}'")
        return any(b"my secret" in path.read_bytes() for path in postgres.folder.glob(f"data/base/{number}/*"))

    library.search_log.record("my secret", 0)
    assert traces()
    library.search_log.clear()
    assert not traces()


def test_a_database_that_is_put_back_in_time_is_not_searched_with_the_later_index(library, postgres, url, photos):
    photo(photos / "red.jpg", picture=plain("red"))
    library.add(photos)
    library.close()
    earlier = postgres.new_database(f"TEMPLATE {name_in(url)}")
    photo(photos / "blue.jpg", picture=plain("blue"), taken="2021-01-02T10:00:00")
    library.add(photos)
    cursor = library.changes().cursor
    library.close()
    postgres.run(f"DROP DATABASE {name_in(url)} WITH (FORCE)")
    postgres.run(f"ALTER DATABASE {name_in(earlier)} RENAME TO {name_in(url)}")

    with Library(library.path) as reopened:
        reopened.correct(reopened.item_at(photos / "red.jpg").id, description="given the same number")
        assert (found(reopened, "blue"), found(reopened, "number")) == ([], ["red.jpg"])
        with pytest.raises(BadInput, match="before a restore"):
            reopened.changes(cursor)


def test_a_library_follows_its_catalog_to_a_new_address(library, postgres, url):
    library.access.new_token("phone")
    library.close()
    postgres.run(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name_in(url)}'")
    postgres.run(f"ALTER DATABASE {name_in(url)} RENAME TO renamed")

    assert Library.move_catalog(postgres.url("renamed"), library.path) is None

    with Library(library.path) as reopened:
        assert [device.name for device in reopened.access.devices()] == ["phone"]


def test_a_lost_database_or_address_says_how_to_mend_it(library, postgres, url, tmp_path):
    library.access.new_token("phone")
    library.backup(tmp_path / "backup.zip")
    library.close()
    postgres.run(f"DROP DATABASE {name_in(url)} WITH (FORCE)")
    postgres.run(f"CREATE DATABASE {name_in(url)} OWNER owner")

    with pytest.raises(Unavailable, match="memexqa restore"):
        Library(library.path)
    Library.restore(tmp_path / "backup.zip", library.path)
    (library.path / ADDRESS).write_text("{")
    with pytest.raises(Unavailable, match="--adopt"):
        Library(library.path)
    (library.path / ADDRESS).unlink()
    Library.move_catalog(url, library.path, adopt=True)

    with Library(library.path) as mended:
        assert [device.name for device in mended.access.devices()] == ["phone"]
