"""Trains one detector from its samples, staying near where it started."""

from dataclasses import dataclass

import numpy as np

from ingest.detectors.samples import Samples
from ingest.selfpaced import WELL, Pace, train
from ingest.selfpaced.curricula import ordered
from ingest.selfpaced.linear import AnchoredLinear
from ingest.selfpaced.schemes import Scheme, linear
from vqe.bank import LOGIT_SCALE

GAIN = LOGIT_SCALE / 4  # margins 8 apart lie on the two sides of the hinge
PACE = Pace(rounds=4, first_ages=(0.7, 0.7), stop_round=3, keep=WELL.keep)


@dataclass(frozen=True)
class Recipe:
    scheme: Scheme | None = linear  # None is batch training
    pace: Pace = PACE
    curriculum: bool = True
    strength: float = 0.003


def learn(detector: np.ndarray, samples: Samples, recipe: Recipe = Recipe()) -> np.ndarray:
    """The trained detector, on the scale of the one given."""
    positive = samples.positive
    if not positive.any():
        return detector
    # With the background as one more feature, the learner's scores are margins.
    features = np.column_stack([samples.vectors, (samples.background.mean() - samples.background) / LOGIT_SCALE])
    learner = AnchoredLinear(GAIN * np.append(detector, 1), recipe.strength)
    before = learner.decision_function(features)
    if recipe.scheme is None:
        model = learner.fit(features, positive)
    elif recipe.curriculum:
        first = (samples.tiers == 0) | (before >= np.median(before[positive]))
        scheme = ordered(recipe.scheme, samples.tiers, chains=positive)
        model = train(learner, features, positive, scheme=scheme, pace=recipe.pace, start=first).model
    else:
        model = train(learner, features, positive, scheme=recipe.scheme, pace=recipe.pace).model
    change = model.coef_[:-1] / GAIN - detector
    # All pictures share a large mean, so a move along it is a bias. It is set to leave the level midway between the
    # classes where it was, which the calibration relies on.
    mean = samples.vectors.mean(axis=0)
    middle = (samples.vectors[positive].mean(axis=0) + samples.vectors[~positive].mean(axis=0)) / 2
    return detector + change - mean * (change @ middle) / (mean @ middle)
