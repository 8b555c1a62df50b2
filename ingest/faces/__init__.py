"""Finds the faces in a picture, and gives each a vector that lies near those of the same person."""

import os
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import numpy as np

Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the upright picture

WIDTH = 128  # of a vector


@dataclass(frozen=True)
class Face:
    box: Box
    quality: float  # from 0 to 1: how well it would serve as its person's portrait
    vector: "np.ndarray"  # unit length, [WIDTH]


class FaceModel(Protocol):
    id: str  # stored with every vector; vectors of different ids are never compared

    def faces(self, picture: "np.ndarray") -> list[Face]:
        """Of an upright uint8 RGB picture. Raises ModelUnavailable."""


def face_model() -> FaceModel:
    """YuNet and SFace, unless MEMEXQA_FACE_MODEL names another as `module:factory`. It loads on first use."""
    model: FaceModel = resolve_name(os.environ.get("MEMEXQA_FACE_MODEL", "ingest.faces.sface:SFace"))()
    return model


def overlap(one: Box, other: Box) -> float:
    """Intersection over union."""
    width = min(one[2], other[2]) - max(one[0], other[0])
    height = min(one[3], other[3]) - max(one[1], other[1])
    if width <= 0 or height <= 0:
        return 0
    return width * height / (sum((box[2] - box[0]) * (box[3] - box[1]) for box in (one, other)) - width * height)
