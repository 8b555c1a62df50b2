"""What the tests of a living library share."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from memexqa import Library
from tests.makers import photo
from tests.stand_in import COLOURS

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, signals or permissions")

# Kills itself, as kill -9 would, just before its nth SQL statement. Small batches make for many transactions.
_ADD_AND_DIE = """
import itertools, os, sys
from sqlalchemy import Engine, event
from memexqa import Library
from memexqa.indexing import assembly, hashing, indexer, scanning
hashing.QUIET_NS, indexer.HASHED_AT_ONCE, assembly.ASSEMBLED_AT_ONCE, scanning.FILES_PER_TRANSACTION = 0, 3, 2, 4
count = itertools.count(1)
event.listen(Engine, "after_cursor_execute", lambda *_: next(count) == int(sys.argv[3]) and os.kill(os.getpid(), 9))
Library(sys.argv[1]).add(sys.argv[2])
"""


def add_and_die(library_path, folder, statement):
    """Whether it was killed before it was done."""
    done = python(_ADD_AND_DIE, library_path, folder, statement)
    assert done.returncode in (0, -9), done.stderr
    return done.returncode == -9


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def start(*arguments):
    command = [Path(sys.executable).with_name("memexqa"), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def shots(folder, count, name="{}.jpg"):
    """Photos of different days."""
    return [photo(folder / name.format(n), taken=f"{2000 + n // 12}-{n % 12 + 1:02}-05T10:00:00") for n in range(count)]


def plain(colour):
    return Image.new("RGB", (320, 240), COLOURS[colour])


def takeout_sidecar(path, **said):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"title": path.stem, "photoTakenTime": {"timestamp": "1588759200"}} | said))
    return path


def ids(library):
    """Each listed file's item."""
    return {Path(path): item.id for item in library.items() for path in item.files}


def skipped(library):
    return {Path(entry.path).name: entry.reason for entry in library.status().skipped}


def found(library, query):
    return sorted(Path(result.path).name for result in library.search(query, limit=1000).results)


def contents(library):
    """All that a library shows, apart from its random ids."""
    status, listed = library.status(), sorted(library.items(), key=lambda item: item.path)
    assert len({item.id for item in listed}) == len(listed) == status.items == library.search("kind:photo").total
    fed = {change.id: change.item for change in library.changes(limit=10_000).changes if change.item}
    assert fed == {item.id: item for item in listed}
    return [replace(item, id="") for item in listed], status.skipped, status.pending


def fresh_scan(folder):
    with Library(folder.with_name(f"fresh-{time.monotonic_ns()}")) as fresh:
        fresh.add(folder)
        return contents(fresh)


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return result


@contextmanager
def mounted(folder, size="16m"):
    """A drive of its own at `folder`. Skips the test where mounting is not allowed."""
    folder.mkdir(parents=True, exist_ok=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("cannot mount a tmpfs")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)
