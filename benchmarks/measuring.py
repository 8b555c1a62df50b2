"""Clocks, commands and summaries that the speed benchmarks share."""

import math
import os
import platform
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).parents[1]  # commands run here, so that they can import this package
MEMEXQA = (sys.executable, "-c", "from memexqa.cli import main; main()")  # what the installed script does
SAMPLE_SECONDS = 0.2


class Run(NamedTuple):
    seconds: float
    peak_mb: int
    output: str


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def cores() -> int:
    from vqe.threads import usable_cores

    return usable_cores()


def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor() or platform.machine()


def seconds(action: Callable[..., object], *arguments: object, clock: Callable[[], float] = time.perf_counter) -> float:
    started = clock()
    action(*arguments)
    return clock() - started


def median_ms(times: Sequence[float]) -> float:
    return round(1000 * statistics.median(times), 1)


def spread(times: Sequence[float]) -> dict[str, float]:
    """The 95th percentile is by nearest rank, so it is a time that was seen."""
    return {"median_ms": median_ms(times), "p95_ms": round(1000 * sorted(times)[math.ceil(0.95 * len(times)) - 1], 1)}


def run(*command: object, environment: Mapping[str, str] | None = None) -> Run:
    """Its memory is the sampled sum of resident sets over the process tree, so shared pages count more than once."""
    import psutil

    samples, ended = [0], threading.Event()

    def sample(root: psutil.Process) -> None:
        while not ended.wait(SAMPLE_SECONDS):
            with suppress(psutil.Error):
                samples.append(sum(member.memory_info().rss for member in (root, *root.children(recursive=True))))

    words, variables = list(map(str, command)), {**os.environ, **(environment or {})}
    started = time.perf_counter()
    with subprocess.Popen(
        words, cwd=CHECKOUT, env=variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
    ) as process:
        threading.Thread(target=sample, args=(psutil.Process(process.pid),), daemon=True).start()
        output, errors = process.communicate()
    elapsed = time.perf_counter() - started
    ended.set()
    if process.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{errors}")
    return Run(elapsed, round(max(samples) / 1e6), output)
