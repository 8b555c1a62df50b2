"""Finds what pictures show: a concept through the inverted index, and anything else through FAISS."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sqlalchemy import Connection

from memexqa.catalog.vectors import read_vectors
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.indexing.derived.terms import MODALITIES
from memexqa.search.ranking import bm25
from vqe.calibration import SHOWN, library_shift, logit, sigmoid
from vqe.models import Model
from vqe.vectors import project

UNSEEN = -1000.0  # the log-odds of an item that was not worth scoring
SHORTLIST = 256  # the nearest whole pictures, whose regions are then scored
LONGEST_SHORTLIST = 16_384
PROMINENCE = 0.3  # log-odds between the highest BM25 score and none

Scale = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from pictures' cosines and backgrounds to log-odds


@dataclass
class Pictures:
    """Scores are log-odds, in arrays indexed by item id. At least `depth` items of the mask `within` get one."""

    connection: Connection
    snapshot: Snapshot
    model: Model
    within: np.ndarray
    depth: int

    def unseen(self) -> np.ndarray:
        return np.full(len(self.within), UNSEEN, np.float32)

    def tagged(self, concept: int) -> tuple[np.ndarray, np.ndarray]:
        """The scores of a concept of the bank, and a bonus that ranks a picture of little else higher."""
        snapshot, bank = self.snapshot, self.model.bank()
        ids, scores = snapshot.postings("visual", bank.vocabulary.names[concept])
        odds, bonus = self.unseen(), np.zeros(len(self.within), np.float32)
        if (missing := self.depth - int(self.within[ids].sum())) > 0:
            untagged = self.within.copy()
            untagged[ids] = False
            rest, _ = snapshot.nearest(bank.detectors[concept], max(missing, SHORTLIST), untagged)
            self._score(odds, rest, bank.detectors[concept], bank.scores)
        if len(ids):
            odds[ids] = logit(scores)
            column = MODALITIES.index("visual")
            mean_length = snapshot.total_lengths[column] / snapshot.count
            bonus[ids] = bm25(scores, snapshot.lengths[ids, column], mean_length, len(ids), snapshot.count)
            bonus *= PROMINENCE / bonus.max()
        return odds + library_shift(odds[ids], snapshot.count, words=1), bonus

    def described(self, vector: np.ndarray, words: int) -> np.ndarray:
        """The scores of any text. The whole library decides their shift, so no filter changes what is a match."""
        snapshot, odds, scale = self.snapshot, self.unseen(), partial(self.model.bank().scores, words=words)
        anywhere = self._nearest(vector, snapshot.visible)
        self._score(odds, anywhere[:SHORTLIST], vector, scale)
        best = odds[anywhere[:SHORTLIST]]
        if len(anywhere) > SHORTLIST and np.median(best[SHORTLIST // 2 :]) > logit(np.array(SHOWN)):
            # A common thing overflows the shortlist. A sample of the pictures behind it tells how common.
            stride = -(-len(anywhere) // SHORTLIST)
            self._score(odds, sample := anywhere[SHORTLIST::stride], vector, scale)
            best = np.concatenate([best, np.repeat(odds[sample], stride)])
        shift = library_shift(best, snapshot.count, words)
        nearest = anywhere if np.array_equal(snapshot.visible, self.within) else self._nearest(vector, self.within)
        self._go_down(odds, nearest, vector, scale, shift)
        return odds + shift

    def taught(self, vector: np.ndarray, scale: Scale) -> np.ndarray:
        self._go_down(odds := self.unseen(), self._nearest(vector, self.within), vector, scale, shift=0)
        return odds

    def lower(self, odds: np.ndarray, vector: np.ndarray, nudged: np.ndarray, words: int) -> None:
        """Takes from each match what the owner's corrections took from its detector."""
        ids = np.flatnonzero(self.within & (sigmoid(odds) >= SHOWN / 2))
        scale = partial(self.model.bank().scores, words=words)
        before, after = self._scores(ids, scale, vector, nudged)
        odds[ids] += np.minimum(after - before, 0)

    def _nearest(self, vector: np.ndarray, within: np.ndarray) -> np.ndarray:
        return self.snapshot.nearest(vector, max(LONGEST_SHORTLIST, self.depth), within)[0]

    def _go_down(self, odds: np.ndarray, nearest: np.ndarray, vector: np.ndarray, scale: Scale, shift: float) -> None:
        """Scores the nearest pictures until half a shortlist in a row has no match."""
        end = max(SHORTLIST, self.depth)
        self._score(odds, nearest[:end], vector, scale)
        while end < len(nearest) and sigmoid(odds[nearest[end - SHORTLIST // 2 : end]].max() + shift) >= SHOWN:
            start, end = end, end + max(SHORTLIST // 2, end // 4)
            self._score(odds, nearest[start:end], vector, scale)

    def _score(self, odds: np.ndarray, ids: np.ndarray, vector: np.ndarray, scale: Scale) -> None:
        new = ids[odds[ids] == UNSEEN]
        odds[new] = self._scores(new, scale, vector)[0]

    def _scores(self, ids: np.ndarray, scale: Scale, *vectors: np.ndarray) -> np.ndarray:
        """[vectors, ids]"""
        stored = read_vectors(self.connection, ids.tolist(), self.model.id, self.snapshot.recent_vectors)
        odds = np.full((len(vectors), len(ids)), UNSEEN, np.float32)
        for row, vector in zip(odds, vectors if stored.positions else (), strict=False):
            row[stored.positions] = scale(project(stored.wholes, stored.regions, vector), stored.backgrounds())
        return odds
