"""Lists of ascending rows, each row with a 16-bit value above zero, found by a 64-bit key.

The rows are cut into blocks. A list stores where each block's postings start, and of each row only its offset within
the block: one byte in a long list, with blocks of 256 rows, and two in a short one, with blocks of 65,536. So a list
decodes in one pass, and a row is looked up without decoding.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

LONG_SHARE = 1 / 64  # of the rows; from here on the byte saved on each posting pays for the starts of small blocks
LOOKUP_COST = 8  # of one row in one list, in postings decoded
CALL_COST = 4096  # of starting on a list, likewise


class Batch(NamedTuple):
    """Postings as they go in and come out: `counts[n]` in turn for `keys[n]`, with their rows ascending."""

    keys: np.ndarray
    counts: np.ndarray
    rows: np.ndarray
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Tier:
    """The lists whose offsets have one width."""

    keys: np.ndarray  # sorted
    peaks: np.ndarray  # each list's highest value
    starts: np.ndarray  # [lists * blocks + 1], into offsets and values
    offsets: np.ndarray
    values: np.ndarray

    @cached_property
    def shift(self) -> int:
        return 8 * self.offsets.itemsize

    @cached_property
    def blocks(self) -> int:
        return (len(self.starts) - 1) // max(len(self.keys), 1)

    @cached_property
    def firsts(self) -> np.ndarray:
        """Each block's first row."""
        return np.arange(self.blocks) << self.shift

    @property
    def counts(self) -> np.ndarray:
        return np.diff(self.starts[:: max(self.blocks, 1)]).astype(np.intp)

    def unpacked(self) -> Batch:
        rows = np.tile(self.firsts, len(self.keys)).repeat(np.diff(self.starts))
        rows += self.offsets
        return Batch(self.keys, self.counts, rows, self.values)

    def look_up(self, numbers: Sequence[int], rows: np.ndarray) -> np.ndarray:
        """[lists, rows]: the values, or 0. All the binary searches, each within its block, take their steps at once."""
        blocks = np.array(numbers)[:, None] * self.blocks + (rows >> self.shift)
        at, last = self.starts.take(blocks).astype(np.intp), self.starts.take(blocks + 1).astype(np.intp) - 1
        wanted = rows.astype(self.offsets.dtype)
        for bit in reversed(range(int((last - at).max(initial=0)).bit_length())):
            at += (self.offsets.take(np.minimum(at + ((1 << bit) - 1), last)) < wanted) * (1 << bit)
        held = (at <= last) & (self.offsets.take(at, mode="clip") == wanted)
        return self.values.take(at, mode="clip") * held


class List(NamedTuple):
    tier: Tier
    number: int
    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start

    @property
    def peak(self) -> int:
        return int(self.tier.peaks.item(self.number))

    @property
    def values(self) -> np.ndarray:
        return self.tier.values[self.start : self.end]

    def rows(self) -> np.ndarray:
        return self.between(0, self.tier.blocks << self.tier.shift)[0]

    def between(self, low: int, high: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows, counted from `low`, and their values. Both bounds lie between blocks."""
        tier, first = self.tier, self.number * self.tier.blocks
        starts = tier.starts[first + (low >> tier.shift) : first + min(high >> tier.shift, tier.blocks) + 1]
        span = slice(starts.item(0), starts.item(-1))
        rows = tier.firsts[: len(starts) - 1].repeat(starts[1:] - starts[:-1])
        rows += tier.offsets[span]
        return rows, tier.values[span]


class Lists(NamedTuple):
    long: Tier
    short: Tier

    @classmethod
    def pack(cls, size: int, keys: np.ndarray, counts: np.ndarray, batches: Iterable[Batch]) -> Self:
        """`keys` and `counts` are those of all the batches, in which a key's rows go on ascending, below `size`."""
        distinct, at = np.unique(keys, return_inverse=True)
        totals = np.bincount(at, counts).astype(np.intp)
        long, short = totals > size * LONG_SHARE, (totals > 0) & (totals <= size * LONG_SHARE)
        packers = [
            _Packer(size, distinct[chosen], totals[chosen], width)
            for chosen, width in ((long, np.uint8), (short, np.uint16))
        ]
        for batch in batches:
            for packer in packers:
                packer.add(batch)
        return cls(*(packer.tier() for packer in packers))

    def unpacked(self) -> Iterator[Batch]:
        return (tier.unpacked() for tier in self)

    def find(self, key: int) -> List | None:
        for tier in self:
            number = int(tier.keys.searchsorted(key))
            if number < len(tier.keys) and tier.keys.item(number) == key:
                first = number * tier.blocks
                return List(tier, number, tier.starts.item(first), tier.starts.item(first + tier.blocks))
        return None


def values_at(lists: Sequence[List], rows: np.ndarray) -> np.ndarray:
    """[lists, rows]: the values, or 0."""
    values = np.zeros((len(lists), len(rows)), np.uint16)
    for tier in {one.tier for one in lists}:
        places = [at for at, one in enumerate(lists) if one.tier is tier]
        values[places] = tier.look_up([lists[at].number for at in places], rows)
    return values


def are_few(rows: int, lists: Sequence[List]) -> bool:
    """Whether to search the lists for so many rows is quicker than to decode them."""
    return rows * len(lists) * LOOKUP_COST < sum(one.length + CALL_COST for one in lists)


class _Packer:
    """Fills one tier in place, so that merging needs little more memory than its result."""

    def __init__(self, size: int, keys: np.ndarray, totals: np.ndarray, width: type[np.unsignedinteger]) -> None:
        self._keys, self._heads = keys, totals.cumsum() - totals
        self._next = self._heads.copy()
        self._offsets, self._values = np.empty(totals.sum(), width), np.empty(totals.sum(), np.uint16)
        self._shift = 8 * self._offsets.itemsize
        self._blocks = -(-size >> self._shift)
        self._filled = np.zeros(len(keys) * self._blocks + 1, np.uint32)  # each block's count, after a leading 0

    def add(self, batch: Batch) -> None:
        if not (ours := np.isin(batch.keys, self._keys)).any():
            return
        numbers, counts = self._keys.searchsorted(batch.keys[ours]), batch.counts[ours]
        chosen = ours.repeat(batch.counts)
        rows = batch.rows[chosen]
        places = (self._next[numbers] - (counts.cumsum() - counts)).repeat(counts)
        places += np.arange(len(rows))
        self._offsets[places], self._values[places] = rows.astype(self._offsets.dtype), batch.values[chosen]
        self._next[numbers] += counts
        blocks = (numbers * self._blocks + 1).repeat(counts)
        blocks += rows >> self._shift
        np.add.at(self._filled, blocks, np.uint32(1))

    def tier(self) -> Tier:
        peaks = np.maximum.reduceat(self._values, self._heads)
        return Tier(self._keys, peaks, self._filled.cumsum(dtype=np.uint32), self._offsets, self._values)
