"""Tells from a picture's vectors whether it may hold printed text or faces, so that most need no closer look."""

from functools import cache
from pathlib import Path

import numpy as np

SHIPPED = Path(__file__).parent / "data" / "hints.npz"


def hints_in(parts: np.ndarray) -> frozenset[str]:
    """`parts` are a picture's SigLIP2 vectors, [parts, width]."""
    return frozenset(name for name, probes in _probes().items() if strength(parts, probes) > 0)


def strength(parts: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """The highest score of any probe in any part. A probe is a direction, then an offset: [probes, width + 1]."""
    return (parts @ probes[:, :-1].T + probes[:, -1]).max(axis=(-2, -1))


@cache
def _probes() -> dict[str, np.ndarray]:
    with np.load(SHIPPED) as stored:
        return dict(stored)
