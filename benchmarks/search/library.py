"""A synthetic library of a million items, through `Library`: its speed, its recall and its memory."""

import shutil
import time
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.measuring import MEMEXQA, median_ms, note, run, seconds, spread
from benchmarks.search import fronts, recall, synthetic
from benchmarks.search.fronts import Call
from benchmarks.search.queries import SEARCHES, calls_of_each_kind
from memexqa import Library

FOR_THE_READERS = ("What was the boy holding?", f"What colour is the dog in the folder {synthetic.REAL_FOLDER}?")


def measure(data: Path, items: int, photos: int, queries: int, work: Path | None) -> dict[str, Any]:
    with TemporaryDirectory() as temporary:
        path = synthetic.build(data, work or Path(temporary), photos, items)
        calls = calls_of_each_kind(data, path, photos, queries)
        with Library(path) as library:
            note("Timing")
            figures = {"items": library.status().items, **_speed(library, calls)}
            note(f"{figures}\nComparing with exact search")
            figures |= recall.measure(library, calls)
            figures["after_adding_a_photo"] = _adding(library, data, Path(temporary) / "new")
            token = library.access.new_token(f"benchmark {time.time()}")
        note("Serving")
        cold = [run(*MEMEXQA, "search", "--library", path, call.text).seconds for call in calls["description"][:3]]
        return figures | {
            "open_s": round(median_low(cold), 2),
            **_memory(path, token, calls),
            "index_gb": round(sum(file.stat().st_size for file in path.glob("index/*/*")) / 1e9, 2),
            "library": synthetic.described(photos),
        }


def _speed(library: Library, calls: dict[str, list[Call]]) -> dict[str, Any]:
    """`search_ms` is the median of all four kinds of search together. Each kind's first call only warms up."""
    matches: dict[str, list[int]] = {}

    def answer(kind: str, call: Call) -> None:
        if call.feature == "ask":
            library.ask(call.text)
        else:
            matches.setdefault(kind, []).append(library.search(call.text, like_items=call.items).total)

    times = {kind: [seconds(answer, kind, call) for call in calls[kind]][1:] for kind in (*SEARCHES, "like", "ask")}
    return {
        "search_ms": median_ms([each for kind in SEARCHES for each in times[kind]]),
        "ask_ms": median_ms(times["ask"]),
        "like_ms": median_ms(times["like"]),
        "by_kind": {kind: spread(some) for kind, some in times.items()},
        "median_matches": {kind: median_low(totals) for kind, totals in matches.items()},
    }


def _adding(library: Library, data: Path, folder: Path) -> dict[str, float]:
    """Each photo is indexed by itself, and then comes the first search or question that sees it."""
    folder.mkdir()
    times: dict[str, list[float]] = {"add": [], "search": [], "ask": []}
    for number, photo in enumerate(sorted((data / "flickr" / "photos").iterdir())[:6]):
        shutil.copy(photo, folder)
        times["add"].append(seconds(lambda: library.add(folder, quick=True)))
        if number % 2:
            times["ask"].append(seconds(library.ask, "When was my last trip?"))
        else:
            times["search"].append(seconds(library.search, "snow in Manchester"))
    library.remove(folder)
    return {f"{name}_ms": median_ms(some) for name, some in times.items()}


def _memory(path: Path, token: str, calls: dict[str, list[Call]]) -> dict[str, float]:
    """The most that the server had resident after any request, mapped files included."""
    with fronts.rest(path, token) as front:

        def most(some: list[Call]) -> float:
            resident = []
            for call in some:
                front.call(call)
                resident.append(front.memory_mb())
            return round(max(resident) / 1000, 2)

        searching = [call for kind, some in calls.items() if kind != "teach" for call in some[:8]]
        alone = most(searching)
        both = most([Call("ask", question) for question in FOR_THE_READERS] + searching)
    return {"memory_gb": both, "memory_before_the_readers_gb": alone}
