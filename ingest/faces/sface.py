"""SFace (Zhong et al., 2021): a vector for each face that YuNet finds."""

from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from ingest.faces import Face
from ingest.faces.weights import SFACE
from ingest.faces.yunet import Detection, detect
from vqe.vectors import unit

SIDE = 112
# Where the landmarks lie in the pictures that it was trained on.
TEMPLATE = np.array(
    [38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j, 41.5493 + 92.3655j, 70.7299 + 92.2041j]
)


class SFace:
    id = "yunet-2023mar/sface-2021dec"

    def faces(self, picture: np.ndarray) -> list[Face]:
        image = Image.fromarray(picture)
        return [
            Face(found.box, found.score * min(1, found.pixels / SIDE), _embed(image, found))
            for found in detect(picture)
        ]


@cache
def _network() -> Any:
    return SFACE.compiled([1, 3, SIDE, SIDE])


def _embed(image: Image.Image, found: Detection) -> np.ndarray:
    pixels = np.asarray(_aligned(image, found.landmarks), np.float32)  # red first, from 0 to 255
    return unit(_network()(pixels.transpose(2, 0, 1)[None].copy())[0][0])


def _aligned(image: Image.Image, landmarks: np.ndarray) -> Image.Image:
    """Turns, scales and shifts the landmarks onto the template. In complex numbers that is a fit of a line."""
    points = landmarks @ (1, 1j)
    centred = points - points.mean()
    turn = np.vdot(centred, centred) / np.vdot(centred, TEMPLATE)  # from the template back into the picture
    shift = points.mean() - turn * TEMPLATE.mean()
    fine = max(1, round(abs(turn)))  # a large face is sampled at its own size and then averaged, or it would alias
    turn /= fine
    matrix = (turn.real, -turn.imag, shift.real, turn.imag, turn.real, shift.imag)
    return image.transform((SIDE * fine,) * 2, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR).reduce(fine)
