"""What a step of the second pass is. It works in a process that may be killed at any moment, and has no catalog."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sqlalchemy import Connection

from ingest.record import Facts, Unreadable
from vqe.models import Model, ModelUnavailable

STUCK_SECONDS = 3600  # without any progress; the first errand of a step may download its model

Span = tuple[float, float]  # seconds into a video


@dataclass(frozen=True)
class Job:
    path: str
    facts: Facts
    resume_seconds: float = 0  # what lies before this in a video is stored already
    frames: dict[float, Span] = field(default_factory=dict)  # the key frames that are worth a look, by their time

    def pictures(self, long_side: int) -> Iterator[tuple[Span, np.ndarray]]:
        """A photo, whose span is (0, 0), or a video's `frames` from `resume_seconds` on, in upright uint8 RGB."""
        from ingest import shots
        from ingest.media import reading

        if self.facts.kind == "photo":
            yield (0, 0), reading.pixels(self.path, long_side)
            return
        times = [at for at, (_, end) in self.frames.items() if end > self.resume_seconds]
        for at, pixels in shots.frames_at(self.path, times, long_side):
            yield self.frames[at], pixels


@dataclass(frozen=True)
class Found:
    things: Sequence[Any] = ()  # plain records, which may travel from another machine
    through_seconds: float = 0  # where to resume in a video


@dataclass(frozen=True)
class Report:
    found: Found = Found()
    last: bool = True
    fault: ModelUnavailable | Unreadable | OSError | None = None


class Step(ABC):
    """Making one is cheap. It loads its model on first use, and raises ModelUnavailable if it cannot."""

    name: str

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def version(self) -> str:
        """When it changes, the work is done again."""
        return "1"

    @abstractmethod
    def work(self, job: Job) -> Iterator[Found]:
        """Yields every few seconds of work, and once for a photo. Raises Unreadable for a file that it cannot use."""

    @abstractmethod
    def save(self, connection: Connection, content_hash: str, things: Sequence[Any]) -> None:
        """Runs in the transaction that records the progress."""

    @staticmethod
    @abstractmethod
    def drop(connection: Connection, hashes: list[str]) -> None:
        """Deletes what it found in these contents."""

    def reports(self, job: Job) -> Iterator[Report]:
        try:
            if job.facts.kind == "photo":
                yield Report(next(self.work(job)))
                return
            for found in self.work(job):
                yield Report(found, last=False)
            yield Report()
        except (ModelUnavailable, Unreadable, OSError) as fault:
            yield Report(fault=fault)
