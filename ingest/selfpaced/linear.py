"""A quick linear learner that stays near a given vector, for detectors that start from a text embedding."""

from typing import Self

import numpy as np

NEWTON_STEPS = 50
CONJUGATE_STEPS = 100
STEP_SIZES = 0.5 ** np.arange(20)
TOLERANCE = 1e-5  # stop once a step gains less than this share of the objective


class AnchoredLinear:
    """Minimises Σ vᵢ max(0, 1 − yᵢ(w·xᵢ + b))² + strength·‖w − start‖², with each class's weights v summing to ½.

    So `strength` means the same for any number of samples. Scale `start` to the margin: its scores for positives and
    negatives should differ by about 2. A second `fit` searches from the last solution, which is quicker.
    """

    def __init__(self, start: np.ndarray, strength: float) -> None:
        if not strength > 0:
            raise ValueError(f"The pull towards the start must be above zero, not {strength}.")
        self.start, self.strength = start.astype(np.float32), float(strength)
        self.coef_, self.intercept_ = self.start, 0.0

    def decision_function(self, features: np.ndarray) -> np.ndarray:
        return features @ self.coef_ + self.intercept_

    def fit(self, features: np.ndarray, labels: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        """Newton's method. Near a point, the objective is ridge regression on the samples inside the margin."""
        features = features.astype(np.float32, copy=False)
        signs = np.where(labels > 0, 1.0, -1.0)
        weights = _balanced(labels > 0, np.ones(len(labels)) if sample_weight is None else sample_weight)

        def objective(scores: np.ndarray, coef: np.ndarray) -> float:
            shift = coef - self.start
            return float(weights @ np.maximum(1 - signs * scores, 0) ** 2 + self.strength * (shift @ shift))

        scores = self.decision_function(features).astype(float)
        value = objective(scores, self.coef_)
        for _ in range(NEWTON_STEPS):
            inside = (signs * scores < 1) & (weights > 0)
            step, lift = self._newton_step(features[inside], (signs - scores)[inside], weights[inside])
            change, before = features @ step + lift, value
            for size in STEP_SIZES.tolist():
                if (trial := objective(scores + size * change, self.coef_ + size * step)) < value:
                    self.coef_, self.intercept_ = self.coef_ + size * step, self.intercept_ + size * lift
                    scores, value = scores + size * change, trial
                    break
            if before - value <= TOLERANCE * value:
                break
        return self

    def _newton_step(self, rows: np.ndarray, errors: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
        """The changes in w and b, by conjugate gradients, which never form a features × features matrix."""
        if not len(rows):
            return self.start - self.coef_, 0.0
        # Centring removes the intercept from the system, and with it the large mean that embeddings share.
        weights, errors = weights.astype(np.float32), errors.astype(np.float32)
        centre = weights @ rows / weights.sum()
        rows = rows - centre
        residual = (weights * errors) @ rows + self.strength * (self.start - self.coef_)
        step, direction, size = np.zeros_like(residual), residual, float(residual @ residual)
        enough = max(size * 1e-2, 1e-20)  # a rough step will do: the next one corrects it
        for _ in range(CONJUGATE_STEPS):
            if size <= enough:
                break
            curved = (weights * (rows @ direction)) @ rows + self.strength * direction
            length = size / (direction @ curved)
            step, residual = step + length * direction, residual - length * curved
            size, before = float(residual @ residual), size
            direction = residual + size / before * direction
        return step, float(weights @ errors / weights.sum() - centre @ step)


def _balanced(positive: np.ndarray, weights: np.ndarray) -> np.ndarray:
    totals = weights[positive].sum(), weights[~positive].sum()
    if not all(totals):
        raise ValueError("Fitting needs both positive and negative samples with some weight.")
    return weights / (2 * np.where(positive, *totals))
