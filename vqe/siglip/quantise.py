"""Static int8 for one linear layer, with a range of its own for each input channel.

An input channel is coded as `round((x - low) / step)` in 0..255. The steps are folded into the weights, as in
SmoothQuant (Xiao et al., 2023), so the kernel sees plain bytes and per-channel ranges cost nothing at run time.
"""

from typing import NamedTuple

import numpy as np

LEVELS = 255
HEADROOM = 1.3
GELU_FLOOR = -0.17


class Seen(NamedTuple):
    """A layer's input during calibration. Each array has one value a channel."""

    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray
    std: np.ndarray


class Ranges(NamedTuple):
    """How a layer's input is coded. Each array has one value a channel."""

    low: np.ndarray
    step: np.ndarray
    mean: np.ndarray


class Quantised(NamedTuple):
    """`y = (codes @ weight.T) * scale + bias`"""

    weight: np.ndarray  # int8 [outputs, inputs]
    scale: np.ndarray
    bias: np.ndarray


def weight_scale(weight: np.ndarray) -> np.ndarray:
    """The finest scale for each row at which no processor overflows.

    Without VNNI, x86 adds the products of two neighbouring channels in 16 bits. That is exact while the two weights
    sum to at most 128, since 255 * 128 < 2**15; 127 leaves room for rounding.
    """
    pairs = np.abs(weight[:, 0::2] + weight[:, 1::2]).max(axis=1)
    return np.maximum(np.maximum(pairs, np.abs(weight).max(axis=1)), 1e-12) / 127


def quantise(weight: np.ndarray, bias: np.ndarray, ranges: Ranges) -> Quantised:
    folded = weight * ranges.step
    scale = weight_scale(folded)
    rounded = np.rint(folded / scale[:, None])
    # The bias makes the layer exact at the mean input, which removes the rounding's systematic error.
    mean_code = (ranges.mean - ranges.low) / ranges.step
    exact = weight.astype(np.float64) @ ranges.mean + bias
    corrected = exact - (rounded.astype(np.float64) @ mean_code) * scale
    return Quantised(rounded.astype(np.int8), scale.astype(np.float32), corrected.astype(np.float32))


def choose_ranges(weight: np.ndarray, seen: Seen, one_sided: bool) -> Ranges:
    """The steps that cover what was seen, with headroom, at the least expected output error.

    Coarse steps add noise to the inputs; uneven ones add it to the weights, which share one scale a row.
    """
    low, high, mean, std = np.minimum(seen.low, 0), np.maximum(seen.high, 0) * HEADROOM, seen.mean, seen.std
    if one_sided:
        # A GELU's channels fire rarely, so one that was quiet in calibration needs the room of the loud ones.
        low, high = np.full_like(low, GELU_FLOOR), np.maximum(high, np.quantile(high, 0.9))
    else:
        low = low * HEADROOM
    finest = np.maximum(high - low, 1e-4) / LEVELS
    gain = np.maximum(np.sqrt((weight**2).sum(axis=0)), 1e-6)

    def noise(step: np.ndarray) -> float:
        of_inputs = ((step * gain) ** 2).sum()
        of_weights = (weight_scale(weight * step) ** 2).sum() * ((std / step) ** 2).sum()
        return float(of_inputs + of_weights)

    shapes = [np.maximum(std, 1e-4) ** power / gain ** (1 - power) for power in (0, 0.25, 0.5)]
    floors = [shape * level for shape in shapes for level in np.quantile(finest / shape, (0.5, 0.8, 0.95, 0.99, 1))]
    step = min((np.maximum(finest, floor).astype(np.float32) for floor in floors), key=noise)
    # Most activations lie near zero, so zero gets a code of its own. Spare codes go to each side by its length.
    zero = np.ceil(np.maximum(-low / step, 0) if one_sided else LEVELS * -low / np.maximum(high - low, 1e-4))
    return Ranges((-zero * step).astype(np.float32), step, mean.astype(np.float32))
