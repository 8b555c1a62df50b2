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
PASS_ROWS = 32  # rows of the sums that are scanned in the time that one posting is added
SHORT_SHARE = 1 / 6  # of the rows; essential lists that hold fewer are followed, and no pass is made
GROUPS = 4096

Terms = Sequence[tuple[List, float]]  # a part's lists for a query's concepts, each with its weight times its rarity


class Contenders(NamedTuple):
    rows: np.ndarray
    floors: np.ndarray  # each row's score lies between these two
    ceilings: np.ndarray


class Left(NamedTuple):
    """Of a stripe."""

    added: int  # lists
    rows: np.ndarray
    sums: np.ndarray


class Pruning:
    """Of one part. `bar` is a score that `count` items are known to reach, or 0."""

    def __init__(self, part: Part, terms: Terms, mean_length: float, count: int, bar: float) -> None:
        terms = sorted(terms, key=lambda term: -term[1] * term[0].peak / term[0].length)
        self._lists, self._size = [one for one, _ in terms], len(part.ids)
        self._count, self._bar, self._finds_bar = count, bar, bar <= 0
        weights = np.array([weight for _, weight in terms])
        bounds = weights * [one.peak for one in self._lists]
        # The highest possible sum fills 16 bits, less some room for rounding.
        scale = (FULL - len(terms) - 1) / bounds.sum()
        self._gains, self._rests = weights * scale, [*(bounds * scale)[::-1].cumsum()[::-1].tolist(), 0]
        self._least, self._most = (drift / scale / FULL for drift in part.drift(mean_length))  # from sums to scores
        # A stored impact is off by at most one step, and its product with the gain is rounded.
        self._error = float(self._gains.sum()) + len(terms) + 1

    def contenders(self, allowed: np.ndarray | None) -> Contenders:
        """Includes every allowed row that reaches the bar and is among the part's best, or ties with them."""
        essential = sum(self._needed(added) <= 0 for added in range(len(self._lists)))  # a contender is in one of them
        are_short = 0 < sum(one.length for one in self._lists[:essential]) < self._size * SHORT_SHARE
        by_added: dict[int, list[tuple[np.ndarray, np.ndarray]]] = defaultdict(list)
        zeros = np.zeros(min(STRIPE, self._size), np.uint16)
        for low in range(0, self._size, STRIPE):
            sums, mask = zeros[: self._size - low], None if allowed is None else allowed[low : low + STRIPE]
            if are_short and not self._finds_bar:
                left = self._follow(sums, low, mask, essential)
            else:
                left = self._scan(sums, low, mask)
            by_added[left.added].append((left.rows + low, left.sums))
        completed = []
        for added, found in by_added.items():
            rows, sums = map(np.concatenate, zip(*found, strict=True))
            skipped = values_at(self._lists[added:], rows) * self._gains[added:, None]
            completed.append((rows, sums + skipped.sum(axis=0)))
        rows, totals = map(np.concatenate, zip(*completed, strict=True))
        return Contenders(rows, (totals - self._error) * self._least, (totals + self._error) * self._most)

    def _scan(self, sums: np.ndarray, low: int, allowed: np.ndarray | None) -> Left:
        """Finds what is left by passes over all the sums, which it takes and leaves at 0."""
        for added in range(len(self._lists) + 1):
            if (last := added == len(self._lists)) or self._is_worth_a_pass(added):
                if allowed is not None:
                    sums *= allowed
                if self._finds_bar:
                    self._bar = max(self._bar, (_reached_by(sums, self._count) - self._error) * self._least)
                reached = sums >= max(needed := self._needed(added), 1)
                if last or (needed > 0 and self._are_few(reached, added, len(sums))):
                    break
            self._add(sums, added, *self._lists[added].between(low, low + STRIPE))
        left = Left(added, rows := reached.nonzero()[0], sums.take(rows))
        sums.fill(0)
        return left

    def _follow(self, sums: np.ndarray, low: int, allowed: np.ndarray | None, essential: int) -> Left:
        """The same for short essential lists. It touches only their rows, which is quicker than any pass."""
        spans = [one.between(low, low + STRIPE) for one in self._lists[:essential]]
        for added, span in enumerate(spans):
            self._add(sums, added, *span)
        touched = np.concatenate([rows for rows, _ in spans])
        if allowed is not None:
            sums[touched[~allowed.take(touched)]] = 0
        for added in range(essential, len(self._lists) + 1):
            needed = max(self._needed(added), 1)
            if (last := added == len(self._lists)) or self._lists[added].length * len(sums) > len(touched) * self._size:
                reached = sums.take(touched) >= needed
                if last or self._are_few(reached, added, len(sums)):
                    break
            rows, values = self._lists[added].between(low, low + STRIPE)
            hits = (sums.take(rows) >= needed).nonzero()[0]
            self._add(sums, added, rows.take(hits), values.take(hits))
        rows = np.sort(touched.take(reached.nonzero()[0]))
        rows = rows[np.diff(rows, prepend=-1) > 0]  # np.unique hashes, which is slower
        left = Left(added, rows, sums.take(rows))
        sums[touched] = 0
        return left

    def _add(self, sums: np.ndarray, number: int, rows: np.ndarray, values: np.ndarray) -> None:
        # Rounding up keeps a row that holds any term apart from one that holds none.
        np.add.at(sums, rows, (values * np.float32(self._gains[number]) + 1).astype(np.uint16))

    def _needed(self, added: int) -> int:
        """The sum of so many lists below which a row is out."""
        return int(min(self._bar / self._most - self._rests[added] - self._error, FULL))

    def _is_worth_a_pass(self, added: int) -> bool:
        skippable = self._rests[added] < FULL / 2 if self._finds_bar else self._needed(added) > 0
        return skippable and self._lists[added].length > max(CALL_COST, self._size // PASS_ROWS)

    def _are_few(self, reached: np.ndarray, added: int, rows: int) -> bool:
        """Whether to search the remaining lists for those is quicker than to add so many rows of the next."""
        searches = int(np.count_nonzero(reached)) * (len(self._lists) - added)
        return searches * LOOKUP_COST <= self._lists[added].length * rows / self._size


def _reached_by(sums: np.ndarray, count: int) -> int:
    """A sum that `count` rows reach. The best of each of many groups of rows are enough to find a high one."""
    groups = max(GROUPS, 8 * count)
    if len(sums) > 2 * groups:
        sums = sums[: len(sums) // groups * groups].reshape(-1, groups).max(axis=0)
    return int(np.partition(sums, -count)[-count]) if len(sums) >= count else 0
