"""What one detector learns from: windows of pictures, with weak labels and an order to learn them in."""

from dataclasses import dataclass

import numpy as np

from ingest.detectors.mentions import DESCRIBED, UNNAMED
from vqe.bank import Bank, margins

CONFIDENT = -6.0  # a margin from which a zero-shot hit is usually right
MOST_POSITIVES = 150
HARD_NEGATIVES = 150
RANDOM_NEGATIVES = 150
AT_ONCE = 128  # pictures


@dataclass(frozen=True)
class Collection:
    parts: np.ndarray  # [pictures, parts, width]
    background: np.ndarray  # [pictures, parts]

    @classmethod
    def seen_by(cls, bank: Bank, parts: np.ndarray) -> "Collection":
        some = (parts[start : start + AT_ONCE] for start in range(0, len(parts), AT_ONCE))
        return cls(parts, np.concatenate([bank.background(_cosines(each, bank.detectors)) for each in some]))

    def __getitem__(self, rows: np.ndarray | slice) -> "Collection":
        return Collection(self.parts[rows], self.background[rows])

    def margins(self, detectors: np.ndarray) -> np.ndarray:
        """[detectors, pictures, parts]"""
        cosines = detectors @ self.parts.reshape(-1, self.parts.shape[-1]).T
        return margins(cosines.reshape(-1, *self.background.shape), self.background)


@dataclass(frozen=True)
class Samples:
    vectors: np.ndarray  # [samples, width]
    background: np.ndarray
    positive: np.ndarray
    tiers: np.ndarray  # lower is learned first: confident hits, then captions and tags, then albums and folders


def draw_samples(collection: Collection, margins: np.ndarray, trust: np.ndarray, hits: bool = True) -> Samples:
    """`margins` [pictures, parts] are the starting detector's. With `hits`, its confident ones count as positives.

    Each picture gives its best window. A positive also gives its worst as a negative, which keeps a detector from
    learning the surroundings in which this one collection happens to show the thing.
    """
    rng, best = np.random.default_rng(0), margins.max(axis=1)
    confident = best >= CONFIDENT
    positive = (trust != UNNAMED) | (confident & hits)
    positives, others = rng.permutation(np.flatnonzero(positive))[:MOST_POSITIVES], np.flatnonzero(~positive)
    others = others[np.argsort(-best[others])]
    hard, easy = others[:HARD_NEGATIVES], rng.permutation(others[HARD_NEGATIVES:])[:RANDOM_NEGATIVES]
    matched = np.concatenate([positives, hard, easy])
    rows = np.concatenate([matched, positives])
    windows = np.concatenate([margins[matched].argmax(axis=1), margins[positives].argmin(axis=1)])
    tiers = np.zeros(len(rows), int)
    tiers[: len(positives)] = np.where(confident, 0, np.where(trust == DESCRIBED, 1, 2))[positives]
    labels = np.arange(len(rows)) < len(positives)
    return Samples(collection.parts[rows, windows], collection.background[rows, windows], labels, tiers)


def _cosines(parts: np.ndarray, detectors: np.ndarray) -> np.ndarray:
    return (parts.reshape(-1, parts.shape[-1]) @ detectors.T).reshape(*parts.shape[:2], -1)
