"""One synthetic library on SQLite and on PostgreSQL, whose server is started for the purpose with its usual settings.

CPU time counts the server's processes too.
"""

import multiprocessing
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.measuring import MEMEXQA, median_ms, note, run, seconds
from benchmarks.search import synthetic
from benchmarks.search.fronts import Call
from benchmarks.search.queries import SEARCHES, calls_of_each_kind
from memexqa import Library
from tests import postgresql


def measure(data: Path, items: int, photos: int, queries: int, added: int, work: Path | None) -> dict[str, Any]:
    if not postgresql.programs():
        raise SystemExit("This benchmark needs PostgreSQL's server programs.")
    with TemporaryDirectory() as temporary, closing(postgresql.Server(durable=True)) as server:
        built = synthetic.build(data, work or Path(temporary), photos, items)
        calls = calls_of_each_kind(data, built, photos, queries)
        (new := Path(temporary, "new")).mkdir()
        for photo in sorted((data / "flickr" / "photos").iterdir())[:added]:
            shutil.copy(photo, new)
        figures, replies = {}, []
        for name in ("sqlite", "postgresql"):
            note(f"Timing {name}")
            path, own = shutil.copytree(built, Path(temporary, name)), dict[str, Any]()
            if name == "postgresql":
                with _cpu(own, "move_cpu_s", psutil.Process().pid):
                    moved = run(*MEMEXQA, "database", server.new_database(), "--library", path)
                own |= {"move_s": round(moved.seconds, 1), "move_peak_mb": moved.peak_mb}
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:  # with no text encoded yet
                timings, said = fresh.submit(_use, path, calls, new, psutil.Process().pid).result()
            figures[name] = own | timings
            replies.append(said)
    same = sum(ours == theirs for ours, theirs in zip(*replies, strict=True))
    return {"items": items, **figures, "same_replies": f"{same} of {len(said)}", "library": synthetic.described(photos)}


def _use(path: Path, calls: dict[str, list[Call]], new: Path, root: int) -> tuple[dict[str, Any], list[object]]:
    figures: dict[str, Any] = {}
    said: list[object] = []

    def reply(call: Call) -> None:
        if call.feature == "ask":
            said.append(library.ask(call.text).text)
        else:
            said.append([result.id for result in library.search(call.text, like_items=call.items).results])

    def timed(name: str, actions: Sequence[Callable[[], object]]) -> None:
        with _cpu(figures, f"{name}_cpu_ms", root, 1000 / len(actions)):
            figures[f"{name}_ms"] = median_ms([seconds(action) for action in actions])

    with Library(path) as library:
        for name, kinds in (("search", SEARCHES), ("like", ["like"]), ("ask", ["ask"])):
            for kind in kinds:
                reply(calls[kind][0])
            timed(name, [partial(reply, call) for kind in kinds for call in calls[kind][1:]])
        timed("timeline", [lambda: (library.browse.months(), library.browse.tiles())] * 20)
        timed("status", [library.status] * 20)
        timed("add", [partial(library.add, new, quick=True)])
        timed("backup", [partial(library.backup, path.with_suffix(".zip"))])
    return figures, said


@contextmanager
def _cpu(figures: dict[str, Any], name: str, root: int, scale: float = 1) -> Iterator[None]:
    """Notes the seconds, times `scale`, that a process and all under it spent, those that ended included."""

    def spent() -> float:
        total = 0.0
        for member in (psutil.Process(root), *psutil.Process(root).children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(member.cpu_times()[:4])
        return total

    before = spent()
    yield
    figures[name] = round((spent() - before) * scale, 1)
