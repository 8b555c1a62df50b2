"""Flan-T5 base (Chung et al., 2022) as two OpenVINO graphs, written straight from the checkpoint's tensors."""

import logging
import shutil
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as op
from safetensors import safe_open

from vqe.hub import Published
from vqe.readers.layers import Tensors, attend, heads, linear, memories, rms_norm, save

PUBLISHED = Published(
    "text reader",
    "google/flan-t5-base",
    "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    ("spiece.model", "model.safetensors"),
    "990 MB",
)
WIDTH, HEADS, LAYERS = 768, 12, 12
FURTHEST = 128  # all greater distances share one bias

log = logging.getLogger(__name__)


def convert(folder: Path) -> None:
    source = PUBLISHED.folder()
    log.warning("Preparing the text reader for this processor. This is done once, in under a minute.")
    shutil.copyfile(source / "spiece.model", folder / "spiece.model")
    with safe_open(source / "model.safetensors", "np") as weights:
        tensors = weights.get_tensor
        np.save(folder / "words.npy", tensors("shared.weight").astype(np.float16))
        for side, graph in (("encoder", _encoder), ("decoder", _decoder)):
            table = tensors(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
            np.save(folder / f"{side}-bias.npy", table)
            save(graph(tensors), folder / f"{side}.xml")


def bucket(distances: np.ndarray, count: int) -> np.ndarray:
    """Half of the buckets hold one distance each, and the others widen logarithmically (Raffel et al., 2020)."""
    exact = count // 2
    far = exact + np.log(np.maximum(distances, 1) / exact) / np.log(FURTHEST / exact) * exact + 1e-6
    return np.where(distances < exact, distances, np.minimum(far, count - 1)).astype(int)


def _norm(tensors: Tensors, x: ov.Node, name: str) -> ov.Node:
    return rms_norm(x, tensors(f"{name}.weight"), 1e-6)


def _project(tensors: Tensors, x: ov.Node, name: str, parts: str) -> list[ov.Node]:
    return [heads(linear(x, tensors(f"{name}.{part}.weight")), HEADS) for part in parts]


def _feed_forward(tensors: Tensors, x: ov.Node, name: str) -> ov.Node:
    normal = _norm(tensors, x, f"{name}.layer_norm")
    gate, inner = (linear(normal, tensors(f"{name}.DenseReluDense.wi_{n}.weight")) for n in (0, 1))
    return x + linear(op.gelu(gate, "tanh") * inner, tensors(f"{name}.DenseReluDense.wo.weight"))


def _encoder(tensors: Tensors) -> ov.Model:
    """A prompt's word vectors and position biases, to the keys and values that each layer of the decoder reads."""
    x = words = op.parameter([1, -1, WIDTH], np.float32)
    bias = op.parameter([1, HEADS, -1, -1], np.float32)
    for n in range(LAYERS):
        name = f"encoder.block.{n}.layer"
        query, key, value = _project(
            tensors, _norm(tensors, x, f"{name}.0.layer_norm"), f"{name}.0.SelfAttention", "qkv"
        )
        x = x + linear(attend(query, key, value, bias), tensors(f"{name}.0.SelfAttention.o.weight"))
        x = _feed_forward(tensors, x, f"{name}.1")
    x = _norm(tensors, x, "encoder.final_layer_norm")
    read = [_project(tensors, x, f"decoder.block.{n}.layer.1.EncDecAttention", "kv") for n in range(LAYERS)]
    return ov.Model([part for pair in read for part in pair], [words, bias], "encoder")


def _decoder(tensors: Tensors) -> ov.Model:
    """One token of each branch, to the logits of its next and the longer memories."""
    x = words = op.parameter([-1, 1, WIDTH], np.float32)
    bias = op.parameter([1, HEADS, 1, -1], np.float32)
    prompt, earlier, later = memories(2 * LAYERS, HEADS), memories(2 * LAYERS, HEADS), []
    for n in range(LAYERS):
        name = f"decoder.block.{n}.layer"
        query, *new = _project(tensors, _norm(tensors, x, f"{name}.0.layer_norm"), f"{name}.0.SelfAttention", "qkv")
        key, value = (op.concat(pair, 2) for pair in zip(earlier[2 * n : 2 * n + 2], new, strict=True))
        later += [key, value]
        x = x + linear(attend(query, key, value, bias), tensors(f"{name}.0.SelfAttention.o.weight"))
        # All branches read the same prompt, so they pass as one sequence.
        together = op.transpose(_norm(tensors, x, f"{name}.1.layer_norm"), [1, 0, 2])
        (query,) = _project(tensors, together, f"{name}.1.EncDecAttention", "q")
        mixed = op.transpose(attend(query, prompt[2 * n], prompt[2 * n + 1]), [1, 0, 2])
        x = x + linear(mixed, tensors(f"{name}.1.EncDecAttention.o.weight"))
        x = _feed_forward(tensors, x, f"{name}.2")
    logits = linear(op.squeeze(_norm(tensors, x, "decoder.final_layer_norm"), [1]), tensors("lm_head.weight"))
    return ov.Model([logits, *later], [words, bias, *prompt, *earlier], "decoder")
