import os
import subprocess
import sys
from pathlib import Path

import pytest

from memexqa import Library
from memexqa.indexing import hashing, indexer
from tests import album
from tests.stand_in import Colours

ROOT = Path(__file__).parents[1]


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
def command():
    """Runs the installed `memexqa` on the test's library."""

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
