"""The concept bank: a detector for each concept, and the scale on which any detector's scores are read."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from vqe.vocabulary import Vocabulary, read_vocabulary

SHIPPED = Path(__file__).parent / "data" / "bank.npz"
LOGIT_SCALE = 112.7
TEMPERATURE = 2.0


@dataclass(frozen=True, eq=False)
class Bank:
    id: str  # changes with anything that changes a photo's tags or background
    vocabulary: Vocabulary
    detectors: np.ndarray  # [concepts, width]

    @classmethod
    def load(cls, path: Path) -> Self:
        detectors = np.load(path)["detectors"]
        return cls(hashlib.sha256(detectors.tobytes()).hexdigest()[:12], read_vocabulary(), detectors.astype(np.float32))

    def background(self, cosines: np.ndarray) -> np.ndarray:
        """How well the bank as a whole explains each part: [..., parts, concepts] to [..., parts]."""
        return TEMPERATURE * np.log(np.exp(cosines * (LOGIT_SCALE / TEMPERATURE)).sum(axis=-1))

    def scores(self, cosines: np.ndarray, background: np.ndarray, words: int = 1) -> np.ndarray:
        """Log-odds that a picture shows what a text of so many words says: [..., parts] to [...]."""
        margins = LOGIT_SCALE * cosines - background
        whole = min(0.7, 0.2 * (words - 1))
        return 0.65 * (whole * margins[..., 0] + (1 - whole) * margins.max(axis=-1) + 8.0)
