"""Turns the checkpoint into what the CPU runs, once for each user."""

import logging
import shutil
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import openvino as ov
from safetensors import safe_open

from vqe import runtime
from vqe.siglip import graph
from vqe.siglip.checkpoint import checkpoint
from vqe.siglip.quantise import Ranges
from vqe.siglip.shape import SIDE
from vqe.siglip.tokens import Tokenizer

RANGES = Path(__file__).parents[1] / "data" / "siglip-ranges.npz"
REFERENCE_TEXT = "a child feeds ducks by a pond in autumn"
LEAST_AGREEMENT = 0.98  # cosine with the reference vector; a sound conversion reaches 0.99

log = logging.getLogger(__name__)


def reference_picture() -> np.ndarray:
    from PIL import Image
    from skimage.data import chelsea

    return np.asarray(Image.fromarray(chelsea()).resize((SIDE, SIDE), Image.Resampling.BILINEAR))


def convert(folder: Path) -> None:
    source = checkpoint()
    log.warning("Preparing the picture model for this processor. This is done once, in under a minute.")
    shutil.copyfile(source / "tokenizer.model", folder / "tokenizer.model")
    shipped = np.load(RANGES)
    ranges = {name: Ranges(*shipped[name]) for name in shipped if name.startswith(("vision_model", "text_model"))}
    with safe_open(source / "model.safetensors", "np") as weights:
        words = weights.get_tensor("text_model.embeddings.token_embedding.weight").astype(np.float16)
        np.save(folder / "words.npy", words)
        sentence = words[Tokenizer(folder)(REFERENCE_TEXT)].astype(np.float32)
        for name, tower, sample in (
            ("image", graph.image_tower, reference_picture()),
            ("text", graph.text_tower, sentence),
        ):
            model = best_form(tower, weights.get_tensor, ranges, sample, shipped[f"reference_{name}"])
            ov.save_model(model, folder / f"{name}.xml", compress_to_fp16=False)


def best_form(
    tower: Callable[[graph.Tensors, Mapping[str, Ranges]], ov.Model],
    tensors: graph.Tensors,
    ranges: Mapping[str, Ranges],
    sample: np.ndarray,
    reference: np.ndarray,
) -> ov.Model:
    """The tower in int8, unless this processor gets that wrong or runs it slower than float."""
    quantised, exact = tower(tensors, ranges), tower(tensors, {})
    vector, seconds = _trial(quantised, sample)
    return quantised if vector @ reference >= LEAST_AGREEMENT and seconds < _trial(exact, sample)[1] else exact


def _trial(model: ov.Model, sample: np.ndarray) -> tuple[np.ndarray, float]:
    """The first vector and the processor time of a warm run, which other programs' load does not distort."""
    compiled = runtime.on_one_thread(model)
    compiled(sample)
    start = time.process_time()
    return compiled(sample)[0][0], time.process_time() - start
