"""Runs a reader's saved OpenVINO graph in torch, so that a GPU has the CPU's weights and gives the CPU's answers.

Products with weights, which are nearly all the work, are in half precision. The sums that run from layer to layer stay
in 32 bits, because T5's outgrow half precision.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import openvino as ov
import torch
from torch.nn import functional

from vqe import runtime
from vqe.devices import finite

HALF = torch.float16
MEMORY_RANK = 4  # [batch, heads, tokens, width]: such outputs only come back as inputs, so they stay on the device


def _product(x: torch.Tensor, y: torch.Tensor, *, transpose_a: bool, transpose_b: bool) -> torch.Tensor:
    x, y = x.mT if transpose_a else x, y.mT if transpose_b else y
    if x.dtype == y.dtype:
        return x @ y
    # Each row is brought within ±1 first, so that no size of it can overflow.
    peaks = x.abs().amax(-1, keepdim=True).clamp(min=1e-12)
    return ((x / peaks).to(y.dtype) @ y).float() * peaks


def _reshape(x: torch.Tensor, shape: list[int], *, special_zero: bool) -> torch.Tensor:
    return x.reshape([x.shape[axis] if special_zero and not size else size for axis, size in enumerate(shape)])


# By OpenVINO's name. Each takes the node's inputs, of which whole numbers are Python's, and its attributes.
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "Add": lambda x, y, **_: x + y,
    "Subtract": lambda x, y, **_: x - y,
    "Multiply": lambda x, y, **_: x * y,
    "Power": lambda x, y, **_: x**y,
    "Negative": torch.neg,
    "Sin": torch.sin,
    "Cos": torch.cos,
    "Convert": lambda x, **_: x.float(),
    "MatMul": _product,
    "Softmax": lambda x, axis: x.softmax(axis),
    "Gelu": lambda x, approximation_mode: functional.gelu(
        x, approximate="tanh" if approximation_mode == "TANH" else "none"
    ),
    "Swish": lambda x, beta: x * torch.sigmoid(beta * x),
    "MVN": lambda x, axes, eps, **_: functional.layer_norm(x, x.shape[axes[0] :], eps=eps),
    "ReduceMean": lambda x, axes, keep_dims: x.mean(axes, keep_dims),
    "Reshape": _reshape,
    "Transpose": torch.permute,
    "Squeeze": torch.squeeze,
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Split": lambda x, axis, num_splits: x.chunk(num_splits, axis),
    "Gather": lambda x, chosen, axis, **_: x[(slice(None),) * axis + (chosen,)],
    "Result": lambda x: x,
}

Port = tuple[int, int]  # a node, and which of its outputs


class _Step(NamedTuple):
    operation: Callable[..., Any]
    inputs: list[Port]
    outputs: list[Port]

    def run(self, values: dict[Port, Any]) -> None:
        made = self.operation(*(values[port] for port in self.inputs))
        values.update(zip(self.outputs, made if isinstance(made, tuple) else [made], strict=True))


class TorchGraph:
    def __init__(self, path: Path, device: str) -> None:
        model, self._device = runtime.core().read_model(path), device
        self._inputs, self._outputs = (list(map(_port, ends)) for ends in (model.inputs, model.outputs))
        self._steps: list[_Step] = []
        self._constants: dict[Port, Any] = {}
        for node in model.get_ordered_ops():
            self._add(node)
        last_uses = {port: number for number, step in enumerate(self._steps) for port in step.inputs}
        self._spent = [{port for port in step.inputs if last_uses[port] == n} for n, step in enumerate(self._steps)]

    def __call__(self, *inputs: Any) -> list[Any]:
        given = (torch.as_tensor(each, dtype=torch.float32, device=self._device) for each in inputs)
        values = self._constants | dict(zip(self._inputs, given, strict=True))
        for step, spent in zip(self._steps, self._spent, strict=True):
            step.run(values)
            for port in spent:
                del values[port]
        outputs = [values[port] for port in self._outputs]
        # An overflow in a memory shows in the next logits.
        return [each if each.ndim == MEMORY_RANK else finite(each.cpu().numpy()) for each in outputs]

    def _add(self, node: ov.Node) -> None:
        kind, outputs = node.get_type_name(), list(map(_port, node.outputs()))
        if kind == "Constant":
            data = np.array(node.data).reshape(tuple(node.get_output_shape(0)))
            is_index = data.dtype in (np.int32, np.int64)
            self._constants[outputs[0]] = data.tolist() if is_index else torch.from_numpy(data).to(self._device)
        elif kind != "Parameter":
            sources = node.input_values()
            step = _Step(partial(_OPERATIONS[kind], **node.get_attributes()), list(map(_port, sources)), outputs)
            if all(port in self._constants for port in step.inputs):
                self._fold(step, sources)
                return
            if kind == "MatMul" and (weights := step.inputs[1]) in self._constants:
                self._constants[weights] = self._constants[weights].to(HALF)
            self._steps.append(step)

    def _fold(self, step: _Step, sources: Sequence[ov.Output]) -> None:
        """Weights are unpacked once, and only the outcome is kept."""
        step.run(self._constants)
        for source in sources:
            if len(source.get_target_inputs()) == 1:
                del self._constants[_port(source)]


def _port(output: ov.Output) -> Port:
    return output.get_node().get_instance_id(), output.get_index()
