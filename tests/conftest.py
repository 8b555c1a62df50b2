import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from memexqa import Library
from memexqa.catalog import opening, store
from memexqa.indexing import hashing, indexer
from tests import album, postgresql
from tests.stand_in import Colours

ROOT = Path(__file__).parents[1]
DATABASES = ("sqlite", "postgresql")


def pytest_addoption(parser):
    parser.addoption("--database", choices=DATABASES, help="Keep every library's catalog on this database.")


def pytest_configure(config):
    os.environ["MEMEXQA_DEVICE"] = "cpu"  # so that a machine with a GPU gives the same results
    config.addinivalue_line("markers", "both_databases: runs once on SQLite and once on PostgreSQL")
    config.addinivalue_line(
        "markers", "sqlite: needs its library to start on SQLite, so --database postgresql skips it"
    )


def pytest_generate_tests(metafunc):
    marked = metafunc.definition.get_closest_marker
    if marked("both_databases") and not marked("sqlite") and not metafunc.config.getoption("database"):
        metafunc.parametrize("database_kind", DATABASES, indirect=True)


def pytest_terminal_summary(terminalreporter):
    if not postgresql.programs():
        terminalreporter.write_line(postgresql.MISSING, yellow=True)


@pytest.fixture(scope="session")
def postgres():
    if not postgresql.programs():
        pytest.skip(postgresql.MISSING)
    with closing(postgresql.Server()) as server:
        yield server


def _keep_catalogs_on(server, patch):
    """Holds for the libraries that this process opens first. Other processes find the database in the folder."""
    patch.setattr(store, "open_database", lambda folder: server.provide(folder) or opening.open_database(folder))


@pytest.fixture(scope="session", autouse=True)
def _database_of_shared_libraries(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("database") == "postgresql":
            _keep_catalogs_on(request.getfixturevalue("postgres"), patch)
        yield


@pytest.fixture(autouse=True)
def database_kind(request, tmp_path):
    kind = getattr(request, "param", request.config.getoption("database"))
    if kind != "postgresql":
        yield "sqlite"
        return
    if request.node.get_closest_marker("sqlite"):
        pytest.skip("its library must start on SQLite")
    with pytest.MonkeyPatch.context() as patch:
        _keep_catalogs_on(server := request.getfixturevalue("postgres"), patch)
        yield kind
    server.drop_under(tmp_path)


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    """No test can reach the user's own library."""
    monkeypatch.setenv("MEMEXQA_LIBRARY", str(tmp_path / "library"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def stand_in(monkeypatch):
    """Makes tests.stand_in the default model, here and in child processes."""
    monkeypatch.setenv("MEMEXQA_MODEL", "tests.stand_in:Colours")
    monkeypatch.setenv("MEMEXQA_FACE_MODEL", "tests.face_stand_in:Patches")
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setattr(hashing, "QUIET_NS", 0)
    monkeypatch.setattr(indexer, "LEAST_REST_SECONDS", 0)  # items are listed as they are read, whatever the clock says


@pytest.fixture
def library(stand_in, tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def photos(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    return folder


@pytest.fixture
def command(database_kind, tmp_path):
    """Runs the installed `memexqa` on the test's library."""
    if database_kind == "postgresql":
        store.Store(tmp_path / "library").database.close()

    def run(*arguments, stdin="", check=True):
        done = subprocess.run(
            [Path(sys.executable).with_name("memexqa"), *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == 0 or not check, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def family(tmp_path_factory):
    """The library of tests.album. Tests must not change it."""
    folder = tmp_path_factory.mktemp("family")
    album.fill(folder / "photos")
    with Library(folder / "library", model=Colours()) as opened:
        opened.add(folder / "photos")
        yield opened
