"""What a filter makes of every item, and how filters combine."""

from dataclasses import dataclass
from typing import Self

import numpy as np


def spread(ids: np.ndarray, values: np.ndarray, size: int, elsewhere: float = 0) -> np.ndarray:
    """From an entry for each of `ids` to an array by item id."""
    by_id = np.full(size, elsewhere, np.float32)
    by_id[ids] = values
    return by_id


@dataclass(frozen=True)
class Matches:
    """Arrays are indexed by item id."""

    passes: np.ndarray  # whether it meets the conditions that are certain: time, place, people and the like
    probability: np.ndarray  # that it matches altogether
    rank: np.ndarray  # higher is better; finer than the probability, and all zero when nothing ranks

    @classmethod
    def certain(cls, passes: np.ndarray) -> Self:
        return cls(passes, passes.view(np.uint8).astype(np.float32), np.zeros(len(passes), np.float32))

    # Minimum and maximum rather than products, so that a photo found by "cat" and by "dog" is found by both together.
    def __and__(self, other: Self) -> Self:
        probability = np.minimum(self.probability, other.probability)
        return type(self)(self.passes & other.passes, probability, self.rank + other.rank)

    def __or__(self, other: Self) -> Self:
        ranks = (np.where(side.passes, side.rank, -np.inf) for side in (self, other))
        passes = self.passes | other.passes
        return type(self)(
            passes, np.maximum(self.probability, other.probability), np.where(passes, np.maximum(*ranks), 0)
        )
