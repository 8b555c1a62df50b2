"""Fits the fusion's weights, and decides for each kind of query whether reranking helps."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from memexqa.fitting.runs import Gathered, Ranked, paired_gain
from memexqa.search.fusion import Signal
from memexqa.search.seen import UNSEEN

RERANKING_WEIGHTS = (0.25, 0.5, 1.0, 2.0)
RIDGE = 1e-3
LEAST_WRITTEN = 0.1  # so that LM-JM still orders a search of words alone, whose matches all have the same odds


def fit_weights(trials: Sequence[Gathered]) -> dict[Signal, float]:
    """Minimises the cross-entropy of each right photo against all wrong ones. No evidence may count against an item."""
    names = [name for name in get_args(Signal) if any(name in trial.signals for trial in trials)]
    sides = []
    for trial in trials:
        rows = np.column_stack([trial.odds, *(trial.signals.get(name, 0 * trial.odds) for name in names)])
        scored = trial.odds > UNSEEN / 2
        sides.append((rows[scored & trial.truth].astype(float), rows[scored & ~trial.truth].astype(float)))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = RIDGE * len(sides) * weights @ weights, 2 * RIDGE * len(sides) * weights
        for right, wrong in sides:
            rivals = logsumexp(scores := wrong @ weights)
            deficits = rivals - right @ weights
            total += np.logaddexp(0, deficits).mean()
            slope += expit(deficits) @ (np.exp(scores - rivals) @ wrong - right) / len(right)
        return total, slope

    bounds = [(0.05, None)] + [(0, None)] * len(names)
    picture, *others = minimize(loss, np.ones(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    fitted = {name: round(float(weight / picture), 2) for name, weight in zip(names, others, strict=True)}
    return fitted | {"written": max(fitted.get("written", 0), LEAST_WRITTEN)}


def choose_reranking(trials: Sequence[Ranked]) -> float:
    """The weight whose gain is surest, or 0 if no gain exceeds its standard error."""
    before = [trial.precision() for trial in trials]
    surely = {0.0: 0.0}
    for weight in RERANKING_WEIGHTS:
        gain, error = paired_gain([trial.precision(weight) for trial in trials], before)
        surely[weight] = gain - error
    return max(surely, key=surely.__getitem__)
