"""What the compressed index finds, beside exact search over every vector."""

from typing import Any

import numpy as np

from benchmarks.search.fronts import Call
from benchmarks.search.life import PEOPLE
from benchmarks.search.plain import stored_wholes
from memexqa import Library
from memexqa.search import plan
from memexqa.search.executor import View
from memexqa.search.language import read_search
from vqe.calibration import SHOWN
from vqe.vectors import highest

FILTERS = ("in 2019", f"with {PEOPLE[0]}", "in Edinburgh", f"with {PEOPLE[7]} in Manchester before 2015")
TOP = 10
EXHAUSTED = 3  # texts of each kind for which every region of every picture is scored


def measure(library: Library, calls: dict[str, list[Call]]) -> dict[str, Any]:
    texts = {kind: [call.text for call in calls[kind]] for kind in ("other_word", "description")}
    with library._core.view() as view:
        vectors = np.stack([view.model.text_encoder().encode(text) for some in texts.values() for text in some])
        exact = np.full((len(vectors), len(view.snapshot.visible)), -1, np.float32)
        for ids, wholes in stored_wholes(library.path, view.model.width):
            exact[:, ids] = vectors @ wholes.T
        masks = {text: view.run(read_search(text, view.names, view.today)).passes for text in FILTERS}
        recalls = {
            name: {"items": int(mask.sum()), "recall_at_10": _recall(view, vectors, exact, mask)}
            for name, mask in ({"no filter": view.snapshot.visible} | masks).items()
            if mask.any()
        }
        exhaustive = {kind: _against_all_regions(view, some[:EXHAUSTED]) for kind, some in texts.items()}
    lowest = min(each["recall_at_10"] for each in recalls.values())
    return {"recall_at_10": lowest, "recall_by_filter": recalls, "against_scoring_every_region": exhaustive}


def _recall(view: View, vectors: np.ndarray, exact: np.ndarray, mask: np.ndarray) -> float:
    ids, shares = np.flatnonzero(mask), []
    for vector, cosines in zip(vectors, exact, strict=True):
        found, _ = view.snapshot.gallery.nearest(vector, mask).first(TOP)
        shares.append(np.isin(ids[highest(cosines[ids], TOP)], found).mean())
    return round(float(np.mean(shares)), 3)


def _against_all_regions(view: View, texts: list[str]) -> dict[str, float]:
    """The share of the ten best results, and of all matches, that a search finds without scoring everything."""
    best, found, there = [], 0, 0
    for text in texts:
        usual, whole = (view.run(plan.Content(text), depth) for depth in (0, view.snapshot.count))
        tops = [view.best_first(each, each.probability >= SHOWN)[:TOP] for each in (whole, usual)]
        best += np.isin(tops[0], tops[1]).tolist()
        found += int((usual.probability >= SHOWN).sum())
        there += int((whole.probability >= SHOWN).sum())
    return {"best_ten": round(float(np.mean(best or [1])), 3), "matches": round(found / max(there, 1), 3)}
