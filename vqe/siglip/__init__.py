"""SigLIP2 base at 224 px (Tschannen et al., 2025): the default picture-and-text model."""

import threading
from functools import cache

import numpy as np

from vqe import devices
from vqe.bank import SHIPPED, Bank
from vqe.hints import hints_in
from vqe.models import ImageEncoder, TextEncoder
from vqe.siglip.shape import WIDTH

_loading = threading.Lock()


class Siglip:
    id = "siglip2-base-patch16-224"
    width = WIDTH

    def image_encoder(self) -> ImageEncoder:
        with _loading:
            return _image_encoder()

    def text_encoder(self) -> TextEncoder:
        with _loading:
            return _text_encoder()

    def bank(self) -> Bank:
        return _bank()

    def hints(self, parts: np.ndarray) -> frozenset[str]:
        return hints_in(parts)


@cache
def _image_encoder() -> ImageEncoder:
    if devices.gpu():
        from vqe.siglip.gpu import GpuImageEncoder

        return GpuImageEncoder()
    from vqe.siglip.cpu import CpuImageEncoder

    return CpuImageEncoder()


@cache
def _text_encoder() -> TextEncoder:
    from vqe.siglip.cpu import CpuTextEncoder

    return CpuTextEncoder()


@cache
def _bank() -> Bank:
    return Bank.load(SHIPPED)
