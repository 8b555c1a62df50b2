"""Peak memory of `memexqa add --quick` as the number of distinct small photos grows."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.indexing import cheap_model
from benchmarks.indexing.photos import album_paths, write_small
from benchmarks.indexing.runs import add, settle
from benchmarks.measuring import Run, note


def measure(files: list[int]) -> dict[str, Any]:
    runs = {count: _index(count) for count in sorted(files)}
    return {
        "growth_mb": runs[max(files)].peak_mb - runs[min(files)].peak_mb,
        "peak_mb": {count: run.peak_mb for count, run in runs.items()},
        "seconds": {count: round(run.seconds, 1) for count, run in runs.items()},
        "model": cheap_model.DESCRIPTION,
    }


def _index(count: int) -> Run:
    note(f"Writing and indexing {count:,} photos")
    with TemporaryDirectory() as work:
        write_small(album_paths(Path(work), count))
        settle()
        return add(Path(work), cheap_model.ENVIRONMENT)
