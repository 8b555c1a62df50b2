"""What a step of the second pass is. Steps run one at a time, in a process that may be killed at any moment."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from sqlalchemy import Connection

from ingest.record import Facts


@dataclass(frozen=True)
class Job:
    hash: str
    path: str
    facts: Facts
    resume_seconds: float  # what lies before this in a video is stored already
    # From a longest side to the pictures that are worth this step's look: a photo, or a video's key frames from
    # `resume_seconds` on. Each is its span in seconds, (0, 0) for a photo, and its upright uint8 RGB pixels.
    pictures: Callable[[int], Iterator[tuple[tuple[float, float], np.ndarray]]]


@dataclass(frozen=True)
class Found:
    save: Callable[[Connection], None]  # runs in the transaction that records the progress
    through_seconds: float = 0  # where to resume in a video


class Step(Protocol):
    """Making one is cheap. It loads its model on first use, and raises ModelUnavailable if it cannot."""

    name: str
    version: str  # when it changes, the work is done again

    def work(self, job: Job) -> Iterator[Found]:
        """Yields every few seconds of work. Raises Unreadable for a file that it cannot use."""

    def drop(self, connection: Connection, hashes: list[str]) -> None:
        """Deletes what it found in these contents."""
