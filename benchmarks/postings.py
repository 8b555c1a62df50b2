"""The inverted index over a hundred million synthetic items, beside brute force.

The index is built, merged, mapped and searched by the code that a library uses. Only the SQL catalog is left out.
Each query runs once, on one thread, with the files in the system's cache. It needs 5.2 GB in the temporary folder.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from benchmarks.measuring import note, spread
from memexqa.indexing.derived.postings.collecting import inverted
from memexqa.indexing.derived.postings.index import InvertedIndex, Living
from memexqa.indexing.derived.postings.merging import load_merged, runs, write_merged
from memexqa.indexing.derived.postings.part import Part
from memexqa.indexing.derived.shelf import LARGEST
from memexqa.indexing.derived.terms import term_key

TOP = 100
DRAWS, FEWEST = 12, 10  # of an item's concepts; one drawn twice counts once
# Both follow the tags of 500 Flickr8k photos: a Zipf-Mandelbrot law, and the scores at some percentiles.
NAMES = [f"concept {rank}" for rank in range(2000)]
FREQUENCIES = 1 / (np.arange(len(NAMES)) + 10)
PERCENTILES = {0: 0.016, 10: 0.077, 25: 0.112, 50: 0.192, 75: 0.418, 90: 0.768, 99: 0.953, 100: 0.9999}

Query = list[int]  # concepts


class Items(NamedTuple):
    """A segment's worth. Row n's postings are starts[n]:starts[n + 1]."""

    ids: np.ndarray
    starts: np.ndarray
    concepts: np.ndarray
    scores: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        return np.add.reduceat(self.scores, self.starts[:-1]).astype(np.float32)


class Totals:
    """What brute force needs to know of the whole collection, counted as the items go by."""

    def __init__(self) -> None:
        self.items, self.length, self.holders = 0, 0.0, np.zeros(len(NAMES), np.int64)

    def add(self, items: Items) -> None:
        self.items += len(items.ids)
        self.length += items.lengths.sum(dtype=float)
        self.holders += np.bincount(items.concepts, minlength=len(NAMES))


def measure(items: int, queries: int) -> dict[str, Any]:
    with TemporaryDirectory() as temporary:
        started, totals = time.perf_counter(), Totals()
        parts = list(_build(Path(temporary), items, totals))
        built = time.perf_counter() - started
        # Reading the files brings back what the system dropped from its cache while they were built.
        size = sum(len(path.read_bytes()) for path in Path(temporary).glob("*/*"))
        asked, index = _queries(queries, totals.holders), InvertedIndex([Living(part, None) for part in parts])
        found, times, processor_times = [], [], []
        for query in asked:
            wall, processor = time.perf_counter(), time.process_time()
            found.append(index.best({NAMES[concept]: 1 for concept in query}, TOP)[0].tolist())
            times.append(time.perf_counter() - wall)
            processor_times.append(time.process_time() - processor)
        postings, files = sum(part.postings for part in parts), len(parts)
        del index, parts
    note("Scoring every item for every query")
    same = sum(ours == truth for ours, truth in zip(found, _brute_force(asked, totals), strict=True))
    return {
        "items": totals.items,
        "postings": postings,
        "query_ms": spread(times)["median_ms"],
        "query_p95_ms": spread(times)["p95_ms"],
        "query_cpu_ms": spread(processor_times)["median_ms"],
        "queries": len(asked),
        "same_top_100_as_brute_force": same,
        "median_postings_of_a_query": median_low(int(totals.holders[query].sum()) for query in asked),
        "index_gb": round(size / 1e9, 2),
        "bytes_per_posting": round(size / postings, 2),
        "merged_files": files,
        "build_seconds": round(built),
        "library": f"synthetic: {FEWEST} to {DRAWS} of {len(NAMES)} concepts an item, with the skew of real tags",
    }


def _synthetic(count: int) -> Iterator[Items]:
    """The same items on every call."""
    chance, steps = np.random.default_rng(0), (np.arange(1 << 18) + 0.5) / (1 << 18)
    concepts = np.searchsorted(FREQUENCIES.cumsum() / FREQUENCIES.sum(), steps).astype(np.int32)
    scores = np.interp(100 * steps[::4], list(PERCENTILES), list(PERCENTILES.values())).round(4)
    for first in range(1, count + 1, LARGEST):
        ids = np.arange(first, min(first + LARGEST, count + 1))
        # Few draws fall short, so some to spare make up for them.
        drawn = np.sort(concepts.take(chance.integers(len(concepts), size=(len(ids) + 256, DRAWS))))
        new = np.diff(drawn, prepend=np.int32(-1)) != 0
        held = new.sum(axis=1)
        kept = np.flatnonzero(held >= FEWEST)[: len(ids)]
        chosen = drawn.take(kept, axis=0)[new.take(kept, axis=0)]
        starts = np.append(0, held[kept].cumsum())
        yield Items(ids, starts, chosen, scores.take(chance.integers(len(scores), size=len(chosen), dtype=np.uint16)))


def _build(work: Path, count: int, totals: Totals) -> Iterator[Part]:
    keys, none = np.array([term_key("visual", name) for name in NAMES]), np.empty(0, np.int64)

    def segment(items: Items) -> Part:
        totals.add(items)
        rows = np.arange(len(items.ids), dtype=np.uint32).repeat(np.diff(items.starts))
        concepts = inverted(keys, items.concepts, rows, items.scores.astype(np.float32))
        return Part.build(items.ids, items.lengths, concepts, words=inverted(none, none, none, none))

    for number, run in enumerate(runs(map(segment, _synthetic(count)))):
        (folder := work / str(number)).mkdir()
        write_merged(run, folder)
        note(f"Indexed {run[-1].ids[-1]:,} items")
        yield load_merged(run, folder)


def _queries(count: int, holders: np.ndarray) -> list[Query]:
    """Three to five concepts, each as likely as it is frequent."""
    chance, shares = np.random.default_rng(1), holders / holders.sum()
    return [chance.choice(len(NAMES), 3 + number % 3, replace=False, p=shares).tolist() for number in range(count)]


def _brute_force(queries: list[Query], totals: Totals) -> list[list[int]]:
    """BM25 of every item, as a product of matrices that shares no code with the index. Ties go to the lower id."""
    idf = np.log(1 + (totals.items - totals.holders + 0.5) / (totals.holders + 0.5))
    weights = np.zeros((len(NAMES), len(queries)))
    for number, query in enumerate(queries):
        weights[query, number] = idf[query]
    sparse, bars = csr_array(weights), np.zeros(len(queries), np.float32)
    best = [(np.empty(0, np.int64), np.empty(0, np.float32)) for _ in queries]
    for items in _synthetic(totals.items):
        relative = items.lengths.astype(float).repeat(np.diff(items.starts)) / (totals.length / totals.items)
        saturated = items.scores * 2.2 / (items.scores + 1.2 * (0.25 + 0.75 * relative))
        sums = (csr_array((saturated, items.concepts, items.starts), (len(items.ids), len(NAMES))) @ sparse).tocoo()
        scores = sums.data.astype(np.float32)
        higher = np.flatnonzero(scores > bars.take(sums.col))
        for number in np.unique(sums.col[higher]):
            new = higher[sums.col[higher] == number]
            ids, top = np.append(best[number][0], items.ids[sums.row[new]]), np.append(best[number][1], scores[new])
            order = np.lexsort((ids, -top))[:TOP]
            best[number] = ids[order], top[order]
            if len(order) == TOP:
                bars[number] = top[order[-1]]
    return [ids.tolist() for ids, _ in best]
