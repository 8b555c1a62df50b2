"""Finds what pictures show: a concept through the inverted index, and anything else through FAISS."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sqlalchemy import Connection

from memexqa.catalog.vectors import read_vectors
from memexqa.indexing.derived.gallery import Nearest
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.search.kept import unshared_property
from vqe.adapter import shipped_adapter
from vqe.bank import margins
from vqe.calibration import SHOWN, SURE, library_shift, logit, sigmoid
from vqe.models import Model
from vqe.vectors import highest, project, unpack_wholes

UNSEEN = -1000.0  # the log-odds of an item that was not worth scoring
SHORTLIST = 256  # the nearest whole pictures, whose regions are then scored
ADAPTED = 24
QUOTA, QUOTA_FROM = 1000, 16_384  # matches; and the items among which a search always finds every one

Scale = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from pictures' cosines and backgrounds to log-odds


@dataclass
class Quota:
    """Lets a search stop at a thousand matches, since each one beyond the bank costs a look at its regions."""

    is_met: bool = False


@dataclass
class Pictures:
    """Scores are log-odds, in arrays indexed by item id. At least `depth` items of the mask `within` get one."""

    connection: Connection
    snapshot: Snapshot
    model: Model
    within: np.ndarray
    depth: int
    quota: Quota | None = None

    def unseen(self) -> np.ndarray:
        return np.full(len(self.within), UNSEEN, np.float32)

    @unshared_property
    def only(self) -> np.ndarray | None:
        """`within`, or None if that leaves nothing out."""
        return None if np.array_equal(self.within, self.snapshot.visible) else self.within

    def nearest(self, vector: np.ndarray) -> Nearest:
        return self.snapshot.gallery.nearest(vector, self.only)

    def tagged(self, concept: int) -> np.ndarray:
        """The scores of a concept of the bank."""
        snapshot, bank, odds = self.snapshot, self.model.bank(), self.unseen()
        ids, scores = snapshot.postings("visual", bank.vocabulary.names[concept])
        if self.depth and (missing := self.depth - int(self.within[ids].sum())) > 0:
            untagged = self.within.copy()
            untagged[ids] = False
            rest, _ = snapshot.gallery.nearest(bank.detectors[concept], untagged).first(max(missing, SHORTLIST))
            self._score(odds, rest, bank.detectors[concept], bank.scores)
        odds[ids] = tagged = logit(scores)
        imitated = []
        for namesake in bank.vocabulary.namesakes.get(concept, ()):
            holders, theirs = snapshot.postings("visual", bank.vocabulary.names[namesake])
            imitated.append(holders[logit(theirs) > odds[holders]])
        odds += library_shift(tagged, snapshot.count, words=1)
        for some in imitated:
            # A picture that is more of a teddy bear than of a bear may be shown for "bear", but proves none.
            odds[some] = np.minimum(odds[some], logit(np.array((SHOWN + SURE) / 2)))
        return odds

    def described(self, vector: np.ndarray, words: int, hinted: np.ndarray) -> np.ndarray:
        """The scores of any text. The whole library decides their shift, so no filter changes what is a match.

        The items `hinted` are scored too, however far their whole pictures lie.
        """
        odds, scale = self.unseen(), partial(self.model.bank().scores, words=words)
        anywhere = self.snapshot.gallery.nearest(vector)
        ids, stand_for = self._survey(odds, anywhere, vector, scale)
        shift = library_shift(odds[ids], self.snapshot.count, words, stand_for)
        self._go_down(odds, anywhere if self.only is None else self.nearest(vector), vector, scale, shift)
        self._score(odds, hinted, vector, scale)
        odds += shift
        return odds

    def adapted(self, ids: np.ndarray, odds: np.ndarray, vector: np.ndarray, words: int) -> np.ndarray:
        """What the model's adapter adds to the best few of some items' `odds` for a description: nothing on average."""
        gains, bank = np.zeros_like(odds), self.model.bank()
        best = highest(odds, ADAPTED)
        best = best[odds[best] > UNSEEN / 2]
        stored = read_vectors(self.connection, ids[best].tolist(), self.model.id, key_frames=True)
        if (adapter := shipped_adapter(self.model.id)) and stored.positions:
            background = stored.backgrounds()
            found = margins(project(stored.wholes, stored.regions, vector), background)
            adapted = adapter.scores(vector, unpack_wholes(stored.wholes), found.max(axis=1), background[:, 0])
            after, before = np.full((2, len(best)), UNSEEN, np.float32)
            _keep_best(after, stored.positions, adapted)
            _keep_best(before, stored.positions, bank.calibration.odds(found, words))
            gains[best] = after - before - (after - before).mean()
        return gains

    def taught(self, vector: np.ndarray, scale: Scale) -> np.ndarray:
        self._go_down(odds := self.unseen(), self.nearest(vector), vector, scale, shift=0)
        return odds

    def lower(self, odds: np.ndarray, vector: np.ndarray, nudged: np.ndarray, words: int) -> None:
        """Takes from each match what the owner's corrections took from its detector."""
        ids = np.flatnonzero(self.within & (odds >= logit(np.array(SHOWN / 2))))
        before, after = self._scores(ids, partial(self.model.bank().scores, words=words), vector, nudged)
        odds[ids] += np.minimum(after - before, 0)

    def _survey(
        self, odds: np.ndarray, nearest: Nearest, vector: np.ndarray, scale: Scale
    ) -> tuple[np.ndarray, np.ndarray]:
        """Scores enough items to tell how common a thing is, and says how many each stands for.

        If it overflows the shortlist, the thousands behind are sampled, and if it overflows those, the whole library.
        """
        ids, _ = nearest.first(SHORTLIST)
        self._score(odds, ids, vector, scale)
        stand_for, surveyed = np.ones(len(ids)), ids
        for wider in (nearest.roughly, lambda: np.flatnonzero(self.snapshot.visible)):
            if len(ids) < SHORTLIST or sigmoid(np.median(odds[ids[-SHORTLIST // 2 :]])) <= SHOWN:
                break
            known, surveyed = self.snapshot.mask(surveyed), wider()
            sample = surveyed[:: (stride := -(-len(surveyed) // SHORTLIST))]
            self._score(odds, sample := sample[~known[sample]], vector, scale)
            ids, stand_for = np.append(ids, sample), np.append(stand_for, np.full(len(sample), stride))
        return ids, stand_for

    def _go_down(self, odds: np.ndarray, nearest: Nearest, vector: np.ndarray, scale: Scale, shift: float) -> None:
        """Scores the nearest pictures until half a shortlist in a row has no match."""
        end, quota = max(SHORTLIST, self.depth), self.quota if np.count_nonzero(self.within) > QUOTA_FROM else None
        while True:
            self._score(odds, ids := nearest.first(end)[0], vector, scale)
            matching = odds[ids] + shift >= logit(np.array(SHOWN))
            if len(ids) < end or not matching[-SHORTLIST // 2 :].any():
                return
            if quota and np.count_nonzero(matching) >= QUOTA:
                quota.is_met = True
                return
            end += max(SHORTLIST // 2, end // 4)

    def _score(self, odds: np.ndarray, ids: np.ndarray, vector: np.ndarray, scale: Scale) -> None:
        new = ids[odds[ids] == UNSEEN]
        odds[new] = self._scores(new, scale, vector)[0]

    def _scores(self, ids: np.ndarray, scale: Scale, *vectors: np.ndarray) -> np.ndarray:
        """[vectors, ids]"""
        scores = np.full((len(vectors), len(ids)), UNSEEN, np.float32)
        for batch in self.snapshot.gallery.scored(ids, *vectors):
            for best, cosines in zip(scores, batch.cosines, strict=True):
                _keep_best(best, batch.positions, scale(cosines, batch.backgrounds))
        return scores


def _keep_best(best: np.ndarray, positions: np.ndarray | list[int], scores: np.ndarray) -> None:
    """From a score for each picture to one for each item: a video's is its best frame's."""
    np.maximum.at(best, positions, scores.astype(np.float32))
