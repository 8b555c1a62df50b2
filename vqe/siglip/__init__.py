"""SigLIP2 base at 224 px (Tschannen et al., 2025): the default picture-and-text model."""

import platform
import shutil
import sys
import threading
from functools import cache

import numpy as np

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
    # Importing torch takes a second and 200 MB, so it is asked about a GPU only where there can be one.
    if shutil.which("nvidia-smi") or (sys.platform == "darwin" and platform.machine() == "arm64"):
        from vqe.siglip.checkpoint import checkpoint
        from vqe.siglip.gpu import TorchImageEncoder, best_device

        if device := best_device():
            return TorchImageEncoder(checkpoint(), device)
    from vqe.siglip.cpu import CpuImageEncoder

    return CpuImageEncoder()


@cache
def _text_encoder() -> TextEncoder:
    from vqe.siglip.cpu import CpuTextEncoder

    return CpuTextEncoder()


@cache
def _bank() -> Bank:
    return Bank.load(SHIPPED)
