"""BM25 (Robertson and Zaragoza, 2009) in its two factors: one for the term, and one for the posting."""

import math

import numpy as np

K1, B = 1.2, 0.75


def rarity(holders: int, items: int) -> float:
    """The most that a term can score. The idf is Lucene's, which is never negative."""
    return (K1 + 1) * math.log(1 + (items - holders + 0.5) / (holders + 0.5))


def damping(length: np.ndarray, mean_length: float) -> np.ndarray:
    return length * (K1 * B / mean_length) + K1 * (1 - B)


def impact(frequency: np.ndarray, damped: np.ndarray) -> np.ndarray:
    """The share of its term's rarity that a posting scores."""
    return frequency / (frequency + damped)
