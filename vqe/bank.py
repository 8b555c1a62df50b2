"""The concept bank: a detector for each concept, and the scale on which any detector's scores are read."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from vqe.calibration import CALIBRATION, Calibration
from vqe.vocabulary import Vocabulary, read_vocabulary

SHIPPED = Path(__file__).parent / "data" / "bank.npz"
LOGIT_SCALE = 112.7  # SigLIP2's own
TEMPERATURE = 2.0
TAGGING_VERSION = 3  # raise it when the code gives other tags for the same bank


@dataclass(frozen=True, eq=False)
class Bank:
    id: str  # changes with anything that changes a photo's tags or background
    vocabulary: Vocabulary
    detectors: np.ndarray  # [concepts, width]
    calibration: Calibration = CALIBRATION

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            detectors, vocabulary = stored["detectors"], read_vocabulary()
        if len(detectors) != len(vocabulary.names):
            raise ValueError(f"{path} is for another list of concepts. Rebuild it with `python -m ingest.detectors`.")
        structure = (vocabulary.names, vocabulary.parents, vocabulary.exclusions)
        rest = (TAGGING_VERSION, structure, CALIBRATION.picture[0], CALIBRATION.tag)
        digest = hashlib.sha256(detectors.tobytes() + repr(rest).encode())
        return cls(digest.hexdigest()[:12], vocabulary, detectors.astype(np.float32))

    def background(self, cosines: np.ndarray) -> np.ndarray:
        """How well the bank as a whole explains each part: [..., parts, concepts] to [..., parts]."""
        return TEMPERATURE * np.log(np.exp(cosines * (LOGIT_SCALE / TEMPERATURE)).sum(axis=-1))

    def scores(self, cosines: np.ndarray, background: np.ndarray, words: int = 1) -> np.ndarray:
        """Log-odds that a picture shows what a text of so many words says: [..., parts] to [...]."""
        return self.calibration.odds(margins(cosines, background), words)


def margins(cosines: np.ndarray, background: np.ndarray) -> np.ndarray:
    """By how much a detector beats the background of each part. A vague part, which suits every word, gives little."""
    return LOGIT_SCALE * cosines - background
