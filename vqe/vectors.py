"""How a picture's vectors are stored: 8 bits a value for the whole, and 4 for each region's difference from it.

That is 6.9 KB for SigLIP2's 17 vectors. Each row starts with its scale, as a little-endian 16-bit float.
"""

from collections.abc import Iterator, Sequence

import numpy as np

WHOLE, REGIONS = "whole", "regions"
PARTS = 17  # the whole picture and 4 x 4 regions
_STEP_PER_DEVIATION = 0.335  # the best 16 even levels for a normal distribution (Max, 1960)
CACHED_VALUES = 98_304

Packed = Sequence[bytes] | np.ndarray  # one picture to an entry, or to a row of bytes


def unit(vectors: np.ndarray) -> np.ndarray:
    """Of length 1 along the last axis. Zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def pack(parts: np.ndarray) -> dict[str, bytes]:
    """Unit vectors [parts, width], the whole picture first."""
    differences = parts[1:] - unpack_wholes(whole := pack_wholes(parts[:1]))
    steps = np.maximum(np.sqrt((differences**2).mean(axis=1, keepdims=True)) * _STEP_PER_DEVIATION, 1e-4).astype("<f2")
    levels = np.clip(np.floor(differences / steps) + 8, 0, 15).astype(np.uint8)
    low, high = np.split(levels, 2, axis=1)
    return {WHOLE: whole.tobytes(), REGIONS: np.hstack([steps.view(np.uint8), low | high << 4]).tobytes()}


def pack_wholes(wholes: np.ndarray) -> np.ndarray:
    """[pictures, width] to a row of bytes for each."""
    scales = (np.abs(wholes).max(axis=1, keepdims=True) / 127).astype("<f2")
    codes = np.clip(np.rint(wholes / scales), -127, 127).astype(np.int8)
    return np.hstack([scales.view(np.uint8), codes.view(np.uint8)])


def packed_sizes(width: int) -> tuple[int, int]:
    """The bytes of a picture's whole, and of its regions."""
    return 2 + width, (PARTS - 1) * (2 + width // 2)


def unpack_wholes(stored: Packed) -> np.ndarray:
    """[pictures, width]"""
    scales, rows = _rows(stored, 1)
    return rows[:, 0, 2:].view(np.int8) * scales


def unpack(wholes: Packed, regions: Packed) -> np.ndarray:
    """[pictures, parts, width]"""
    whole = unpack_wholes(wholes)[:, None]
    steps, rows = _rows(regions, PARTS - 1)
    levels = np.concatenate([rows[..., 2:] & 15, rows[..., 2:] >> 4], axis=-1) - np.float32(7.5)
    return np.concatenate([whole, whole + levels * steps[..., None]], axis=1)


def whole_cosines(wholes: Packed, direction: np.ndarray) -> np.ndarray:
    """`unpack_wholes(wholes) @ direction`, in a fraction of the time."""
    scales, rows = _rows(wholes, 1)
    weights = _past_the_scale(direction)
    return scales[:, 0] * np.concatenate([_floats(some.view(np.int8)) @ weights for some in _cached(rows)])


def project(wholes: Packed, regions: Packed, direction: np.ndarray) -> np.ndarray:
    """`unpack(wholes, regions) @ direction`, in a fraction of the time."""
    whole = whole_cosines(wholes, direction)[:, None]
    steps, rows = _rows(regions, PARTS - 1)
    low, high = np.split(direction, 2)
    # A byte is its low level plus 16 times its high one.
    low, high = _past_the_scale(low), _past_the_scale(high - 16 * low)
    levels = np.concatenate([_floats(some) @ low + _floats(some >> 4) @ high for some in _cached(rows)])
    return np.hstack([whole, whole + (levels.reshape(steps.shape) - 7.5 * direction.sum()) * steps])


def highest(values: np.ndarray, count: int) -> np.ndarray:
    """Their positions, in no order."""
    return np.argpartition(-values, count - 1)[:count] if count < len(values) else np.arange(len(values))


def _rows(stored: Packed, parts: int) -> tuple[np.ndarray, np.ndarray]:
    """The scales [pictures, parts], and the rows that begin with them."""
    joined = stored if isinstance(stored, np.ndarray) else np.frombuffer(b"".join(stored), np.uint8)
    rows = joined.reshape(len(stored), parts, -1)
    return _floats(rows[..., :2].view("<f2")[..., 0]), rows


def _past_the_scale(weights: np.ndarray) -> np.ndarray:
    """Giving a row's first two bytes no weight is quicker than cutting them off."""
    return np.concatenate([(0, 0), weights], dtype=np.float32)


def _cached(rows: np.ndarray) -> Iterator[np.ndarray]:
    """BLAS needs floats, so the rows come in runs that stay in the processor's cache once converted."""
    rows = rows.reshape(-1, rows.shape[-1])
    step = CACHED_VALUES // rows.shape[1]
    return (rows[start : start + step] for start in range(0, len(rows), step))


def _floats(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32)
