"""Compare what was decoded with what it should look like."""

import numpy as np
from PIL import Image


def difference(pixels, expected):
    """The mean error, in levels of 255, against a picture squashed as the model's input is."""
    square = expected.convert("RGB").resize((224, 224), Image.Resampling.BILINEAR)
    return np.abs(pixels.astype(int) - np.asarray(square)).mean()


def centre(decoded):
    return tuple(map(int, decoded.pixels[112, 112]))
