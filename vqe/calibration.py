"""Turns a picture's margins into a probability, given the rest of its library.

The weights are in data/calibration.json, which `python -m ingest.detectors` fits.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

FITTED = Path(__file__).parent / "data" / "calibration.json"

SHOWN = 0.25  # a search stops here: missing a photo is worse than showing a wrong one
SURE = 0.6  # an answer rests on what reaches this: one false hit is enough to spoil a "last time"
DESCRIPTION_WORDS = 5  # from this many words of meaning on, a text describes the whole picture
PRIOR_HITS, PRIOR_SIZE = 0.3, 100  # what steadies the rate of hits in a small library
CLEAR = 0.5  # the log-odds of a best hit that leaves little doubt that the thing is in the library


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def logit(probability: np.ndarray) -> np.ndarray:
    clipped = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


def library_evidence(best: np.ndarray, library_size: int) -> np.ndarray:
    """How common confident hits are, and how strong the best is, below and above `CLEAR`.

    A weak best hit suggests that the thing was never photographed. A very strong one shows what the detector gives
    when it is right, which counts against the middling hits.
    """
    rate = (sigmoid(2 * best).sum() + PRIOR_HITS) / (library_size + PRIOR_SIZE)
    top = float(np.max(best, initial=-2.0))
    return np.array([np.log(rate), min(top, CLEAR), np.clip(top, CLEAR, 6.0), 1])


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
