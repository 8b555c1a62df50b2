"""Divides a video's samples into spans: at each cut, and wherever a moving camera has come to show something else."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

Frame = TypeVar("Frame")

CUT = 0.06  # the least mean difference between two glances, on a scale of 0 to 1, that can be a cut
SUDDEN = 2.2  # and how many times the shot's own motion it must be
DRIFT = 0.1  # from a span's beginning, at which it needs another frame
FAINT = 0.01  # a change that is worth a frame only after LONG_SECONDS: a slide's words, or someone far away
SHORTEST_SECONDS = 0.8  # between cuts, so that flashing lights cost a bounded number of frames
DRIFT_SECONDS, LONG_SECONDS = 4.0, 20.0


@dataclass(frozen=True)
class Span:
    start: float
    end: float
    at: float  # of the frame that stands for it


def cut(samples: Iterable[tuple[float, np.ndarray, Frame]], duration: float) -> Iterator[tuple[Span, Frame]]:
    """A sample is its second, a tiny uint8 picture, and its frame. The spans leave no gap."""
    candidates: list[tuple[float, Frame]] = []
    start = at = motion = last_cut = 0.0
    first = previous = np.empty(0)

    def finished(end: float) -> tuple[Span, Frame]:
        chosen, frame = min(candidates, key=lambda candidate: abs(candidate[0] - (start + end) / 2))
        return Span(start, end, chosen), frame

    for at, glance, frame in samples:
        glance = glance.astype(np.float32) / 255
        if candidates:
            step, drift, seconds = np.abs(glance - previous).mean(), np.abs(glance - first).mean(), at - start
            is_cut = step > max(CUT, SUDDEN * motion) and at - last_cut >= SHORTEST_SECONDS
            last_cut = at if is_cut else last_cut
            motion += (min(step, 2 * motion + CUT / 2) - motion) / 2
            if is_cut or (drift > DRIFT and seconds >= DRIFT_SECONDS) or (drift > FAINT and seconds >= LONG_SECONDS):
                yield finished(at)
                candidates = []
        if not candidates:
            start, first = at, glance
        if at - start <= DRIFT_SECONDS / 2:
            candidates.append((at, frame))
        previous = glance
    if candidates:
        yield finished(max(duration, at + 1e-2))
