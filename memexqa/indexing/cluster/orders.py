"""What passes between the coordinator and a station."""

from dataclasses import dataclass

from ingest import first_pass
from memexqa.indexing.second.step import Job
from memexqa.indexing.second.steps import all_steps
from memexqa.indexing.walk import Version
from vqe.models import Model


@dataclass(frozen=True)
class Order:
    path: str
    version: Version  # as the coordinator saw it


@dataclass(frozen=True)
class Hash(Order):
    """Answered by the hash, or by None if the worker sees another size or time."""


@dataclass(frozen=True)
class Read(Order):
    """The first pass. Answered by a Record, or by Unreadable."""

    hash: str


@dataclass(frozen=True)
class Errand(Order):
    """A step of the second pass. Answered by Reports, or by Crashed."""

    hash: str
    step: str
    job: Job


@dataclass(frozen=True)
class Brief:
    """Comes before any order, and again when the library's detectors have changed."""

    model: bytes  # pickled apart, since a worker may lack its module
    makeup: dict[str, str]


@dataclass(frozen=True)
class Unseen:
    """The answer when a worker cannot get at the bytes that an order means."""

    reason: str


@dataclass(frozen=True)
class Crashed:
    status: int


@dataclass(frozen=True)
class Withdrawn:
    """The answer to an order that was called back before any worker had it."""


class Unfit(Exception):
    """A worker cannot be used. The message goes on from "The worker at ADDRESS"."""


def makeup(model: Model) -> dict[str, str]:
    """All that two machines must share to give the same records."""
    steps = {f"{name} step": step.version for name, step in all_steps(model).items()}
    return {"picture model": model.id, "concept bank": model.bank().id, "first pass": str(first_pass.VERSION), **steps}
