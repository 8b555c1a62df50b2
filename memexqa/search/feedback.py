"""Learns from a search's own results: MMPRF, and self-paced reranking (SPaR), both of Jiang et al. (2014).

Each modality is a matrix of features. Its first rows are the results, and its last are items that surely do not match.
"""

from collections.abc import Sequence

import numpy as np

from ingest.selfpaced.linear import AnchoredLinear
from ingest.selfpaced.schemes import mixture
from ingest.selfpaced.training import YOUNGEST_AGE, hinge

ROUNDS, ADMITTED = 2, 5  # of SPaR, and the positives that each adds
STRENGTH = 0.03  # of the regulariser, for features of about unit length


def most_likely(log_odds: np.ndarray, count: int) -> np.ndarray:
    """The items with the highest joint likelihood under [modalities, items]. Without quotas, that is the top sums."""
    return np.argsort(-log_odds.sum(axis=0), kind="stable")[:count]


def pseudo_labels(decisions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For [modalities, items], the label ±1 that costs each item least, and its mean hinge loss."""
    positive, negative = hinge(decisions).mean(axis=0), hinge(-decisions).mean(axis=0)
    return np.where(positive < negative, 1, -1), np.minimum(positive, negative)


class Feedback:
    """A linear classifier for each modality. Both methods return decision values [modalities, results]."""

    def __init__(self, modalities: Sequence[np.ndarray], results: int) -> None:
        self._modalities, self._results = modalities, results
        self._learners = [AnchoredLinear(np.zeros(features.shape[1]), STRENGTH) for features in modalities]

    def mmprf(self, scores: Sequence[np.ndarray], positives: int) -> np.ndarray:
        """`scores` are each modality's own for the results. It learns from its best, and then all from the shared."""
        alone = self._fit([self._chosen(most_likely(each[None], positives)) for each in scores])
        return self._fit([self._chosen(most_likely(alone, positives))] * len(scores))

    def spar(self, decisions: np.ndarray, positives: int) -> np.ndarray:
        """Goes on from `decisions`, which rest on so many `positives`."""
        for _ in range(ROUNDS):
            labels, losses = pseudo_labels(decisions)
            if not len(easiest := np.sort(losses[labels > 0])):
                break
            positives += ADMITTED
            age = easiest[positives] if positives < len(easiest) else 1.1 * easiest[-1]
            weights = mixture(losses, max(float(age), float(easiest[0]) + YOUNGEST_AGE))
            decisions = self._fit([labels * weights] * len(decisions))
        return decisions

    def _chosen(self, rows: np.ndarray) -> np.ndarray:
        return np.bincount(rows, minlength=self._results).astype(float)

    def _fit(self, signed_weights: Sequence[np.ndarray]) -> np.ndarray:
        """A result's weight is above zero if it counts as a match, and below if it counts as none."""
        decisions = []
        for learner, features, signed in zip(self._learners, self._modalities, signed_weights, strict=True):
            signed = np.append(signed, -np.ones(len(features) - self._results))
            learner.fit(features[signed != 0], signed[signed != 0], np.abs(signed[signed != 0]))
            decisions.append(learner.decision_function(features[: self._results]))
        return np.stack(decisions)
