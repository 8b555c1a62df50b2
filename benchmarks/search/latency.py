"""Searching, asking and teaching, warm and cold, in synthetic libraries. Every time includes encoding the text."""

import sys
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.measuring import MEMEXQA, median_ms, note, run, seconds, spread
from benchmarks.search import fronts, synthetic
from benchmarks.search.plain import plain_search
from benchmarks.search.queries import QUESTIONS, of_each_kind
from memexqa import Library
from vqe.models import default_model
from vqe.siglip.cpu import recently_encoded

COLD_RUNS = 3
EXAMPLES = 3
TAUGHT = "Biscuit"

Queries = dict[str, list[str]]


def measure(data: Path, items: list[int], photos: int, queries: int, work: Path | None) -> dict[str, Any]:
    if not EXAMPLES <= photos <= min(items):
        sys.exit(f"--photos must be at least {EXAMPLES}, and no more than --items.")
    captions = [written[0] for written in synthetic.real_photos(data, photos).values()]
    texts = of_each_kind(default_model().bank().vocabulary, captions, queries + 1)
    with TemporaryDirectory() as temporary:
        paths = {size: synthetic.build(data, work or Path(temporary), photos, size) for size in items}
        figures = {size: _product(path, texts) for size, path in paths.items()}
        # The baseline comes last, so that torch's threads disturb nothing else.
        for size, path in paths.items():
            plain = figures[size]["plain"] = _warm(plain_search(path), texts["description"])
            ours = figures[size]["python"]["description"]
            figures[size]["vs_plain"] = round(plain["median_ms"] / ours["median_ms"], 2)
    return {
        "help_ms": _cold("--help"),
        "items": figures,
        "library": f"synthetic: perturbed vectors and tags of {photos} real photos; drawn dates, places and people",
    }


def _product(path: Path, texts: Queries) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for front in (fronts.python, fronts.command, fronts.rest):
        note(f"{path.name}: {front.__name__}")
        with front(path) as (search, ask):
            figures[front.__name__] = {kind: _warm(ask if kind == QUESTIONS else search, texts[kind]) for kind in texts}
    figures["cold_search_ms"] = _cold("search", "--library", path, texts["description"][0])
    return figures | {"median_matches": _matches(path, texts)} | _learning(path, texts) | _teaching(path)


def _matches(path: Path, texts: Queries) -> dict[str, int]:
    """Finding nothing can be quicker than finding much, so the times are read beside these."""
    with Library(path) as library:
        return {
            kind: median_low(library.search(text, limit=0).total for text in texts[kind])
            for kind in texts
            if kind != QUESTIONS
        }


def _learning(path: Path, texts: Queries) -> dict[str, dict[str, float]]:
    """The searches that train a model as they run. With a word added, a concept needs the text tower too."""
    with Library(path) as library:
        ids = [result.id for result in library.search("photos", limit=len(texts["concept"])).results]
        return {
            "reranked": _warm(lambda text: library.search(f"{text} outdoors", rerank=True), texts["concept"]),
            "like": _warm(lambda item_id: library.search(like_items=[item_id]), ids),
        }


def _teaching(path: Path) -> dict[str, float]:
    """From the real photos that look most like a dog, since a common subject gives the most to learn from."""
    with Library(path) as library:
        ranked = library.search(f"dog folder:{synthetic.REAL_FOLDER}", limit=EXAMPLES, cutoff=False).results
        examples = [result.path for result in ranked]
        warm = [seconds(library.teach, TAUGHT, examples) for _ in range(1 + COLD_RUNS)][1:]
        cold = _cold("teach", "--library", path, TAUGHT, *examples)
        library.forget(TAUGHT)
    return {"teach_ms": median_ms(warm), "cold_teach_ms": cold}


def _warm(call: fronts.Call, texts: list[str]) -> dict[str, float]:
    """The first text only warms up."""
    recently_encoded.cache_clear()
    return spread([seconds(call, text) for text in texts][1:])


def _cold(*arguments: object) -> float:
    """A new process each time. The files it reads are in the system's cache."""
    return median_ms([run(*MEMEXQA, *arguments).seconds for _ in range(COLD_RUNS)])
