"""What a second Dask worker adds, and how much one coordinator can store when workers cost nothing."""

import os
import pickle
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.indexing.loopback import Loopback
from benchmarks.indexing.photos import album_paths, mean_mb, originals, redated
from benchmarks.indexing.runs import settle
from benchmarks.measuring import note
from ingest.first_pass import FirstPass, Outcome
from memexqa import Library
from vqe.models import default_model

FEW = 8  # photos in the run that measures start-up: enough to start both workers
WORKERS, PHOTOS = 100, 10_000_000
READY_RECORDS = 64


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float  # the coordinator's


def measure(data: Path, photos: int, items: int) -> dict[str, Any]:
    with TemporaryDirectory() as work:
        one, two = speeds(data, Path(work), photos)
    with TemporaryDirectory() as work:
        limits = ceiling(data, Path(work), items)
    rate = min(WORKERS * one, limits["items_a_second"])
    return {
        "two_vs_one": round(two / one, 2),
        "photos_a_second": {"one_worker": round(one, 1), "two_workers": round(two, 1)},
        "photos": photos,
        "photo_mb": mean_mb(originals(data)),
        "ceiling": limits,
        "hours_for_10_million_on_100_workers": round(PHOTOS / rate / 3600, 1),
        "limited_by": "the workers" if rate < limits["items_a_second"] else "the coordinator",
    }


def speeds(data: Path, work: Path, photos: int) -> list[float]:
    """Photos a second in the first pass with the real model, on one worker and on two, each pinned to a core."""
    cores, sources = sorted(os.sched_getaffinity(0))[:2], originals(data)
    if len(cores) < 2 or photos <= FEW:
        sys.exit(f"This takes two cores, and more than {FEW} photos.")
    for count in (FEW, photos):
        (work / str(count)).mkdir()
        for number in range(count):
            copy = redated(sources[number % len(sources)].read_bytes(), number)
            (work / str(count) / f"IMG_{number:05}.jpg").write_bytes(copy + str(number).encode())
    settle()
    rates = []
    with Loopback(work) as cluster:
        for workers, core in enumerate(cores, 1):
            cluster.add_worker(core)
            cluster.wait_for_workers(workers)
            short = min(_add_anew(work / str(FEW), FEW, cluster).seconds for _ in range(2))  # the first fills caches
            rates.append((photos - FEW) / (_add_anew(work / str(photos), photos, cluster).seconds - short))
            note(f"Workers: {workers}; {rates[-1]:.1f} photos a second, after {short:.1f} s for the first {FEW}")
    return rates


def ceiling(data: Path, work: Path, items: int) -> dict[str, Any]:
    """All that the coordinator does, from the scan to the search indexes, for empty files and ready records."""
    (records := work / "records").write_bytes(pickle.dumps(_read(sorted(data.glob("flickr-train/**/*.jpg")))))
    some = max(items // 10, FEW)  # for the second pass, which is slower
    for name, count in (("few", FEW), ("some", some), ("many", items)):
        for path in album_paths(work / name, count):
            path.touch()
    settle()
    with Loopback(work) as cluster, Library(work / "library") as library:
        cluster.start("-m", "benchmarks.indexing.ready", cluster.address, str(WORKERS), str(records))
        cluster.wait_for_workers(WORKERS)
        _add_anew(work / "few", FEW, cluster)  # loads what the coordinator needs
        first = _add_anew(work / "many", items, cluster)
        _add(library, work / "some", some, cluster)
        second = _add(library, work / "some", some, cluster, quick=False)
        errands = sum(step.done for step in library.status().second_pass)
    return {
        "items_a_second": round(items / first.seconds),
        "items_a_cpu_second": round(items / first.cpu_seconds),
        "second_pass_items_a_second": round(some / second.seconds),
        "errands_an_item": round(errands / some, 2),
        "items": items,
        "workers": WORKERS,
    }


def _read(paths: list[Path]) -> list[Outcome]:
    outcomes: dict[str, Outcome] = {}
    paths = paths[:READY_RECORDS] or sys.exit("The data folder has no photos in flickr-train/.")
    with FirstPass(default_model()) as first_pass:
        for path in paths:
            first_pass.submit(str(path), str(path))
        while len(outcomes) < len(paths):
            outcomes |= first_pass.collect(1)
    return [outcomes[str(path)] for path in paths]


def _add_anew(folder: Path, files: int, cluster: Loopback) -> Timing:
    with TemporaryDirectory() as path, Library(path) as library:
        return _add(library, folder, files, cluster)


def _add(library: Library, folder: Path, files: int, cluster: Loopback, quick: bool = True) -> Timing:
    """A run that does not make an item of each file does not count."""
    started = time.perf_counter(), time.process_time()
    library.add(folder, quick=quick, scheduler=cluster.address)
    timing = Timing(time.perf_counter() - started[0], time.process_time() - started[1])
    if (status := library.status()).items != files:
        sys.exit(f"{files} files gave {status.items} items. Skipped: {status.skipped[:3]}")
    return timing
