"""Adding a folder again when nothing in it has changed, beside a bare walk that stats each file."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.indexing import cheap_model
from benchmarks.indexing.photos import album_paths, write_small
from benchmarks.indexing.runs import settle
from benchmarks.measuring import MEMEXQA, median_ms, note, run, seconds
from memexqa import Library

ROUNDS = 7


def measure(files: int, distinct: int) -> dict[str, Any]:
    """The files are hard links to `distinct` small photos. Start-up is the command's time on a folder of one."""
    with TemporaryDirectory() as work:
        folder, single, distinct = Path(work, "photos"), Path(work, "single"), min(files, distinct)
        note(f"Writing and indexing {files:,} files")
        paths = album_paths(folder, files)
        write_small(paths[:distinct])
        for number in range(distinct, files):
            os.link(paths[number % distinct], paths[number])
        write_small(album_paths(single, 1))
        settle()
        _add_command(single)
        first_seconds = _add_command(folder)
        with Library(_library_of(folder), model=cheap_model.CheapModel()) as library:
            if sum(len(item.files) for item in library.items()) != files:
                sys.exit("Not every file was indexed.")
            note("Rescanning")
            rounds = [
                (seconds(_bare_walk, folder), seconds(library.add, folder), _add_command(folder), _add_command(single))
                for _ in range(ROUNDS)
            ]
    walk, rescan, command, startup = map(median_ms, zip(*rounds, strict=True))
    return {
        "vs_bare_walk": round(walk / rescan, 2),
        "bare_walk_ms": walk,
        "rescan_ms": rescan,
        "command_ms": command,
        "command_startup_ms": startup,
        "first_add_seconds": round(first_seconds, 1),
        "files": files,
        "distinct": distinct,
        "folders": len({path.parent for path in paths}),
        "model": cheap_model.DESCRIPTION,
    }


def _library_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}-library")


def _add_command(folder: Path) -> float:
    return run(*MEMEXQA, "add", "--library", _library_of(folder), folder, environment=cheap_model.ENVIRONMENT).seconds


def _bare_walk(folder: str | Path) -> None:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                _bare_walk(entry.path)
            else:
                entry.stat()
