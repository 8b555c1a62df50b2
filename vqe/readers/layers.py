"""The parts that both readers' OpenVINO graphs are made of. Tokens travel as [batch, tokens, width]."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as op

from vqe import runtime

Tensors = Callable[[str], np.ndarray]
HEAD_WIDTH = 64
MASKED = -1e9


def floats(values: np.ndarray | float) -> ov.Node:
    return op.constant(np.ascontiguousarray(values, np.float32))


def linear(x: ov.Node, weight: np.ndarray) -> ov.Node:
    """Weights are kept as bytes, with a scale for each row: writing a token takes as long as fetching them does."""
    scale = np.maximum(np.abs(weight).max(axis=1, keepdims=True), 1e-12) / 127
    codes = op.constant((np.rint(weight / scale) + 128).astype(np.uint8))
    zero = op.convert(op.constant(np.full(scale.shape, 128, np.uint8)), "f32")
    return op.matmul(x, (op.convert(codes, "f32") - zero) * floats(scale), False, True)


def rms_norm(x: ov.Node, gain: np.ndarray, epsilon: float) -> ov.Node:
    return x * op.power(op.reduce_mean(x * x, [-1], True) + floats(epsilon), floats(-0.5)) * floats(gain)


def heads(x: ov.Node, count: int) -> ov.Node:
    """[batch, count, tokens, HEAD_WIDTH]"""
    return op.transpose(op.reshape(x, [0, 0, count, HEAD_WIDTH], True), [0, 2, 1, 3])


def attend(query: ov.Node, key: ov.Node, value: ov.Node, bias: ov.Node | None = None) -> ov.Node:
    """Any scale is already in `query`."""
    scores = op.matmul(query, key, False, True)
    mixed = op.matmul(op.softmax(scores if bias is None else scores + bias, 3), value, False, False)
    width = query.get_output_partial_shape(0)[1].get_length() * HEAD_WIDTH
    return op.reshape(op.transpose(mixed, [0, 2, 1, 3]), [0, 0, width], True)


def memories(count: int, head_count: int) -> list[ov.Node]:
    """Inputs for the keys and values of earlier tokens."""
    return [op.parameter([-1, head_count, -1, HEAD_WIDTH], np.float32) for _ in range(count)]


def blank_memories(count: int, head_count: int) -> list[np.ndarray]:
    """One token of nothing, which the caller masks: OpenVINO is not at home with empty arrays."""
    return [np.zeros((1, head_count, 1, HEAD_WIDTH), np.float32)] * count


def save(model: ov.Model, path: Path) -> None:
    ov.save_model(model, path, compress_to_fp16=False)


class Graph:
    """A saved graph, ready to run on one thread at a time."""

    def __init__(self, path: Path) -> None:
        # Activations stay in 32 bits on every processor, so that all give the same answers.
        settings = {
            "INFERENCE_PRECISION_HINT": "f32",
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0,
            "ENABLE_CPU_PINNING": False,
        }
        self._request = runtime.core().compile_model(path, "CPU", settings).create_infer_request()

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        return list(self._request.infer(list(inputs), share_inputs=True).to_tuple())
