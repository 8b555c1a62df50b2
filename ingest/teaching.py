"""Learns a thing from a few of the owner's photos, and corrects a detector from photos marked "not this"."""

from dataclasses import dataclass

import numpy as np

from ingest.selfpaced import Pace, train
from ingest.selfpaced.linear import AnchoredLinear
from vqe.bank import Bank


@dataclass(frozen=True)
class Lesson:
    vector: tuple[float, ...]
    slope: float
    offset: float

    def scores(self, cosines: np.ndarray, background: np.ndarray) -> np.ndarray:
        """Log-odds from each part's cosine with `vector` and its background: [pictures, parts] to [pictures]."""
        return self.slope * cosines[:, 0] + self.offset


def learn(bank: Bank, examples: np.ndarray, rejected: np.ndarray, nearby: np.ndarray, others: np.ndarray) -> Lesson:
    """All pictures are [count, parts, width]; only `examples` must have any."""
    wholes = examples[:, 0]
    rest = np.concatenate([rejected[:, 0], nearby[:, 0], others[:, 0], 0.9 * wholes.mean(axis=0, keepdims=True)])
    start = wholes.mean(axis=0) - rest.mean(axis=0)
    features = np.concatenate([wholes, rest])
    labels = np.arange(len(features)) < len(wholes)
    model = train(AnchoredLinear(2 * start / (start @ start), 0.1), features, labels, pace=Pace(rounds=2)).model
    length = float(np.linalg.norm(model.coef_))
    return Lesson(tuple((model.coef_ / length).tolist()), 4 * length, 4 * model.intercept_)


def correct(bank: Bank, vector: np.ndarray, accepted: np.ndarray, rejected: np.ndarray) -> np.ndarray:
    """Moves `vector` away from what sets the rejected pictures apart from the accepted."""
    if not len(accepted) or not len(rejected):
        return vector
    centre = accepted[:, 0].mean(axis=0)
    away = rejected[:, 0].mean(axis=0) - centre
    return vector - 0.1 * (away - centre * (away @ centre) / (centre @ centre))
