"""The sound detectors, and how their margins become probabilities. `python -m ingest.audio.training` makes both."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import softmax

from ingest.audio.vocabulary import BACKGROUND, read_sounds
from vqe.calibration import logit, sigmoid

SHIPPED = Path(__file__).parent / "data" / "bank.npz"
SHARPNESS = 30  # of the softmax over cosines


@dataclass(frozen=True)
class SoundBank:
    detectors: np.ndarray  # unit vectors [sounds, width], in the vocabulary's order
    weights: np.ndarray  # of `evidence`; the same for every sound

    @classmethod
    def load(cls) -> Self:
        with np.load(SHIPPED) as stored:
            return cls(stored["detectors"].astype(np.float32), stored["weights"])

    def save(self) -> None:
        np.savez(SHIPPED, detectors=self.detectors.astype(np.float16), weights=self.weights)

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        """[clips, sounds]. A group is at least as likely as each of its members."""
        return _best_member(sigmoid(evidence(self.detectors, vectors) @ self.weights)) * reported()


def evidence(detectors: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """[clips, sounds, 3]: how like the sound a clip is, how far the sound outdoes the others, and a constant.

    The first alone differs much between recordings. The second alone always finds a winner, and only one.
    """
    cosines = vectors @ detectors.T
    shares = softmax(SHARPNESS * cosines, axis=1) @ membership()
    return np.stack([_best_member(cosines), logit(shares), np.ones_like(shares)], axis=-1)


@cache
def membership() -> np.ndarray:
    """[sounds, sounds]: whether the first is the second or belongs to it."""
    numbers = np.arange(len(read_sounds().names))
    return np.array([np.isin(numbers, read_sounds().lineage(number)) for number in numbers.tolist()])


def reported() -> np.ndarray:
    return np.array(read_sounds().sections) != BACKGROUND


def _best_member(values: np.ndarray) -> np.ndarray:
    return np.stack([values[:, members].max(axis=1) for members in membership().T], axis=1)
