"""The dimensions of SigLIP2 base, and the windows that its pooling head is run over."""

import numpy as np

WIDTH = 768
HEADS = 12
LAYERS = 12
SIDE = 224
PATCH = 16
TEXT_TOKENS = 64

WINDOW = 5  # patches a side
WINDOW_STRIDE = 3


def window_bias() -> np.ndarray:
    """Attention masks [windows, patches] to add to the scores: the whole picture, then 4 x 4 overlapping windows."""
    grid = SIDE // PATCH
    corners = range(0, grid - WINDOW + 1, WINDOW_STRIDE)
    bias = np.full((1 + len(corners) ** 2, grid, grid), -1e4, np.float32)
    bias[0] = 0
    for n, (top, left) in enumerate(((top, left) for top in corners for left in corners), 1):
        bias[n, top : top + WINDOW, left : left + WINDOW] = 0
    return bias.reshape(len(bias), -1)
