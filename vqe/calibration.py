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
COMMON = 0.05  # a rate of hits below this counts against each of them
PRIOR_HITS, PRIOR_SIZE = 0.1, 30  # what steadies that rate in a small library
CLEAR, STRONG = 0.5, 1.25  # log-odds of a hit
FITTED_SIZES = (15, 50, 150, 400, 1000, 2400)  # of libraries
PRESENCE_BY_WORDS = {1: 1.0, 2: 0.3, 3: 0.0}  # it is fitted to single words, and longer texts score lower


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def logit(probability: np.ndarray) -> np.ndarray:
    clipped = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


@dataclass(frozen=True)
class Hits:
    """What a library says of a query. Faint scores add next to nothing, as a concept's postings leave them out."""

    size: int
    top: float
    typical: float  # the mean log-odds of the confident hits
    rarity: float  # the log of their rate, where that is under COMMON
    share: float  # of the library, less the best hit, which is no evidence for itself

    @classmethod
    def among(cls, best: np.ndarray, library_size: int, stand_for: np.ndarray | float = 1.0) -> Self:
        """A score that was sampled stands for several pictures."""
        each = sigmoid(2 * best)
        confidence = each.astype(float) * stand_for
        count = confidence.sum() + PRIOR_HITS
        return cls(
            size=library_size,
            top=float(np.clip(best.max(initial=-3.0), -3, 6)),
            typical=(confidence @ best - PRIOR_HITS) / count,
            rarity=min(np.log(count / (library_size + PRIOR_SIZE) / COMMON), 0),
            share=(confidence.sum() - each.max(initial=0)) / (library_size + 3),
        )

    def of_presence(self) -> np.ndarray:
        """A lookalike is likelier in a larger library, and a word that means nothing to the eye has many faint hits."""
        return np.array([self.top, self.typical, np.log(np.clip(self.size, FITTED_SIZES[0], FITTED_SIZES[-1])), 1])

    def of_word(self) -> np.ndarray:
        """Strong hits show what the detector gives when it is right, which counts against middling ones."""
        return np.array([self.rarity, self.share, np.clip(self.typical, CLEAR, STRONG), 1])

    def of_description(self) -> np.ndarray:
        return np.array([self.rarity, np.clip(self.top, -2, CLEAR), max(self.top, CLEAR), self.typical, 1])


@dataclass(frozen=True)
class Calibration:
    """A text of a length between a word's and a description's gets a blend of their weights."""

    picture: list[list[float]]  # for a word and a description: on the whole picture's margin, the best part's, and 1
    tag: list[float]  # added for a concept: on its rivals, its breadth, and 1
    presence: list[float]  # on `Hits.of_presence`: the log-odds that the library shows the thing at all
    word: list[float]  # on `Hits.of_word`: the shift, given that it does
    description: list[float]  # on `Hits.of_description`

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_bytes()))

    def odds(self, margins: np.ndarray, words: int) -> np.ndarray:
        """[..., parts] to [...]"""
        word, description = np.array(self.picture)
        whole, best, constant = _blend(word, description, words).tolist()
        return whole * margins[..., 0] + best * margins.max(axis=-1) + constant

    def shift(self, best: np.ndarray, library_size: int, words: int, stand_for: np.ndarray | float = 1.0) -> float:
        hits = Hits.among(best, library_size, stand_for)
        given, present = hits.of_word() @ self.word, hits.of_presence() @ self.presence
        # Multiplying probabilities by the chance of presence is no one shift. This one does it for the best hit, or,
        # where that is clear, for a middling one.
        doubt = -np.logaddexp(0, np.logaddexp(0, given + min(hits.top, 0)) - present)
        shift = _blend(given, hits.of_description() @ self.description, words)
        return float(shift + PRESENCE_BY_WORDS.get(words, 0) * doubt)


def _blend(word: np.ndarray, description: np.ndarray, words: int) -> np.ndarray:
    return word + (description - word) * min(max(words - 1, 0) / (DESCRIPTION_WORDS - 1), 1)


CALIBRATION = Calibration.load(FITTED)


def library_shift(best: np.ndarray, library_size: int, words: int, stand_for: np.ndarray | float = 1.0) -> float:
    """What to add to every log-odds of one query. `best` are its highest in the library, in no order."""
    return CALIBRATION.shift(best, library_size, words, stand_for)
