"""The two ranking formulas of the inverted index."""

import math

import numpy as np

K1, B = 1.2, 0.75
SMOOTHING = 0.1  # suits short queries


def bm25(frequency: np.ndarray, length: np.ndarray, mean_length: float, holders: int, items: int) -> np.ndarray:
    """Robertson and Zaragoza (2009), with Lucene's idf, which is never negative."""
    idf = math.log(1 + (items - holders + 0.5) / (holders + 0.5))
    return idf * frequency * (K1 + 1) / (frequency + K1 * (1 - B + B * length / mean_length))


def lm_jm(frequency: np.ndarray, length: np.ndarray, share: float, smoothing: float = SMOOTHING) -> np.ndarray:
    """Query likelihood with Jelinek-Mercer smoothing (Zhai and Lafferty, 2001). `share` is of the whole collection."""
    return np.log((1 - smoothing) * frequency / length + smoothing * share)
