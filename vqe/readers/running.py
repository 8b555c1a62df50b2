"""Runs a reader's saved graph on the GPU where there is one, and on the CPU otherwise."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from vqe import devices
from vqe.readers.layers import Graph

TOLERANCE = 0.03

# Attention memories may be arrays of the GPU's: a caller reads their shape, picks their rows and hands them back.
Runner = Callable[..., list[Any]]


def load_graph(path: Path) -> Runner:
    return _GuardedGraph(path) if devices.gpu() else Graph(path)


class _GuardedGraph:
    """Its first input is its trial."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.guarded: devices.Guarded[Runner] | None = None

    def __call__(self, *inputs: Any) -> list[Any]:
        self.guarded = self.guarded or devices.Guarded(
            "reader", self._on_cpu, self._on_gpu, lambda run: _on_host(run(*inputs)), TOLERANCE
        )
        return self.guarded.run(lambda run: run(*inputs))

    def _on_cpu(self) -> Runner:
        graph = Graph(self._path)
        return lambda *inputs: graph(*_on_host(inputs))

    def _on_gpu(self, device: str) -> Runner:
        from vqe.readers.gpu import TorchGraph

        return TorchGraph(self._path, device)


def _on_host(arrays: Any) -> list[np.ndarray]:
    return [each if isinstance(each, np.ndarray) else each.cpu().numpy() for each in arrays]
