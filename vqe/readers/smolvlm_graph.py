"""SmolVLM 256M (Marafioti et al., 2025) as two OpenVINO graphs, written straight from the checkpoint's tensors."""

import logging
import shutil
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as op
from safetensors import deserialize

from vqe.hub import Published
from vqe.readers.layers import HEAD_WIDTH, Tensors, attend, floats, heads, linear, memories, rms_norm, save

PUBLISHED = Published(
    "picture reader",
    "HuggingFaceTB/SmolVLM-256M-Instruct",
    "d039ab0d4b9311b617e8ffec1d06c8464364aeb3",
    ("tokenizer.json", "model.safetensors"),
    "510 MB",
)
PATCH, GRID, MERGED = 16, 32, 4  # pixels a patch; patches a side in training; patches a side that make one token
EYE_WIDTH, EYE_HEADS, EYE_LAYERS = 768, 12, 12
WIDTH, HEADS, KEY_HEADS, LAYERS = 576, 9, 3, 30
ROTATION_BASE = 100_000

log = logging.getLogger(__name__)


def convert(folder: Path) -> None:
    source = PUBLISHED.folder()
    log.warning("Preparing the picture reader for this processor. This is done once, in under a minute.")
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
    stored = dict(deserialize((source / "model.safetensors").read_bytes()))

    def tensors(name: str) -> np.ndarray:
        # NumPy has no bfloat16, which is the upper half of a float32.
        halves = np.frombuffer(stored[name]["data"], "<u2").reshape(stored[name]["shape"])
        return (halves.astype(np.uint32) << 16).view(np.float32)

    np.save(folder / "words.npy", tensors("model.text_model.embed_tokens.weight").astype(np.float16))
    np.save(folder / "positions.npy", tensors("model.vision_model.embeddings.position_embedding.weight"))
    save(_eye(tensors), folder / "eye.xml")
    save(_decoder(tensors), folder / "decoder.xml")


def _eye(tensors: Tensors) -> ov.Model:
    """Patches [1, patches, pixels], with those of one token together, to tokens [1, tokens, WIDTH]."""

    def dense(x: ov.Node, name: str, scale: float = 1) -> ov.Node:
        weight = tensors(f"model.vision_model.{name}.weight")
        bias = tensors(f"model.vision_model.{name}.bias")
        return linear(x, weight.reshape(len(weight), -1) * scale) + floats(bias * scale)

    def norm(x: ov.Node, name: str) -> ov.Node:
        gain, bias = (floats(tensors(f"model.vision_model.{name}.{part}")) for part in ("weight", "bias"))
        return op.mvn(x, [-1], True, 1e-6, "inside_sqrt") * gain + bias

    patches, positions = (op.parameter([1, -1, width], np.float32) for width in (3 * PATCH**2, EYE_WIDTH))
    x = dense(patches, "embeddings.patch_embedding") + positions
    for n in range(EYE_LAYERS):
        name = f"encoder.layers.{n}"
        normal, scales = norm(x, f"{name}.layer_norm1"), {"q": HEAD_WIDTH**-0.5, "k": 1, "v": 1}
        parts = [heads(dense(normal, f"{name}.self_attn.{p}_proj", scale), EYE_HEADS) for p, scale in scales.items()]
        x = x + dense(attend(*parts), f"{name}.self_attn.out_proj")
        x = x + dense(op.gelu(dense(norm(x, f"{name}.layer_norm2"), f"{name}.mlp.fc1"), "tanh"), f"{name}.mlp.fc2")
    merged = op.reshape(norm(x, "post_layernorm"), [1, -1, EYE_WIDTH * MERGED**2], False)
    tokens = linear(merged, tensors("model.connector.modality_projection.proj.weight"))
    return ov.Model([tokens], [patches, positions], "eye")


def _decoder(tensors: Tensors) -> ov.Model:
    """Some tokens of each branch, to the logits of its next and the longer memories."""
    x = words = op.parameter([-1, -1, WIDTH], np.float32)
    mask, angles = op.parameter([1, 1, -1, -1], np.float32), op.parameter([-1, HEAD_WIDTH], np.float32)
    cosines, sines = op.cos(angles), op.sin(angles)
    earlier, later = memories(2 * LAYERS, KEY_HEADS), []
    shared_by = np.arange(HEADS) // (HEADS // KEY_HEADS)

    def rotated(part: ov.Node) -> ov.Node:
        first, second = op.split(part, 3, 2).outputs()
        return part * cosines + op.concat([op.negative(second), first], 3) * sines

    for n in range(LAYERS):
        name = f"model.text_model.layers.{n}"
        normal = rms_norm(x, tensors(f"{name}.input_layernorm.weight"), 1e-5)
        query = heads(linear(normal, tensors(f"{name}.self_attn.q_proj.weight") * HEAD_WIDTH**-0.5), HEADS)
        key, value = (heads(linear(normal, tensors(f"{name}.self_attn.{p}_proj.weight")), KEY_HEADS) for p in "kv")
        later += [op.concat([earlier[2 * n], rotated(key)], 2), op.concat([earlier[2 * n + 1], value], 2)]
        keys, values = (op.gather(part, shared_by, 1) for part in later[-2:])
        x = x + linear(attend(rotated(query), keys, values, mask), tensors(f"{name}.self_attn.o_proj.weight"))
        normal = rms_norm(x, tensors(f"{name}.post_attention_layernorm.weight"), 1e-5)
        gate, inner = (linear(normal, tensors(f"{name}.mlp.{part}_proj.weight")) for part in ("gate", "up"))
        x = x + linear(op.swish(gate) * inner, tensors(f"{name}.mlp.down_proj.weight"))
    last = rms_norm(op.gather(x, -1, 1), tensors("model.text_model.norm.weight"), 1e-5)
    return ov.Model([linear(last, tensors("lm_head.weight")), *later], [words, mask, angles, *earlier], "decoder")
