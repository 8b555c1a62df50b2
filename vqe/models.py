"""What the rest of the product needs from a picture-and-text model."""

import os
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Protocol

import numpy as np

from vqe.bank import Bank


class ModelUnavailable(Exception):
    """A model cannot be loaded. The message tells the owner what to do."""


class ImageEncoder(Protocol):
    batch_size: int
    streams: int  # how many calls of `encode` it takes at once to keep the hardware busy

    def encode(self, pictures: Sequence[np.ndarray]) -> np.ndarray:
        """uint8 RGB pictures to unit vectors [pictures, parts, width]: the whole picture, then its regions."""


class TextEncoder(Protocol):
    def encode(self, text: str) -> np.ndarray:
        """A unit vector [width]."""


class Model(Protocol):
    """Each part is loaded when it is first asked for."""

    id: str  # stored with every vector; vectors of different ids are never compared
    width: int

    def image_encoder(self) -> ImageEncoder: ...

    def text_encoder(self) -> TextEncoder: ...

    def bank(self) -> Bank: ...

    def hints(self, parts: np.ndarray) -> frozenset[str]:
        """Which of "print" and "faces" a picture with these vectors may hold."""


def default_model() -> Model:
    """SigLIP2, unless MEMEXQA_MODEL names another as `module:factory`."""
    model: Model = resolve_name(os.environ.get("MEMEXQA_MODEL", "vqe.siglip:Siglip"))()
    return model
