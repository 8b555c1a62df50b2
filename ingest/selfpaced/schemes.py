"""Schemes turn each sample's loss l and age λ into the weight v in [0, 1] that minimises v·l + f(v; λ).

The regularisers f are from Jiang, "Web-scale Multimedia Search". A sample whose loss reaches its age weighs nothing.
"""

from collections.abc import Callable

import numpy as np

Ages = np.ndarray | float
Scheme = Callable[[np.ndarray, Ages], np.ndarray]

OLDEST_LOGARITHMIC_AGE = 0.99


def binary(losses: np.ndarray, ages: Ages) -> np.ndarray:
    """f = −λv."""
    return (losses < ages).astype(float)


def linear(losses: np.ndarray, ages: Ages) -> np.ndarray:
    """f = λ(v²/2 − v)."""
    return np.maximum(1 - losses / ages, 0)


def logarithmic(losses: np.ndarray, ages: Ages) -> np.ndarray:
    """f = ζv − ζ^v / ln ζ, with ζ = 1 − λ. It is defined only for λ < 1, so ages stop just short of that."""
    ages = np.minimum(ages, OLDEST_LOGARITHMIC_AGE)
    return np.log1p(np.minimum(losses - ages, 0)) / np.log1p(-ages)


def mixture(losses: np.ndarray, ages: Ages, sure: float = 0.5) -> np.ndarray:
    """f = −γ ln(v + γ/λ), with γ = λλ'/(λ − λ'). Losses up to λ' = `sure`·λ get the full weight."""
    return np.clip(sure / (1 - sure) * (ages / np.maximum(losses, sure * ages / 2) - 1), 0, 1)
