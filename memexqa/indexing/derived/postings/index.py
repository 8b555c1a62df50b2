"""The inverted index as a search sees it: several parts, less their dead rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from memexqa.indexing.derived.postings import bm25
from memexqa.indexing.derived.postings.lists import LOOKUP_COST, List, are_few, values_at
from memexqa.indexing.derived.postings.part import STEPS, Part
from memexqa.indexing.derived.postings.pruning import Pruning, Terms
from memexqa.indexing.derived.terms import term_key


@dataclass(frozen=True, eq=False)
class Living:
    part: Part
    live: np.ndarray | None  # by row, unless every row is
    _holders: dict[List, int] = field(default_factory=dict)

    @cached_property
    def dead(self) -> np.ndarray:
        return np.empty(0, np.intp) if self.live is None else np.flatnonzero(~self.live)

    def find(self, modality: str, term: str) -> List | None:
        return (self.part.concepts if modality == "visual" else self.part.words).find(term_key(modality, term))

    def holders(self, lists: Sequence[List]) -> list[int]:
        if self.live is None:
            return [one.length for one in lists]
        new = [one for one in lists if one not in self._holders]
        if are_few(len(self.dead), new):
            counts = [one.length for one in new] - np.count_nonzero(values_at(new, self.dead), axis=1)
        else:
            counts = np.array([np.count_nonzero(self.live.take(one.rows())) for one in new])
        self._holders.update(zip(new, counts.tolist(), strict=True))
        return [self._holders[one] for one in lists]

    def allowed(self, within: np.ndarray | None) -> np.ndarray | None:
        if within is None:
            return self.live
        return within.take(self.part.ids) if self.live is None else within.take(self.part.ids) & self.live


class InvertedIndex:
    def __init__(self, parts: Sequence[Living]) -> None:
        # The largest comes first, as it sets the highest bar for the others.
        self._parts = sorted(parts, key=lambda each: -len(each.part.ids))
        self._count = sum(len(each.part.ids) - len(each.dead) for each in parts)

    def postings(self, modality: str, term: str) -> tuple[np.ndarray, np.ndarray]:
        """The items that hold a term, and its frequency in each."""
        ids, frequencies = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
        for each in self._parts:
            if found := each.find(modality, term):
                rows, values = found.rows(), found.values
                if each.live is not None:
                    live = each.live.take(rows)
                    rows, values = rows[live], values[live]
                ids.append(each.part.ids.take(rows))
                if modality == "visual":
                    frequencies.append(each.part.scores(rows, values))
                else:
                    frequencies.append(values / np.float32(STEPS if modality == "sound" else 1))
        return np.concatenate(ids), np.concatenate(frequencies)

    def holders(self, modality: str, term: str) -> int:
        return sum(each.holders([found])[0] for each in self._parts if (found := each.find(modality, term)))

    def best(
        self, weights: Mapping[str, float], count: int, within: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The `count` items of the mask `within` that `scores` puts highest above 0, and their scores.

        Of two equals, the lower id comes first.
        """
        if within is not None and np.count_nonzero(within) * len(weights) * LOOKUP_COST < self._count:
            scores = self.scores(weights, ids := np.flatnonzero(within))
        else:
            ids, scores = self._finalists(weights, count, within)
        order = np.lexsort((ids, -scores))[: min(count, np.count_nonzero(scores))]
        return ids[order], scores[order]

    def scores(self, weights: Mapping[str, float], ids: np.ndarray) -> np.ndarray:
        """For each item, the sum of the concepts' BM25 scores times their weights. Only weights above 0 count."""
        scores = np.zeros(len(ids), np.float32)
        for each, terms in self._weighed(weights):
            held = (rows := each.part.rows_of(ids)) >= 0
            if len(here := np.flatnonzero(held if each.live is None else held & each.live.take(rows))):
                scores[here] = self._exact(each.part, terms, rows.take(here))
        return scores

    def _finalists(
        self, weights: Mapping[str, float], count: int, within: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The `count` best items with their scores, among the few others that the bounds could not tell from them."""
        floors, bar, contenders = np.empty(0), 0.0, []
        for each, terms in self._weighed(weights) if count else ():
            found = Pruning(each.part, terms, self._mean_length, count, bar).contenders(each.allowed(within))
            contenders.append((each.part, terms, found))
            if len(floors := np.concatenate([floors, found.floors])) >= count:
                floors = np.partition(floors, -count)[-count:]
                bar = float(floors[0])
        ids, scores = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
        for part, terms, found in contenders:
            if len(rows := found.rows[found.ceilings >= bar]):
                ids.append(part.ids.take(rows))
                scores.append(self._exact(part, terms, rows))
        return np.concatenate(ids), np.concatenate(scores)

    def _weighed(self, weights: Mapping[str, float]) -> list[tuple[Living, Terms]]:
        holders = {name: 0 for name, weight in weights.items() if weight > 0}
        lists = [{name: one for name in holders if (one := each.find("visual", name))} for each in self._parts]
        for each, found in zip(self._parts, lists, strict=True):
            for name, count in zip(found, each.holders(list(found.values())), strict=True):
                holders[name] += count
        rare = {name: weights[name] * bm25.rarity(count, self._count) for name, count in holders.items()}
        return [
            (each, [(one, rare[name]) for name, one in found.items()])
            for each, found in zip(self._parts, lists, strict=True)
            if found
        ]

    def _exact(self, part: Part, terms: Terms, rows: np.ndarray) -> np.ndarray:
        lists, weights = zip(*terms, strict=True)
        if are_few(len(rows), lists):
            stored = values_at(lists, rows)
            which, at = (stored != 0).nonzero()
            scores = self._impacts(part, rows.take(at), stored[which, at]) * np.take(weights, which)
            return np.bincount(at, scores, len(rows)).astype(np.float32)
        wanted, sums = np.zeros(len(part.ids), bool), np.zeros(len(part.ids))
        wanted[rows] = True
        for one, weight in terms:
            held = wanted.take(holders := one.rows()).nonzero()[0]
            holders = holders.take(held)
            np.add.at(sums, holders, self._impacts(part, holders, one.values.take(held)) * weight)
        return sums.take(rows).astype(np.float32)

    def _impacts(self, part: Part, rows: np.ndarray, stored: np.ndarray) -> np.ndarray:
        """At the library's mean length."""
        damped = bm25.damping(part.lengths.take(rows).astype(float), self._mean_length)
        return bm25.impact(part.scores(rows, stored), damped)

    @cached_property
    def _mean_length(self) -> float:
        total = sum(each.part.total_length - each.part.lengths[each.dead].sum(dtype=float) for each in self._parts)
        return float(total / self._count) if total > 0 else 1.0
