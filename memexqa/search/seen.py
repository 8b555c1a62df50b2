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
            self._extend(odds, bank.detectors[concept], bank.scores, untagged, max(missing, SHORTLIST))
        if len(ids):
            odds[ids] = logit(scores)
            column = MODALITIES.index("visual")
            mean_length = snapshot.total_lengths[column] / snapshot.count
            bonus[ids] = bm25(scores, snapshot.lengths[ids, column], mean_length, len(ids), snapshot.count)
            bonus *= PROMINENCE / bonus.max()
        return odds + library_shift(odds[ids], snapshot.count, words=1), bonus

    def described(self, vector: np.ndarray, words: int) -> np.ndarray:
        """The scores of any text. The whole library decides their shift, so no filter changes what is a match."""
        odds, scale = self.unseen(), partial(self.model.bank().scores, words=words)
        best = self._extend(odds, vector, scale, self.snapshot.visible, max(SHORTLIST, self.depth))
        shift = library_shift(odds[best], self.snapshot.count, words)
        searched = best if np.array_equal(self.snapshot.visible, self.within) else None
        return self.near(vector, scale, odds, shift, searched)

    def near(
        self, vector: np.ndarray, scale: Scale, odds: np.ndarray, shift: float = 0, ids: np.ndarray | None = None
    ) -> np.ndarray:
        """Goes down the nearest pictures until matches dry up. `ids` are the first shortlist, if that is scored."""
        count = max(SHORTLIST, self.depth)
        ids = self._extend(odds, vector, scale, self.within, count) if ids is None else ids
        while len(ids) == count < LONGEST_SHORTLIST and (sigmoid(odds[ids[-count // 4 :]] + shift) >= SHOWN).any():
            count *= 4
            ids = self._extend(odds, vector, scale, self.within, count)
        return odds + shift

    def lower(self, odds: np.ndarray, vector: np.ndarray, nudged: np.ndarray, words: int) -> None:
        """Takes from each match what the owner's corrections took from its detector."""
        ids = np.flatnonzero(self.within & (sigmoid(odds) >= SHOWN / 2))
        scale = partial(self.model.bank().scores, words=words)
        before, after = self._scores(ids, scale, vector, nudged)
        odds[ids] += np.minimum(after - before, 0)

    def _extend(self, odds: np.ndarray, vector: np.ndarray, scale: Scale, within: np.ndarray, count: int) -> np.ndarray:
        ids, _ = self.snapshot.nearest(vector, count, within)
        new = ids[odds[ids] == UNSEEN]
        odds[new] = self._scores(new, scale, vector)[0]
        return ids

    def _scores(self, ids: np.ndarray, scale: Scale, *vectors: np.ndarray) -> np.ndarray:
        """[vectors, ids]"""
        stored = read_vectors(self.connection, ids.tolist(), self.model.id)
        odds = np.full((len(vectors), len(ids)), UNSEEN, np.float32)
        for row, vector in zip(odds, vectors if stored.positions else (), strict=False):
            row[stored.positions] = scale(project(stored.wholes, stored.regions, vector), stored.backgrounds())
        return odds
