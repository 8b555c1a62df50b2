"""Times a contender on a folder, and separates its start-up from its cost for each file."""

import json
import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.measuring import MEMEXQA, Run, cores, run
from memexqa.indexing.hashing import QUIET_NS

Contender = Callable[[Path], Run]


class Rate(NamedTuple):
    ms_per_file: float
    startup_seconds: float
    peak_mb: int


def add(folder: Path, environment: Mapping[str, str] | None = None) -> Run:
    """`memexqa add --quick` into a new library. A run that does not make an item of each file does not count."""
    with TemporaryDirectory() as library:
        done = run(*MEMEXQA, "add", "--quick", "--json", "--library", library, folder, environment=environment)
    status, files = json.loads(done.output), sum(path.is_file() for path in folder.rglob("*"))
    if status["items"] != files:
        sys.exit(f"{files} files gave {status['items']} items. Skipped: {status['skipped'][:3]}")
    return done


def settle() -> None:
    """Lets new files reach the disk, and grow old enough that the indexer does not wait for them."""
    os.sync()
    time.sleep(QUIET_NS / 1e9)


def sample_of(folder: Path) -> Path:
    """A folder beside `folder` with one of its files for each core, so that every worker has to start."""
    paths, sample = sorted(folder.iterdir()), folder.with_name(f"{folder.name}-few")
    if len(paths) <= cores():
        sys.exit(f"Telling start-up from indexing takes more files than the {cores()} cores.")
    sample.mkdir()
    for path in paths[: cores()]:
        os.link(path, sample / path.name)
    settle()
    return sample


def measure_rate(contender: Contender, sample: Path, folder: Path) -> Rate:
    """The first of three short runs may fill caches, so the middle one counts."""
    short = sorted(contender(sample) for _ in range(3))[1]
    return rate([short, contender(folder)], [len(os.listdir(path)) for path in (sample, folder)])


def rate(runs: Sequence[Run], files: Sequence[int]) -> Rate:
    """The line through a short run and a long one."""
    (short, long), (few, many) = runs, files
    each = (long.seconds - short.seconds) / (many - few)
    return Rate(round(1000 * each, 1), round(short.seconds - few * each, 2), long.peak_mb)
