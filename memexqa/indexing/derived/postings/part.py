"""The postings of one segment, or of several merged, in one file.

A word's posting holds its frequency. A concept's holds its BM25 impact at the part's own mean length, so that a search
bounds scores without reading lengths. Sixteen bits of impact give the concept's score back to all four decimals.
"""

import json
import mmap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from memexqa.indexing.derived.postings import bm25
from memexqa.indexing.derived.postings.lists import Batch, Lists, Tier

FILE = "postings.bin"
FULL = 65_535  # the stored value of an impact of 1, and the highest frequency
STEPS = 10_000  # of a score, from 0 to 1
MOST_DAMPING = 3.0  # with more, two scores could share a stored impact
ALIGNMENT = 64


@dataclass(frozen=True, eq=False)
class Part:
    ids: np.ndarray  # each row's item
    lengths: np.ndarray  # the sum of each row's concept scores
    mean_length: float
    longest: float
    concepts: Lists
    words: Lists  # every other modality

    @classmethod
    def build(cls, ids: np.ndarray, lengths: np.ndarray, concepts: Batch, words: Batch) -> Self:
        """The concepts' values are scores, and the words' whole numbers."""
        lengths = lengths.astype(np.float32)
        mean_length = _mean(lengths)
        stored = concepts._replace(values=_impacts(concepts.values, _damping(lengths, mean_length).take(concepts.rows)))
        counted = words._replace(values=words.values.clip(1, FULL).astype(np.uint16))
        lists = (Lists.pack(len(ids), batch.keys, batch.counts, [batch]) for batch in (stored, counted))
        return cls(ids.astype(np.uint32), lengths, mean_length, float(lengths.max(initial=0)), *lists)

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self:
        """Their rows follow each other, dead ones too, so the result stays right whatever changes later."""
        lengths = np.concatenate([part.lengths for part in parts])
        mean_length = _mean(lengths)

        def restated(part: Self) -> Iterator[Batch]:
            damped = _damping(part.lengths, mean_length)
            for batch in part.concepts.unpacked():
                yield batch._replace(values=_impacts(part.scores(batch.rows, batch.values), damped.take(batch.rows)))

        def joined(lists: list[Lists], batches_of: Callable[[Self], Iterator[Batch]]) -> Lists:
            keys, counts = map(np.concatenate, zip(*((t.keys, t.counts) for each in lists for t in each), strict=True))
            firsts = np.cumsum([0, *(len(part.ids) for part in parts[:-1])])
            batches = (
                batch._replace(rows=batch.rows + first)
                for part, first in zip(parts, firsts, strict=True)
                for batch in batches_of(part)
            )
            return Lists.pack(len(lengths), keys, counts, batches)

        return cls(
            np.concatenate([part.ids for part in parts]),
            lengths,
            mean_length,
            max(part.longest for part in parts),
            joined([part.concepts for part in parts], restated),
            joined([part.words for part in parts], lambda part: part.words.unpacked()),
        )

    @cached_property
    def postings(self) -> int:
        return sum(len(tier.values) for tier in (*self.concepts, *self.words))

    @cached_property
    def total_length(self) -> float:
        return float(self.lengths.sum(dtype=np.float64))

    def rows_of(self, ids: np.ndarray) -> np.ndarray:
        """Each item's latest row, or -1."""
        return self._rows_by_id.take(ids, mode="clip").astype(np.intp) - 1

    @cached_property
    def _rows_by_id(self) -> np.ndarray:
        """Counted from 1, since pages of zeros take no memory. The last entry stands for every higher id."""
        rows = np.zeros(int(self.ids.max(initial=0)) + 2, np.uint32)
        np.maximum.at(rows, self.ids, np.arange(1, len(self.ids) + 1, dtype=np.uint32))
        return rows

    def scores(self, rows: np.ndarray, impacts: np.ndarray) -> np.ndarray:
        """The concept scores that the stored `impacts` of those rows stand for."""
        scores = _damping(self.lengths.take(rows), self.mean_length)
        scores *= impacts
        scores /= FULL - impacts
        return scores.round(4, out=scores)

    def drift(self, mean_length: float) -> tuple[float, float]:
        """The least and the most that a true impact, at the library's mean length, is of the stored one."""
        longest = np.array(self.longest)
        least = float(_damping(longest, self.mean_length) / bm25.damping(longest, mean_length))
        return min(least, 1), max(mean_length / self.mean_length, 1)

    def save(self, folder: Path) -> None:
        """A line of JSON that describes the arrays, and then their bytes."""
        tiers = (*self.concepts, *self.words)
        arrays = [self.ids, self.lengths, *(getattr(tier, field.name) for tier in tiers for field in fields(Tier))]
        header = [self.mean_length, self.longest, [(array.dtype.str, len(array)) for array in arrays]]
        with open(folder / FILE, "wb") as file:
            file.write(f"{json.dumps(header)}\n".encode())
            for array in arrays:
                file.write(bytes(-file.tell() % ALIGNMENT))
                file.write(array.data)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with open(folder / FILE, "rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        mean_length, longest, shapes = json.loads(mapped.readline())
        arrays, at = [], mapped.tell()
        for dtype, count in shapes:
            at += -at % ALIGNMENT
            arrays.append(np.frombuffer(mapped, dtype, count, at))
            at += arrays[-1].nbytes
        each = len(fields(Tier))
        tiers = [Tier(*arrays[first : first + each]) for first in range(2, len(arrays), each)]
        return cls(arrays[0], arrays[1], mean_length, longest, Lists(*tiers[:2]), Lists(*tiers[2:]))


def _mean(lengths: np.ndarray) -> float:
    return float(lengths.mean(dtype=np.float64)) if lengths.any() else 1.0


def _damping(lengths: np.ndarray, mean_length: float) -> np.ndarray:
    return np.minimum(bm25.damping(lengths, mean_length), MOST_DAMPING)


def _impacts(scores: np.ndarray, damped: np.ndarray) -> np.ndarray:
    return np.rint(bm25.impact(scores, damped) * FULL).clip(min=1).astype(np.uint16)
