"""YuNet (Wu, Peng and Yu, 2023): where the faces are, with five landmarks each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from ingest.faces import Box, overlap
from ingest.faces.weights import YUNET

# It was trained on faces of up to about 300 pixels, so a large picture is looked at twice: for a crowd, and for a
# close-up.
SIDES = (960, 320)
STRIDES = (8, 16, 32)
LEAST_SCORE = 0.8
SAME_PLACE = 0.3  # the published overlap at which the weaker of two boxes goes
NARROWEST = 32  # pixels; smaller faces look like each other
MOST_FACES = 64  # the largest are kept


@dataclass(frozen=True)
class Detection:
    box: Box
    score: float
    pixels: float  # the box's width
    landmarks: np.ndarray  # [5, 2] in pixels: the eyes, the nose and the corners of the mouth, the picture's left first


def detect(picture: np.ndarray) -> list[Detection]:
    """The faces that are large enough to recognise in an upright uint8 RGB picture, largest first."""
    image = Image.fromarray(picture)
    sides = {min(side, max(image.size)) for side in SIDES}
    kept: list[Detection] = []
    for found in sorted((one for side in sides for one in _at(image, side)), key=lambda one: -one.score):
        if all(overlap(found.box, better.box) < SAME_PLACE for better in kept):
            kept.append(found)
    return sorted((one for one in kept if one.pixels >= NARROWEST), key=lambda one: -one.pixels)[:MOST_FACES]


@cache
def _network() -> Any:
    return YUNET.compiled([1, 3, -1, -1])


def _at(image: Image.Image, side: int) -> Iterator[Detection]:
    whole = np.array(image.size)
    size = np.maximum(1, np.rint(whole * side / whole.max())).astype(int)
    width, height = -(-size // STRIDES[-1]) * STRIDES[-1]
    padded = np.zeros((1, 3, height, width), np.float32)  # blue first, from 0 to 255
    scaled = np.asarray(image.resize(size.tolist(), Image.Resampling.BILINEAR))
    padded[0, ::-1, : size[1], : size[0]] = scaled.transpose(2, 0, 1)
    heads = _network()(padded)
    for stride in STRIDES:
        scores = np.sqrt((heads[f"cls_{stride}"] * heads[f"obj_{stride}"]).ravel())
        for cell in np.flatnonzero(scores >= LEAST_SCORE):
            corner = np.array(divmod(cell, width // stride)[::-1])
            shift, log_size = heads[f"bbox_{stride}"][0, cell].reshape(2, 2)
            step = stride / size  # one cell, as a share of the picture
            centre, reach = (shift + corner) * step, np.exp(log_size) * step / 2
            left, top, right, bottom = np.clip([*(centre - reach), *(centre + reach)], 0, 1).round(4).tolist()
            landmarks = (heads[f"kps_{stride}"][0, cell].reshape(5, 2) + corner) * step * whole
            yield Detection((left, top, right, bottom), float(scores[cell]), (right - left) * image.width, landmarks)
