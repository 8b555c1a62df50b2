"""Reorders a search's best results by what they have in common. It changes no probability, and so admits nothing."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from memexqa.search.executor import View
from memexqa.search.features import Features, concepts_in, draw
from memexqa.search.feedback import Feedback
from memexqa.search.matches import Matches
from vqe.calibration import SHOWN

POOL = 150  # the results that may move
ASKED_WEIGHT = 1.0  # of SPaR's score, when reranking is asked of a kind of query that goes without it
FEWEST_MATCHES = 6
POSITIVES, NEGATIVES = 10, 100
CONCEPT_SCALE = 0.25  # brings a picture's tags to about the spread of its vector


@dataclass(frozen=True)
class Reranking:
    ids: np.ndarray  # the pool, in its first order
    mmprf: np.ndarray  # the modalities' mean decision values, which are near 1 for a match and -1 for none
    spar: np.ndarray

    @classmethod
    def learn(cls, view: View, matches: Matches, ranked: np.ndarray, concepts: dict[str, float]) -> Self | None:
        """`ranked` are ids, the best first, and `concepts` the query's. None if there is too little to learn from."""
        ids, found = ranked[:POOL], int((matches.probability >= SHOWN).sum())
        unlikely = matches.passes & (matches.probability < SHOWN / 2)
        unlikely[ids[: 2 * POSITIVES]] = False
        if min(found, len(negatives := draw(unlikely, NEGATIVES))) < FEWEST_MATCHES:
            return None
        features = Features.read(view, np.concatenate([ids, negatives]))
        names = concepts_in(features.tags[: len(ids)])
        tags = features.scores(names)
        by_concepts = tags[: len(ids)] @ np.array([concepts.get(name, 0) for name in names], np.float32)
        feedback, positives = Feedback([features.wholes, CONCEPT_SCALE * tags], len(ids)), min(POSITIVES, found // 2)
        first = feedback.mmprf([matches.rank[ids], by_concepts], positives)
        return cls(ids, first.mean(axis=0), feedback.spar(first, positives).mean(axis=0))

    def reorder(self, matches: Matches, ranked: np.ndarray, gains: np.ndarray) -> np.ndarray:
        """`ranked`, after adding `gains` to the pool's ranks."""
        return np.concatenate([self.ids[np.argsort(-(matches.rank[self.ids] + gains), kind="stable")], ranked[POOL:]])
