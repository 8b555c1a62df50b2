"""A model whose vectors cost nothing, for measuring everything around it. It has the real width and the real bank."""

import zlib
from collections.abc import Sequence
from typing import Self

import numpy as np

from vqe.siglip import Siglip
from vqe.vectors import PARTS

ENVIRONMENT = {"MEMEXQA_MODEL": f"{__name__}:CheapModel"}
DESCRIPTION = "random vectors of the real width, 768, tagged by the real bank; no image tower is loaded"
CONCEPTS_SHOWN = 4
MATCH = 0.12  # about the cosine between a picture and a thing in it


class CheapModel(Siglip):
    id = "cheap"
    batch_size, streams = 8, 1

    def image_encoder(self) -> Self:
        return self

    def hints(self, parts: np.ndarray) -> frozenset[str]:
        return frozenset()

    def encode(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        return np.stack([self._parts(np.random.default_rng(zlib.crc32(pixels.tobytes()))) for pixels in pictures])

    def _parts(self, chance: np.random.Generator) -> np.ndarray:
        shown = chance.choice(self.bank().detectors, CONCEPTS_SHOWN).sum(axis=0)
        parts = chance.standard_normal((PARTS, self.width), np.float32) / self.width**0.5 + MATCH * shown
        return parts / np.linalg.norm(parts, axis=1, keepdims=True)
