"""The inverted index as a search sees it: several parts, less their dead rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from memexqa.indexing.derived.postings import bm25
from memexqa.indexing.derived.postings.lists import LOOKUP_COST, List, values_at
from memexqa.indexing.derived.postings.part import STEPS, Part
from memexqa.indexing.derived.postings.pruning import contenders
from memexqa.indexing.derived.terms import term_key

Terms = list[tuple[List, float]]  # a part's lists for a query's concepts, each with its weight times its rarity


@dataclass(frozen=True, eq=False)
class Living:
    part: Part
    live: np.ndarray | None  # by row, unless every row is

    @cached_property
    def dead(self) -> np.ndarray:
        return np.empty(0, np.intp) if self.live is None else np.flatnonzero(~self.live)

    def find(self, modality: str, term: str) -> List | None:
        return (self.part.concepts if modality == "visual" else self.part.words).find(term_key(modality, term))

    def holders(self, lists: Sequence[List]) -> list[int]:
        counts = [one.length for one in lists]
        if self.live is None:
            return counts
        if len(self.dead) * LOOKUP_COST * len(lists) < sum(counts):
            return list((counts - np.count_nonzero(values_at(lists, self.dead), axis=1)).tolist())
        return [int(np.count_nonzero(self.live.take(one.rows()))) for one in lists]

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
        ids, scores = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
        floors, bar, finalists = np.empty(0), 0.0, []
        for each, terms in self._weighed(weights) if count else ():
            found = contenders(each.part, terms, self._mean_length, each.allowed(within), count, bar)
            finalists.append((each.part, terms, found))
            if len(floors := np.concatenate([floors, found.floors])) >= count:
                floors = np.partition(floors, -count)[-count:]
                bar = float(floors[0])
        for part, terms, found in finalists:
            if len(rows := found.rows[found.ceilings >= bar]):
                ids.append(part.ids.take(rows))
                scores.append(self._exact(part, terms, rows))
        all_ids, all_scores = np.concatenate(ids), np.concatenate(scores)
        order = np.lexsort((all_ids, -all_scores))[: min(count, np.count_nonzero(all_scores))]
        return all_ids[order], all_scores[order]

    def scores(self, weights: Mapping[str, float], ids: np.ndarray) -> np.ndarray:
        """For each item, the sum of the concepts' BM25 scores times their weights. Only weights above 0 count."""
        scores = np.zeros(len(ids), np.float32)
        if weighed := self._weighed(weights):
            homes, rows = (by_id.take(ids, mode="clip") for by_id in self._places)
            for each, terms in weighed:
                if len(here := np.flatnonzero(homes == self._parts.index(each))):
                    scores[here] = self._exact(each.part, terms, rows.take(here).astype(np.intp))
        return scores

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
        impacts = values_at([one for one, _ in terms], rows).ravel()
        held = np.flatnonzero(impacts != 0)
        which, at = np.divmod(held, len(rows))
        holders = rows.take(at)
        damped = bm25.damping(part.lengths.take(holders).astype(float), self._mean_length)
        scores = bm25.impact(part.scores(holders, impacts.take(held)), damped)
        scores *= np.array([weight for _, weight in terms]).take(which)
        return np.bincount(at, scores, len(rows)).astype(np.float32)

    @cached_property
    def _mean_length(self) -> float:
        total = sum(each.part.total_length - each.part.lengths[each.dead].sum(dtype=float) for each in self._parts)
        return float(total / self._count) if total > 0 else 1.0

    @cached_property
    def _places(self) -> tuple[np.ndarray, np.ndarray]:
        """By item id: its part, or -1, and its row there. The last entry stands for every higher id."""
        size = 2 + max(int(each.part.ids.max(initial=0)) for each in self._parts)
        homes, rows = np.full(size, -1, np.int16), np.zeros(size, np.uint32)
        for number, each in enumerate(self._parts):
            live = np.arange(len(each.part.ids)) if each.live is None else np.flatnonzero(each.live)
            ids = each.part.ids.take(live).astype(np.intp)
            homes[ids], rows[ids] = number, live
        return homes, rows
