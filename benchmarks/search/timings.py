"""Each feature through each interface, cold and warm, in synthetic libraries. Times include encoding the text."""

import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.measuring import MEMEXQA, median_ms, note, run, seconds, spread
from benchmarks.search import fronts, synthetic
from benchmarks.search.fronts import Call, Front
from benchmarks.search.plain import plain_search
from benchmarks.search.queries import calls_of_each_kind
from memexqa import Library


def measure(data: Path, items: list[int], photos: int, queries: int, work: Path | None) -> dict[str, Any]:
    with TemporaryDirectory() as temporary:
        paths = {size: synthetic.build(data, work or Path(temporary), photos, size) for size in items}
        calls = calls_of_each_kind(data, paths[min(items)], photos, queries)
        figures = {size: _product(path, calls) for size, path in paths.items()}
        for size, path in paths.items():  # last, so that torch's threads disturb nothing else
            search = plain_search(path)
            plain = figures[size]["plain"] = spread([seconds(search, call.text) for call in calls["description"]][1:])
            ours = figures[size]["description"]["python"]["median_ms"]
            figures[size]["vs_plain"] = round(plain["median_ms"] / ours, 2)
    help_ms = median_ms([run(*MEMEXQA, "--help").seconds for _ in range(3)])
    return {"help_ms": help_ms, "items": figures, "library": synthetic.described(photos)}


def _product(path: Path, calls: dict[str, list[Call]]) -> dict[str, Any]:
    with Library(path) as library:
        token = library.access.new_token(f"benchmark {time.time()}")
    figures = {}
    for kind, some in calls.items():
        note(f"{path.name}: {kind}")
        opened = {"python": fronts.python(path), "rest": fronts.rest(path, token)}
        if kind != "timeline":
            opened["command"] = fronts.command(path, some[0])
        figures[kind] = {name: timed(front, some) for name, front in opened.items()}
        if kind == "teach":
            with Library(path) as library:
                library.forget(fronts.TAUGHT)
    return figures


def timed(opened: AbstractContextManager[Front], calls: Sequence[Call]) -> dict[str, float]:
    """Cold is from starting the process to its first reply, with its files in the system's cache."""
    started = time.perf_counter()
    with opened as front:
        front.call(calls[0])
        cold = time.perf_counter() - started
        warm = spread([seconds(front.call, call) for call in calls[1:]])
        return {"cold_ms": median_ms([cold]), **warm, "memory_mb": front.memory_mb()}
