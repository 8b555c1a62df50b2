"""The two ranking formulas of the inverted index."""

import numpy as np

from memexqa.indexing.derived.postings.bm25 import damping, impact, rarity

SMOOTHING = 0.1  # suits short queries


def bm25(frequency: np.ndarray, length: np.ndarray, mean_length: float, holders: int, items: int) -> np.ndarray:
    return rarity(holders, items) * impact(frequency, damping(length, mean_length))


def lm_jm(frequency: np.ndarray, length: np.ndarray, share: float, smoothing: float = SMOOTHING) -> np.ndarray:
    """Query likelihood with Jelinek-Mercer smoothing (Zhai and Lafferty, 2001). `share` is of the whole collection."""
    return np.log((1 - smoothing) * frequency / length + smoothing * share)
