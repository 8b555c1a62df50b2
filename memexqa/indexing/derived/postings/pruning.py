"""Narrows a weighted sum of concepts down to the few rows that may be among its best.

This is MaxScore (Turtle and Flood, 1995), a list at a time. Lists are added up in 16-bit integers, those that tell the
most for their length first. Once few rows can still reach the bar, the remaining lists are only searched for those.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from memexqa.indexing.derived.postings.lists import CALL_COST, LOOKUP_COST, List, values_at
from memexqa.indexing.derived.postings.part import FULL, Part

STRIPE = 1 << 20  # rows that are summed at a time, so that their sums stay in the processor's cache
PASS_ROWS = 48  # rows of the sums that are scanned in the time that one posting is added
GROUPS = 4096

Terms = Sequence[tuple[List, float]]  # a part's lists for a query's concepts, each with its weight times its rarity


class Contenders(NamedTuple):
    rows: np.ndarray
    floors: np.ndarray  # each row's score lies between these two
    ceilings: np.ndarray


class Pruning:
    """Of one part. `bar` is a score that `count` items are known to reach, or 0."""

    def __init__(self, part: Part, terms: Terms, mean_length: float, count: int, bar: float) -> None:
        terms = sorted(terms, key=lambda term: -term[1] * term[0].peak / term[0].length)
        self._lists, self._size = [one for one, _ in terms], len(part.ids)
        self._count, self._bar, self._finds_bar = count, bar, bar <= 0
        self._fewest = 0  # lists that every stripe adds
        weights = np.array([weight for _, weight in terms])
        bounds = weights * [one.peak for one in self._lists]
        # The highest possible sum fills 16 bits, less some room for rounding.
        scale = (FULL - len(terms) - 1) / bounds.sum()
        self._gains, self._rests = weights * scale, ((bounds * scale)[::-1].cumsum()[::-1]).tolist()
        self._least, self._most = (drift / scale / FULL for drift in part.drift(mean_length))  # from sums to scores
        # A stored impact is off by at most one step, and its product with the gain is rounded.
        self._error = float(self._gains.sum()) + len(terms) + 1

    def contenders(self, allowed: np.ndarray | None) -> Contenders:
        """Includes every allowed row that reaches the bar and is among the part's best, or ties with them."""
        by_added: dict[int, list[tuple[np.ndarray, np.ndarray]]] = defaultdict(list)
        for low in range(0, self._size, STRIPE):
            # They are filled up to a multiple of eight, for `_reaching`.
            sums = np.zeros(min(STRIPE, self._size - low + -self._size % 8), np.uint16)
            added, rows = self._add_up(sums, low, None if allowed is None else allowed[low : low + STRIPE])
            by_added[added].append((rows + low, sums.take(rows)))
        completed = []
        for added, found in by_added.items():
            rows, sums = map(np.concatenate, zip(*found, strict=True))
            skipped = values_at(self._lists[added:], rows) * self._gains[added:, None]
            completed.append((rows, sums + skipped.sum(axis=0)))
        rows, totals = map(np.concatenate, zip(*completed, strict=True))
        return Contenders(rows, (totals - self._error) * self._least, (totals + self._error) * self._most)

    def _add_up(self, sums: np.ndarray, low: int, allowed: np.ndarray | None) -> tuple[int, np.ndarray]:
        """How many lists it took, and the rows of the stripe that are left."""
        for added, (one, rest) in enumerate(zip(self._lists, self._rests, strict=True)):
            skippable = rest < FULL / 2 if self._finds_bar else rest * self._most < self._bar
            if skippable and added >= self._fewest and one.length > max(CALL_COST, self._size // PASS_ROWS):
                affordable = one.length * len(sums) / self._size / LOOKUP_COST / (len(self._lists) - added)
                needed = self._needed(sums, allowed, rest)
                if needed > 0 and np.count_nonzero((eights := _reaching(sums, needed)) != 0) <= affordable:
                    return added, _rows(eights)
                # The stripes are much alike, so the later ones do not ask again.
                self._fewest = added + 1 if low else 0
            rows, values = one.between(low, low + STRIPE)
            # Rounding up keeps a row that holds any term apart from one that holds none.
            np.add.at(sums, rows, (values * np.float32(self._gains[added]) + 1).astype(np.uint16))
        return len(self._lists), _rows(_reaching(sums, max(self._needed(sums, allowed, 0), 1)))

    def _needed(self, sums: np.ndarray, allowed: np.ndarray | None, rest: float) -> int:
        """The sum below which a row is out, with `rest` at most to come. It also clears the rows not allowed."""
        if allowed is not None:
            sums[: len(allowed)] *= allowed
        if self._finds_bar:
            self._bar = max(self._bar, (_reached_by(sums, self._count) - self._error) * self._least)
        return int(min(self._bar / self._most - rest - self._error, FULL))


def _reaching(sums: np.ndarray, needed: int) -> np.ndarray:
    """Whether each row has such a sum. Few do, so they are looked through eight to a word."""
    return (sums >= needed).view(np.uint64)


def _rows(eights: np.ndarray) -> np.ndarray:
    words = (eights != 0).nonzero()[0]
    at = eights.take(words).view(bool).nonzero()[0]
    return words.take(at >> 3) * 8 + (at & 7)


def _reached_by(sums: np.ndarray, count: int) -> int:
    """A sum that `count` rows reach. The best of each of many groups of rows are enough to find a high one."""
    groups = max(GROUPS, 8 * count)
    if len(sums) > 2 * groups:
        sums = sums[: len(sums) // groups * groups].reshape(-1, groups).max(axis=0)
    return int(np.partition(sums, -count)[-count]) if len(sums) >= count else 0
