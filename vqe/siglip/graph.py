"""SigLIP2's two towers as OpenVINO graphs, written straight from the checkpoint's tensors.

Tracing the torch model would give matrix products, which OpenVINO runs no faster in int8 than in float on processors
without VNNI. As 1x1 convolutions the same layers run twice as fast there. It also takes seconds and needs no torch.

Tokens travel as [1, channels, 1, tokens].
"""

from collections.abc import Callable, Mapping

import numpy as np
import openvino as ov
import openvino.opset13 as op

from vqe.siglip.quantise import LEVELS, Ranges, quantise
from vqe.siglip.shape import HEADS, LAYERS, PATCH, SIDE, TEXT_TOKENS, WIDTH, window_bias

Tensors = Callable[[str], np.ndarray]
HEAD_WIDTH = WIDTH // HEADS


def linear_weights(tensors: Tensors, name: str) -> tuple[np.ndarray, np.ndarray]:
    """A layer's weight and bias. `qkv` names the attention's three projections stacked, with its scale folded in."""
    parts = [(name, 1.0)]
    if name.endswith("qkv_proj"):
        parts = [(name.replace("qkv", part), scale) for part, scale in (("q", HEAD_WIDTH**-0.5), ("k", 1), ("v", 1))]
    return (
        np.concatenate([tensors(f"{part}.weight") * scale for part, scale in parts]),
        np.concatenate([tensors(f"{part}.bias") * scale for part, scale in parts]),
    )


def _floats(values: np.ndarray | float) -> ov.Node:
    return op.constant(np.ascontiguousarray(values, np.float32))


def _channels(values: np.ndarray) -> ov.Node:
    return _floats(values[None, :, None, None])


def _to_channels(x: ov.Node, width: int = WIDTH) -> ov.Node:
    """[tokens, width] as the [1, width, 1, tokens] that a convolution takes."""
    return op.transpose(op.reshape(x, [1, 1, -1, width], False), [0, 3, 1, 2])


def _to_rows(x: ov.Node, *row_shape: int) -> ov.Node:
    return op.reshape(op.transpose(x, [0, 2, 3, 1]), [1, -1, *row_shape], False)


class _Builder:
    def __init__(self, tensors: Tensors, ranges: Mapping[str, Ranges]) -> None:
        self.tensors, self.ranges = tensors, ranges

    def linear(self, x: ov.Node, name: str) -> ov.Node:
        """In int8 if the layer has ranges, else in float."""
        weight, bias = linear_weights(self.tensors, name)
        if (ranges := self.ranges.get(name)) is None:
            y = op.matmul(_to_rows(x, weight.shape[1]), _floats(weight), False, True) + _floats(bias)
            return _to_channels(y, len(bias))
        layer = quantise(weight, bias, ranges)
        low, high = _channels(ranges.low), _channels(ranges.low + LEVELS * ranges.step)
        codes = op.fake_quantize(x, low, high, _floats(0), _floats(LEVELS), LEVELS + 1)
        kernel = op.convert(op.constant(layer.weight[:, :, None, None]), "f32")
        kernel = kernel * _floats(layer.scale[:, None, None, None])
        return op.convolution(codes, kernel, [1, 1], [0, 0], [0, 0], [1, 1]) + _channels(layer.bias)

    def norm(self, x: ov.Node, name: str) -> ov.Node:
        centred = x - op.reduce_mean(x, [1], True)
        standard = centred * op.power(op.reduce_mean(centred * centred, [1], True) + _floats(1e-6), _floats(-0.5))
        return standard * _channels(self.tensors(f"{name}.weight")) + _channels(self.tensors(f"{name}.bias"))

    def mlp(self, x: ov.Node, name: str) -> ov.Node:
        return self.linear(op.gelu(self.linear(x, f"{name}.fc1"), "tanh"), f"{name}.fc2")

    def attention(self, x: ov.Node, name: str) -> ov.Node:
        parts = op.split(_to_rows(self.linear(x, f"{name}.qkv_proj"), 3 * HEADS, HEAD_WIDTH), 2, 3)
        query, key, value = (op.transpose(part, [0, 2, 1, 3]) for part in parts.outputs())
        weights = op.softmax(op.matmul(query, key, False, True), 3)
        return _to_channels(op.transpose(op.matmul(weights, value, False, False), [0, 2, 1, 3]))

    def encoder(self, x: ov.Node, tower: str, last_token_only: bool) -> ov.Node:
        for n in range(LAYERS):
            name = f"{tower}.encoder.layers.{n}"
            mixed = self.attention(self.norm(x, f"{name}.layer_norm1"), f"{name}.self_attn")
            if last_token_only and n == LAYERS - 1:
                x, mixed = (op.slice(all_tokens, [-1], [TEXT_TOKENS], [1], [3]) for all_tokens in (x, mixed))
            x = x + self.linear(mixed, f"{name}.self_attn.out_proj")
            x = x + self.mlp(self.norm(x, f"{name}.layer_norm2"), f"{name}.mlp")
        return x

    def pool(self, tokens: ov.Node, name: str) -> ov.Node:
        """The attention-pooling head, once for each window.

        Its one query is a constant, so it is folded into the keys, and values are projected after pooling.
        """
        to_query, to_key, to_value = self.tensors(f"{name}.attention.in_proj_weight").reshape(3, HEADS, -1, WIDTH)
        query_bias, _, value_bias = self.tensors(f"{name}.attention.in_proj_bias").reshape(3, HEADS, -1)
        query = to_query @ self.tensors(f"{name}.probe").ravel() + query_bias
        probes = np.einsum("hd,hdw->hw", query, to_key) * HEAD_WIDTH**-0.5
        tokens = _to_rows(tokens, WIDTH)
        scores = op.reshape(op.matmul(_floats(probes), tokens, False, True), [HEADS, 1, -1], False)
        weights = op.softmax(scores + _floats(window_bias()), 2)  # [heads, windows, tokens]
        values = op.matmul(op.matmul(weights, tokens, False, False), _floats(to_value), False, True)
        values = _to_channels(op.transpose(values + _floats(value_bias[:, None]), [1, 0, 2]))
        x = self.linear(values, f"{name}.attention.out_proj")
        return x + self.mlp(self.norm(x, f"{name}.layernorm"), f"{name}.mlp")


def _unit_rows(x: ov.Node) -> ov.Node:
    return op.normalize_l2(op.squeeze(_to_rows(x, WIDTH), [0]), [1], 1e-12, "add")


def image_tower(tensors: Tensors, ranges: Mapping[str, Ranges]) -> ov.Model:
    """uint8 RGB [SIDE, SIDE, 3] to unit vectors [windows, WIDTH], the whole picture first."""
    build, grid = _Builder(tensors, ranges), SIDE // PATCH
    pixels = op.parameter([SIDE, SIDE, 3], np.uint8)
    patches = op.transpose(op.reshape(pixels, [grid, PATCH, grid, PATCH * 3], False), [0, 2, 1, 3])
    patches = op.convert(op.reshape(patches, [1, 1, grid * grid, -1], False), "f32")
    # Scaling the pixels to -1..1 is folded into the patch embedding.
    weight, bias = linear_weights(tensors, "vision_model.embeddings.patch_embedding")
    weight = weight.transpose(0, 2, 3, 1).reshape(WIDTH, -1)
    offsets = tensors("vision_model.embeddings.position_embedding.weight") + bias - weight.sum(axis=1)
    x = _to_channels(op.matmul(patches, _floats(weight / 127.5), False, True) + _floats(offsets))
    x = build.norm(build.encoder(x, "vision_model", last_token_only=False), "vision_model.post_layernorm")
    return ov.Model([_unit_rows(build.pool(x, "vision_model.head"))], [pixels], "image")


def text_tower(tensors: Tensors, ranges: Mapping[str, Ranges]) -> ov.Model:
    """Token embeddings [TEXT_TOKENS, WIDTH] to a unit vector [1, WIDTH]. The caller looks the tokens up."""
    build = _Builder(tensors, ranges)
    words = op.parameter([TEXT_TOKENS, WIDTH], np.float32)
    x = words + _floats(tensors("text_model.embeddings.position_embedding.weight"))
    x = build.encoder(_to_channels(x), "text_model", last_token_only=True)
    x = build.linear(build.norm(x, "text_model.final_layer_norm"), "text_model.head")
    return ov.Model([_unit_rows(x)], [words], "text")
