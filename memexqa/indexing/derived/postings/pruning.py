"""Narrows a weighted sum of concepts down to the few rows that may be among its best.

This is MaxScore (Turtle and Flood, 1995), a list at a time. Lists are added up in 16-bit integers, those that tell the
most for their length first. Once few rows can still reach the bar, the remaining lists are only searched for those.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from memexqa.indexing.derived.postings.lists import LOOKUP_COST, List, values_at
from memexqa.indexing.derived.postings.part import FULL, Part

PASS_ROWS = 24  # rows of the sums that are scanned in the time that one posting is added
FEWEST_SKIPPED = 4096  # postings that are quicker to add than to decide about
GROUPS = 4096


class Contenders(NamedTuple):
    rows: np.ndarray
    floors: np.ndarray  # each row's score lies between these two
    ceilings: np.ndarray


def contenders(
    part: Part,
    terms: Sequence[tuple[List, float]],
    mean_length: float,
    allowed: np.ndarray | None,
    count: int,
    bar: float,
) -> Contenders:
    """Includes every allowed row that scores `bar` or more and is among the part's `count` best, or ties with them."""
    terms = sorted(terms, key=lambda term: -term[1] * term[0].peak / term[0].length)
    lists, size = [one for one, _ in terms], len(part.ids)
    highest = FULL - len(terms) - 1  # what the highest possible sum is scaled to, with room for rounding
    unit = sum(weight * one.peak for one, weight in terms) / FULL / highest  # the score that a sum of 1 stands for
    gains = np.array([weight / FULL / unit for _, weight in terms], np.float32)
    least, most = (unit * drift for drift in part.drift(mean_length))
    # A stored impact is off by at most one step, and its product with the gain is rounded.
    error = float(gains.sum()) + len(terms) + 1
    rests = [*accumulate((gain * one.peak for one, gain in zip(lists[::-1], gains[::-1].tolist(), strict=True)))][::-1]

    sums, added, seeded = np.zeros(size, np.uint16), 0, bar > 0
    for one, rest in zip(lists, rests, strict=True):
        ahead = sum(each.length for each in lists[added:])
        if one.length > max(FEWEST_SKIPPED, size // PASS_ROWS) and (seeded or rest < highest / 2):
            if allowed is not None:
                sums *= allowed
            if not seeded:
                bar = max(bar, (_reached_by(sums, count) - error) * least)
            if (needed := int(bar / most - rest - error)) > 0:
                left = np.count_nonzero(hopeful := sums >= min(needed, FULL))
                if left * LOOKUP_COST * (len(lists) - added) < min(ahead, 2 * one.length):
                    break
        # Rounding up keeps a row that holds any term apart from one that holds none.
        np.add.at(sums, one.rows(), (one.values * gains[added] + 1).astype(np.uint16))
        added += 1
    else:
        if allowed is not None:
            sums *= allowed
        if not seeded:
            bar = max(bar, (_reached_by(sums, count) - error) * least)
        hopeful = sums >= np.clip(int(bar / most - error), 1, FULL)
    rows = np.flatnonzero(hopeful)
    totals = sums.take(rows) + gains[added:].astype(float) @ values_at(lists[added:], rows)
    return Contenders(rows, (totals - error) * least, (totals + error) * most)


def _reached_by(sums: np.ndarray, count: int) -> int:
    """A sum that `count` rows reach. The best of each of many groups of rows are enough to find a high one."""
    groups = max(GROUPS, 8 * count)
    if len(sums) > 2 * groups:
        sums = sums[: len(sums) // groups * groups].reshape(-1, groups).max(axis=0)
    return int(np.partition(sums, -count)[-count]) if len(sums) >= count else 0
