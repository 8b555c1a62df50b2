"""Finds, among some queries, those that a new one says in other words, by their vectors from the text tower."""

import numpy as np

from vqe.bank import Bank
from vqe.vectors import unit

COMMON_AXES, ITERATIONS = 2, 12
LEAST_COSINE = 0.44  # "cottage" has 0.50 with "cabin", and "house" 0.36
MOST_FOUND = 3


class Paraphrases:
    def __init__(self, bank: Bank, vectors: np.ndarray) -> None:
        # Any two short texts have a cosine near 0.9. What all texts share lies on the main axes of the detectors.
        self._axes = bank.detectors[:COMMON_AXES].T
        for _ in range(ITERATIONS):
            self._axes = np.linalg.qr(bank.detectors.T @ (bank.detectors @ self._axes))[0]
        self._vectors = self._telling(vectors)

    def of(self, vector: np.ndarray) -> list[int]:
        """Their positions, the closest first."""
        cosines = self._vectors @ self._telling(vector)
        return [at for at in np.argsort(-cosines)[:MOST_FOUND].tolist() if cosines[at] >= LEAST_COSINE]

    def _telling(self, vectors: np.ndarray) -> np.ndarray:
        return unit(vectors - vectors @ self._axes @ self._axes.T)
