"""Whether there is a GPU, and a guard that uses it only for as long as it gives the CPU's results."""

import logging
import os
import platform
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import Generic, TypeVar

import numpy as np

# A child asks, since torch takes a second and 200 MB. It uses FAISS too: on macOS each library brings an OpenMP
# runtime, and where the two clash it is the child that dies.
_PROBE = """
import faiss, torch
points = torch.rand(512, 512).exp()
faiss.knn(points.numpy(), points.numpy(), 1)
device = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else ""
print(device and points.exp().to(device).sum().cpu().isfinite() and device)
"""
PROBE_SECONDS = 120

M = TypeVar("M")
R = TypeVar("R")
log = logging.getLogger(__name__)
given_up: list[str] = []  # the roles of the models that have left the GPU
_one_at_a_time = threading.Lock()  # MPS is not safe for threads


@cache
def gpu() -> str | None:
    """Torch's name for it, cuda or mps. MEMEXQA_DEVICE=cpu keeps every model off the GPU."""
    may_have_one = shutil.which("nvidia-smi") or (sys.platform == "darwin" and platform.machine() == "arm64")
    if may_have_one and os.environ.get("MEMEXQA_DEVICE", "").lower() != "cpu":
        with suppress(subprocess.SubprocessError):
            command = [sys.executable, "-P", "-c", _PROBE]
            probe = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True, timeout=PROBE_SECONDS
            )
            return next((device for device in ("cuda", "mps") if device in probe.stdout.split()), None)
    return None


def finite(values: np.ndarray) -> np.ndarray:
    """Half precision overflows without a word."""
    if not np.isfinite(values).all():
        raise FloatingPointError("it gave values that are not numbers")
    return values


class Guarded(Generic[M]):
    """A model on the GPU if it passes a trial there, and on the CPU otherwise or from its first failure on.

    Each array that `trial` gets from the GPU must lie within `tolerance` of the CPU's, as a share of its length.
    """

    def __init__(
        self,
        role: str,
        on_cpu: Callable[[], M],
        on_gpu: Callable[[str], M],
        trial: Callable[[M], Sequence[np.ndarray]],
        tolerance: float,
    ) -> None:
        self._role, self._load_on_cpu = role, on_cpu
        self._on_gpu: M | None = None
        if device := gpu():
            expected = trial(on_cpu())
            try:
                with _one_at_a_time:
                    model = on_gpu(device)
                    for got, right in zip(trial(model), expected, strict=True):
                        if not np.linalg.norm(got - right) <= tolerance * np.linalg.norm(right):
                            raise ArithmeticError("its results differ from the processor's")
                self._on_gpu = model
            except Exception as error:  # drivers and their libraries raise all kinds
                self._give_up(error)

    @property
    def uses_gpu(self) -> bool:
        return self._on_gpu is not None

    @cached_property
    def on_cpu(self) -> M:
        return self._load_on_cpu()

    def run(self, work: Callable[[M], R]) -> R:
        if (model := self._on_gpu) is not None:
            try:
                with _one_at_a_time:
                    return work(model)
            except Exception as error:
                self._give_up(error)
        return work(self.on_cpu)

    def _give_up(self, error: Exception) -> None:
        self._on_gpu = None
        given_up.append(self._role)
        log.warning("The %s runs on the processor, because the GPU failed: %s", self._role, error)
