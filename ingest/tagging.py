"""Tags a picture with the few concepts that it shows."""

from dataclasses import dataclass

import numpy as np

from ingest.adjustment import Adjuster
from vqe.bank import Bank
from vqe.calibration import sigmoid

MOST_CONCEPTS = 56  # what fits in a photo's 8 KB beside its vectors


@dataclass(frozen=True)
class Tags:
    concepts: dict[str, float]  # the likeliest first
    background: bytes  # Bank.background, as little-endian 16-bit floats


class Tagger:
    def __init__(self, bank: Bank) -> None:
        self._bank = bank
        self._adjuster = Adjuster(bank.vocabulary.parents, bank.vocabulary.exclusions)

    def tag(self, parts: np.ndarray) -> Tags:
        """`parts` are a picture's vectors, [parts, width]."""
        bank = self._bank
        cosines = parts @ bank.detectors.T
        background = bank.background(cosines)
        adjusted = self._adjuster.adjust(sigmoid(bank.scores(cosines.T, background)))
        kept = sorted(adjusted, key=lambda number: (-adjusted[number], number))[:MOST_CONCEPTS]
        concepts = {bank.vocabulary.names[number]: round(adjusted[number], 3) for number in kept}
        return Tags(concepts, background.astype("<f2").tobytes())
