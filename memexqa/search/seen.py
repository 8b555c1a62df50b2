"""Finds what pictures show: a concept through the inverted index, and anything else through FAISS."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sqlalchemy import Connection

from memexqa.catalog.vectors import StoredVectors, read_vectors
from memexqa.indexing.derived.snapshot import Snapshot
from vqe.adapter import shipped_adapter
from vqe.bank import margins
from vqe.calibration import SHOWN, SURE, library_shift, logit, sigmoid
from vqe.models import Model
from vqe.vectors import project, unpack_wholes

UNSEEN = -1000.0  # the log-odds of an item that was not worth scoring
SHORTLIST = 256  # the nearest whole pictures, whose regions are then scored
LONGEST_SHORTLIST = 16_384
HINTED = 32
ADAPTED = 24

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

    def tagged(self, concept: int) -> np.ndarray:
        """The scores of a concept of the bank."""
        snapshot, bank, odds = self.snapshot, self.model.bank(), self.unseen()
        ids, scores = snapshot.postings("visual", bank.vocabulary.names[concept])
        if (missing := self.depth - int(self.within[ids].sum())) > 0:
            untagged = self.within.copy()
            untagged[ids] = False
            rest, _ = snapshot.nearest(bank.detectors[concept], max(missing, SHORTLIST), untagged)
            self._score(odds, rest, bank.detectors[concept], bank.scores)
        odds[ids] = logit(scores)
        imitated = np.zeros(len(odds), bool)
        for namesake in bank.vocabulary.namesakes.get(concept, ()):
            holders, theirs = snapshot.postings("visual", bank.vocabulary.names[namesake])
            imitated[holders] |= logit(theirs) > odds[holders]
        odds += library_shift(odds[ids], snapshot.count, words=1)
        # A picture that is more of a teddy bear than of a bear may be shown for "bear", but proves none.
        odds[imitated] = np.minimum(odds[imitated], logit(np.array((SHOWN + SURE) / 2)))
        return odds

    def described(self, vector: np.ndarray, words: int, hints: np.ndarray) -> np.ndarray:
        """The scores of any text. The whole library decides their shift, so no filter changes what is a match.

        The items with the highest `hints` are scored too, however far their whole pictures lie.
        """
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
        self._score(odds, _highest(hints, self.within & (hints > 0), HINTED), vector, scale)
        return odds + shift

    def adapted(self, odds: np.ndarray, vector: np.ndarray, words: int) -> np.ndarray:
        """What the model's adapter adds to the best few of a description's `odds`. On average that is nothing."""
        gains, bank = np.zeros_like(odds), self.model.bank()
        stored = self._read(ids := _highest(odds, self.within & (odds > UNSEEN / 2), ADAPTED))
        if (adapter := shipped_adapter(self.model.id)) and stored.positions:
            background = stored.backgrounds()
            found = margins(project(stored.wholes, stored.regions, vector), background)
            adapted = adapter.scores(vector, unpack_wholes(stored.wholes), found.max(axis=1), background[:, 0])
            change = _best(adapted, stored, len(ids)) - _best(bank.calibration.odds(found, words), stored, len(ids))
            gains[ids] = change - change.mean()
        return gains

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
        if not (stored := self._read(ids)).positions:
            return np.full((len(vectors), len(ids)), UNSEEN, np.float32)
        found = (scale(project(stored.wholes, stored.regions, vector), stored.backgrounds()) for vector in vectors)
        return np.stack([_best(each, stored, len(ids)) for each in found])

    def _read(self, ids: np.ndarray) -> StoredVectors:
        return read_vectors(self.connection, ids.tolist(), self.model.id, self.snapshot.recent_vectors, key_frames=True)


def _best(scores: np.ndarray, stored: StoredVectors, items: int) -> np.ndarray:
    """From a score for each stored picture to one for each item: a video's is its best frame's."""
    best = np.full(items, UNSEEN, np.float32)
    np.maximum.at(best, stored.positions, scores.astype(np.float32))
    return best


def _highest(scores: np.ndarray, among: np.ndarray, count: int) -> np.ndarray:
    """Ids, in no order."""
    ids = np.flatnonzero(among)
    return ids[np.argpartition(-scores[ids], count)[:count]] if len(ids) > count else ids
