"""Turns a picture's margins into a probability, given the rest of its library.

The weights are in data/calibration.json, which `python -m ingest.detectors` fits.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

FITTED = Path(__file__).parent / "data" / "calibration.json"

SHOWN = 0.22  # a search stops here: missing a photo is worse than showing a wrong one
SURE = 0.5  # an answer rests on what is likelier than not
DESCRIPTION_WORDS = 5  # from this many words of meaning on, a text describes the whole picture
COMMON = 0.05  # rates of hits below and above this have their own weights
PRIOR_HITS, PRIOR_SIZE = 0.1, 30  # what steadies the rate of hits in a small library
CLEAR = 0.5  # the log-odds of a best hit that leaves little doubt that the thing is in the library


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def logit(probability: np.ndarray) -> np.ndarray:
    clipped = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


def library_evidence(best: np.ndarray, library_size: int) -> np.ndarray:
    """What the library says of a query: the rate of confident hits, the best hit, and the typical one.

    The rate stands for the thing's prevalence, but is partly false hits. A weak best hit suggests that the thing was
    never photographed. Strong hits show what the detector gives when it is right, which counts against middling ones.
    """
    confidence = sigmoid(2 * best.astype(float))
    hits = confidence.sum() + PRIOR_HITS
    rate = np.log(hits / (library_size + PRIOR_SIZE) / COMMON)
    top, typical = np.max(best, initial=-2.0), (confidence @ best + PRIOR_HITS * CLEAR) / hits
    return np.array([min(rate, 0), max(rate, 0), min(top, CLEAR), np.clip(top, CLEAR, 6.0), typical, 1])


@dataclass(frozen=True)
class Calibration:
    """Pairs of rows are for a single word and for a description. Texts of lengths between them get a blend."""

    picture: list[list[float]]  # on the whole picture's margin, the best part's, and 1
    tag: list[float]  # added for a concept: on its rivals, its breadth, and 1
    library: list[list[float]]  # on `library_evidence`

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_bytes()))

    def odds(self, margins: np.ndarray, words: int) -> np.ndarray:
        """[..., parts] to [...]"""
        whole, best, constant = _blend(self.picture, words)
        return whole * margins[..., 0] + best * margins.max(axis=-1) + constant

    def shift(self, best: np.ndarray, library_size: int, words: int) -> float:
        return float(library_evidence(best, library_size) @ _blend(self.library, words))


def _blend(rows: list[list[float]], words: int) -> list[float]:
    share = min(max(words - 1, 0) / (DESCRIPTION_WORDS - 1), 1)
    return [word + share * (description - word) for word, description in zip(*rows, strict=True)]


CALIBRATION = Calibration.load(FITTED)


def library_shift(best: np.ndarray, library_size: int, words: int) -> float:
    """What to add to every log-odds of one query. `best` are its highest in the library, in no order."""
    return CALIBRATION.shift(best, library_size, words)
