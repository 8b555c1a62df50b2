"""A perceptual hash, which tells a recompressed or resized copy of a picture from another picture.

It holds the mean colour and the 63 lowest frequencies of the brightness, one hex digit each. Keeping their strength
and not only their sign, as pHash does, stops noise from deciding the hash of a nearly flat picture.
"""

import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL import Image

_SIDE = 32
_FREQUENCIES = 8
_LEAST_CONTRAST = 3.0  # grey levels; a flatter picture is not amplified, since all it holds is compression noise
_STEPS_PER_DEVIATION = 3
_COLOUR_TOLERANCE = 6  # of 255, in each channel
_SHAPE_TOLERANCE = 6.0  # steps, as a Euclidean distance


def fingerprint(image: "Image.Image") -> str:
    """The hash of an upright picture of any size."""
    import numpy as np
    from PIL import Image

    small = np.asarray(image.convert("RGB").resize((_SIDE, _SIDE), Image.Resampling.BOX), np.float32)
    frequency = np.arange(_FREQUENCIES)
    cosines = np.cos(np.pi * np.outer(frequency, np.arange(_SIDE) + 0.5) / _SIDE) / _SIDE
    spectrum = cosines @ (small @ (0.299, 0.587, 0.114)) @ cosines.T
    # Photos' amplitudes fall with frequency; evening them out lets fine shapes count as much as broad ones.
    shape = (spectrum * np.hypot.outer(frequency, frequency)).ravel()[1:]
    deviation = max(math.sqrt(np.mean(shape**2)), _LEAST_CONTRAST)
    steps = np.clip(np.rint(shape / deviation * _STEPS_PER_DEVIATION) + 8, 0, 15)
    colour = np.rint(small.mean(axis=(0, 1))).astype(np.uint8)
    return colour.tobytes().hex() + "".join(f"{int(step):x}" for step in steps)


def alike(a: str, b: str) -> bool:
    """Whether two fingerprints are of the same picture. A missing one is like nothing."""
    if not a or len(a) != len(b):
        return False
    colours = zip(bytes.fromhex(a[:6]), bytes.fromhex(b[:6]), strict=True)
    if any(abs(x - y) > _COLOUR_TOLERANCE for x, y in colours):
        return False
    return math.dist([int(x, 16) for x in a[6:]], [int(y, 16) for y in b[6:]]) <= _SHAPE_TOLERANCE
