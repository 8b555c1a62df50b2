"""The live pictures of all segments: the nearest to a vector, and their exact scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from memexqa.indexing.derived.pictures import SegmentPictures
from vqe.vectors import highest, project, unpack_wholes

SHORTEST_SCAN = 8192  # pictures that a scan of the sketches returns
RESCORED, RESCORED_PER_RESULT = 4096, 3  # of those, the fewest that are scored exactly to find the nearest
SLACK = 256  # that a segment is asked for beyond twice its share
BATCH = 1024  # items whose regions are in memory at once
MOST_RESIDENT = 131_072  # pictures whose regions may stay mapped in: 800 MB


@dataclass(frozen=True)
class Scored:
    """A row for each picture of some items."""

    positions: np.ndarray  # of its item among them
    cosines: np.ndarray  # [vectors, pictures, parts]
    backgrounds: np.ndarray  # [pictures, parts]


class Gallery:
    def __init__(self, segments: Sequence[tuple[SegmentPictures, np.ndarray]]) -> None:
        """Each comes with a mask of its rows that are live."""
        self._segments = [(pictures, live) for pictures, live in segments if len(live)]
        self._is_large = sum(len(live) for _, live in segments) > MOST_RESIDENT

    def nearest(self, vector: np.ndarray, within: np.ndarray | None = None) -> "Nearest":
        """`within` is a mask by item id."""
        allowed = ((each, live if within is None else live & within[each.items]) for each, live in self._segments)
        return Nearest([(each, mask, int(np.count_nonzero(mask))) for each, mask in allowed if mask.any()], vector)

    def scored(self, item_ids: np.ndarray, *vectors: np.ndarray) -> Iterator[Scored]:
        order = np.argsort(item_ids)  # so that a batch lies in few segments
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            found, located = [], list(self._rows_of(item_ids[batch]))
            for each, rows, _ in located:
                if each.sketch:
                    each.expect_regions(rows)
            for each, rows, at in located:
                packed = (array.take(rows, axis=0) for array in (each.wholes, each.regions, each.backgrounds))
                found.append((batch[at], *packed))
                if self._is_large:
                    each.release_regions()
            if found:
                positions, wholes, regions, backgrounds = map(np.concatenate, zip(*found, strict=True))
                cosines = np.stack([project(wholes, regions, vector) for vector in vectors])
                yield Scored(positions, cosines, backgrounds.astype(np.float32))

    def wholes(self, item_ids: np.ndarray, width: int) -> np.ndarray:
        """[items, width]: a video's is its poster's. Zeros for an item that another model read."""
        order, wholes = np.argsort(item_ids), np.zeros((len(item_ids), width), np.float32)
        for each, rows, positions in self._rows_of(item_ids[order]):
            positions, first = np.unique(positions, return_index=True)
            wholes[order[positions]] = unpack_wholes(each.wholes[rows[first]])
        return wholes

    def _rows_of(self, ascending: np.ndarray) -> Iterator[tuple[SegmentPictures, np.ndarray, np.ndarray]]:
        for each, live in self._segments:
            start, end = np.searchsorted(ascending, (each.items[0], each.items[-1] + 1))
            if start < end:
                rows, positions = each.rows_of(ascending[start:end])
                if (kept := live[rows]).any():
                    yield each, rows[kept], start + positions[kept]


class Nearest:
    """Items by the cosine of their picture, or best frame, with a vector. It works only as far down as it is asked."""

    def __init__(self, allowed: Sequence[tuple[SegmentPictures, np.ndarray, int]], vector: np.ndarray) -> None:
        """For each segment, a mask of its rows and how many that holds."""
        self._allowed, self._vector = allowed, vector.astype(np.float32)
        self._pictures = sum(passing for _, _, passing in allowed)
        # The pictures in the order of the sketches, and the exact cosines of the first of them.
        self._segments = self._rows = self._items = np.empty(0, np.int64)
        self._exact = np.empty(0, np.float32)
        self._best: tuple[np.ndarray, np.ndarray] = self._items, self._exact

    def first(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """So many items, the nearest first, and their exact cosines."""
        # Videos fill several places with one item.
        while (done := len(self._exact)) < self._pictures and len(self._best[0]) < _needed(count):
            self._rescore(max(_needed(count), done + done // 2))
        return self._best[0][:count], self._best[1][:count]

    def roughly(self) -> np.ndarray:
        """The first thousands of items, in about that order."""
        self._scan(SHORTEST_SCAN)
        return self._items[_firsts(self._items)]

    def _rescore(self, count: int) -> None:
        self._scan(count)
        new = slice(len(self._exact), count)
        segments, rows = self._segments[new], self._rows[new]
        exact = np.empty(len(rows), np.float32)
        for number, (pictures, _, _) in enumerate(self._allowed):
            if len(own := np.flatnonzero(segments == number)):
                exact[own] = pictures.cosines(rows[own], self._vector)
        self._exact = np.concatenate([self._exact, exact])
        order = np.argsort(-self._exact)
        order = order[_firsts(self._items[order])]
        self._best = self._items[order], self._exact[order]

    def _scan(self, count: int) -> None:
        if len(self._items) >= min(count, self._pictures):
            return
        count = max(SHORTEST_SCAN, count, 4 * len(self._items))
        found = [
            pictures.roughly_nearest(self._vector, 2 * count * passing // self._pictures + SLACK, mask, passing)
            for pictures, mask, passing in self._allowed
        ]
        # Pictures of one subject gather in a few segments, which then hold more than their share.
        cosines = np.concatenate([cosines for _, cosines in found])
        lowest = cosines[highest(cosines, count)].min()
        for number, (pictures, mask, passing) in enumerate(self._allowed):
            if len(found[number][1]) < min(count, passing) and found[number][1][-1] > lowest:
                found[number] = pictures.roughly_nearest(self._vector, count, mask, passing)
        rows, cosines = map(np.concatenate, zip(*found, strict=True))
        segments = np.repeat(np.arange(len(found)), [len(some) for some, _ in found])
        items = np.concatenate([each.items[some] for (each, _, _), (some, _) in zip(self._allowed, found, strict=True)])
        kept = highest(cosines, count)
        kept = kept[np.argsort(-cosines[kept])]
        self._segments, self._rows, self._items = segments[kept], rows[kept], items[kept]
        self._exact = self._exact[:0]


def _needed(count: int) -> int:
    return max(RESCORED, RESCORED_PER_RESULT * count)


def _firsts(items: np.ndarray) -> np.ndarray:
    """Where each item first stands, in order."""
    ascending = np.sort(items)
    if (ascending[1:] != ascending[:-1]).all():  # as nearly always, and ten times as quick to tell
        return np.arange(len(items))
    return np.sort(np.unique(items, return_index=True)[1])
