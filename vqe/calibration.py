"""Turns one picture's score into a probability, given the rest of its library."""

import numpy as np

SHOWN = 0.35  # a search stops here
SURE = 0.6  # an answer rests on what reaches this


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def logit(probability: np.ndarray) -> np.ndarray:
    clipped = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


def library_shift(best: np.ndarray, library_size: int, words: int) -> float:
    """What to add to every log-odds of one query. `best` are its highest in the library, in no order."""
    return 0.0
