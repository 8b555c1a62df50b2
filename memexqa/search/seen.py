"""Finds what pictures show: a concept through the inverted index, and anything else through FAISS."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from memexqa.catalog.vectors import read_vectors
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.indexing.derived.terms import MODALITIES
from memexqa.search.ranking import bm25
from vqe.calibration import SHOWN, library_shift, logit, sigmoid
from vqe.models import Model
from vqe.vectors import project

UNSEEN = -30.0  # the log-odds of an item that was not worth scoring
SHORTLIST = 256  # the nearest whole pictures, whose regions are then scored
LONGEST_SHORTLIST = 16_384
PROMINENCE = 0.3  # log-odds between the highest BM25 score and none


class Pictures:
    """Scores are log-odds, in arrays indexed by item id."""

    def __init__(self, connection: Connection, snapshot: Snapshot, model: Model) -> None:
        self._connection, self._snapshot, self._model = connection, snapshot, model

    def tagged(self, concept: int, within: np.ndarray, depth: int) -> tuple[np.ndarray, np.ndarray]:
        """Every item tagged with a concept, then at least `depth` of `within`; and a bonus for ranking them."""
        snapshot, bank = self._snapshot, self._model.bank()
        ids, scores = snapshot.postings("visual", bank.vocabulary.names[concept])
        odds, bonus = self._unseen(), np.zeros(len(within), np.float32)
        if (missing := depth - int(within[ids].sum())) > 0:
            untagged = within.copy()
            untagged[ids] = False
            rest, _ = snapshot.nearest(bank.detectors[concept], max(missing, SHORTLIST), untagged)
            odds[rest] = self.score(rest, bank.detectors[concept], words=1)
        if len(ids):
            odds[ids] = logit(scores)
            column = MODALITIES.index("visual")
            mean_length = snapshot.total_lengths[column] / snapshot.count
            bonus[ids] = bm25(scores, snapshot.lengths[ids, column], mean_length, len(ids), snapshot.count)
            bonus *= PROMINENCE / bonus.max()
        return odds + library_shift(odds[ids], snapshot.count, words=1), bonus

    def near(self, vector: np.ndarray, words: int, within: np.ndarray, depth: int) -> np.ndarray:
        """Goes down the nearest pictures of `within` until matches dry up, and at least to `depth`."""
        snapshot, odds = self._snapshot, self._unseen()
        # The whole library decides the shift, so that a filter does not change what counts as a match.
        count = max(SHORTLIST, depth)
        best = self._extend(odds, vector, words, snapshot.visible, count)
        shift = library_shift(odds[best], snapshot.count, words)
        ids = best if (snapshot.visible == within).all() else self._extend(odds, vector, words, within, count)
        while len(ids) == count < LONGEST_SHORTLIST and (sigmoid(odds[ids[-count // 4 :]] + shift) >= SHOWN).any():
            count *= 4
            ids = self._extend(odds, vector, words, within, count)
        return odds + shift

    def score(self, ids: Sequence[int] | np.ndarray, vector: np.ndarray, words: int) -> np.ndarray:
        """In the order of `ids`."""
        stored = read_vectors(self._connection, list(map(int, ids)), self._model.id)
        odds = np.full(len(ids), UNSEEN, np.float32)
        if stored.positions:
            cosines = project(stored.wholes, stored.regions, vector)
            odds[stored.positions] = self._model.bank().scores(cosines, stored.backgrounds(), words)
        return odds

    def _extend(self, odds: np.ndarray, vector: np.ndarray, words: int, within: np.ndarray, count: int) -> np.ndarray:
        ids, _ = self._snapshot.nearest(vector, count, within)
        new = ids[odds[ids] == UNSEEN]
        odds[new] = self.score(new, vector, words)
        return ids

    def _unseen(self) -> np.ndarray:
        return np.full(len(self._snapshot.visible), UNSEEN, np.float32)
