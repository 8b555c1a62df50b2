"""How a picture's vectors are stored: 8 bits a value for the whole, and 4 for each region's difference from it.

That is 6.9 KB for SigLIP2's 17 vectors. Each row starts with its scale, as a little-endian 16-bit float.
"""

from collections.abc import Sequence

import numpy as np

WHOLE, REGIONS = "whole", "regions"
PARTS = 17  # the whole picture and 4 x 4 regions
_STEP_PER_DEVIATION = 0.335  # the best 16 even levels for a normal distribution (Max, 1960)


def pack(parts: np.ndarray) -> dict[str, bytes]:
    """Unit vectors [parts, width], the whole picture first."""
    scale = (np.abs(parts[:1]).max(keepdims=True) / 127).astype("<f2")
    codes = np.clip(np.rint(parts[:1] / scale), -127, 127).astype(np.int8)
    differences = parts[1:] - codes * scale.astype(np.float32)
    steps = np.maximum(np.sqrt((differences**2).mean(axis=1, keepdims=True)) * _STEP_PER_DEVIATION, 1e-4).astype("<f2")
    levels = np.clip(np.floor(differences / steps) + 8, 0, 15).astype(np.uint8)
    low, high = np.split(levels, 2, axis=1)
    return {
        WHOLE: scale.tobytes() + codes.tobytes(),
        REGIONS: np.hstack([steps.view(np.uint8), low | high << 4]).tobytes(),
    }


def unpack_wholes(stored: Sequence[bytes]) -> np.ndarray:
    """[pictures, width]"""
    scales, codes = _rows(stored, len(stored[0]) - 2)
    return codes[:, 0].view(np.int8) * scales


def unpack(wholes: Sequence[bytes], regions: Sequence[bytes]) -> np.ndarray:
    """[pictures, parts, width]"""
    whole = unpack_wholes(wholes)[:, None]
    steps, codes = _rows(regions, whole.shape[-1] // 2)
    levels = np.concatenate([codes & 15, codes >> 4], axis=-1) - np.float32(7.5)
    return np.concatenate([whole, whole + levels * steps[..., None]], axis=1)


def project(wholes: Sequence[bytes], regions: Sequence[bytes], direction: np.ndarray) -> np.ndarray:
    """`unpack(wholes, regions) @ direction`, in a third of the time."""
    whole = (unpack_wholes(wholes) @ direction)[:, None]
    steps, codes = _rows(regions, len(direction) // 2)
    low, high = np.split(direction, 2)
    # A byte is its low level plus 16 times its high one.
    levels = np.einsum("prw,w->pr", codes, low) + np.einsum("prw,w->pr", codes >> 4, high - 16 * low)
    return np.hstack([whole, whole + (levels - 7.5 * direction.sum()) * steps])


def _rows(stored: Sequence[bytes], code_bytes: int) -> tuple[np.ndarray, np.ndarray]:
    rows = np.frombuffer(b"".join(stored), np.uint8).reshape(len(stored), -1, 2 + code_bytes)
    return rows[..., :2].copy().view("<f2")[..., 0].astype(np.float32), rows[..., 2:]
