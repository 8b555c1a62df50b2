"""Rebuilds the int8 ranges and the reference vectors: `python -m vqe.training.ranges FOLDER`."""

import random
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from skimage import data as samples
from transformers import SiglipModel

from vqe.siglip.checkpoint import checkpoint
from vqe.siglip.convert import RANGES, REFERENCE_TEXT, reference_picture
from vqe.siglip.graph import linear_weights
from vqe.siglip.quantise import Seen, choose_ranges
from vqe.siglip.tokens import Tokenizer
from vqe.training.captioned import model_input, read_captions, read_pixels
from vqe.vocabulary import read_vocabulary

PHOTOS = 96
TEXTS = 96  # of each kind: captions, bare words and prompts


def calibration_pictures(folder: Path, names: list[str]) -> list[np.ndarray]:
    """Photos, and what else libraries hold and a captioned set lacks: documents, graphics, dark and blank frames."""
    photos = [read_pixels(folder, name) for name in names]
    others = (samples.page, samples.text, samples.logo, samples.coffee, samples.hubble_deep_field, samples.brick)
    blank = [np.full_like(photos[0], level) for level in (0, 128, 255)]
    return [*photos, *(model_input(Image.fromarray(load())) for load in others), *blank, photos[0] // 6]


def main(folder: Path) -> None:
    torch.set_grad_enabled(False)
    model, tokenizer = SiglipModel.from_pretrained(checkpoint()).eval(), Tokenizer(checkpoint())

    def see(pixels: np.ndarray) -> torch.Tensor:
        return model.vision_model(torch.tensor(pixels).permute(2, 0, 1)[None] / 127.5 - 1).pooler_output[0]

    def read(text: str) -> torch.Tensor:
        return model.text_model(torch.tensor([tokenizer(text)])).pooler_output[0]

    references = {"reference_image": see(reference_picture()), "reference_text": read(REFERENCE_TEXT)}
    shipped = {name: (vector / vector.norm()).numpy() for name, vector in references.items()}

    moments: dict[str, list[np.ndarray]] = defaultdict(list)

    def observe(name: str, _layer: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        x = inputs[0][0]
        moments[name].append(torch.stack([x.amin(0), x.amax(0), x.mean(0), (x * x).mean(0)]).numpy())

    for name, layer in model.named_modules():
        if ".layers." in name and name.endswith(("q_proj", "out_proj", "fc1", "fc2")):
            layer.register_forward_pre_hook(partial(observe, name.replace("q_proj", "qkv_proj")))
    rng, captions = random.Random(0), read_captions(folder)
    for pixels in calibration_pictures(folder, rng.sample(list(captions), PHOTOS)):
        see(pixels)
    words = rng.sample(read_vocabulary().names, 2 * TEXTS)
    sentences = [texts[0] for texts in rng.sample(list(captions.values()), TEXTS)]
    for text in [*sentences, *words[:TEXTS], *(f"a photo of {word}." for word in words[TEXTS:])]:
        read(text)

    tensors = model.state_dict()
    for name, rows in moments.items():
        lows, highs, means, squares = np.stack(rows, axis=1)
        spread = np.sqrt(np.maximum(squares.mean(0) - means.mean(0) ** 2, 0))
        weight, _ = linear_weights(lambda key: tensors[key].numpy(), name)
        seen = Seen(lows.min(0), highs.max(0), means.mean(0), spread)
        shipped[name] = np.stack(choose_ranges(weight, seen, one_sided=name.endswith("fc2")))
    np.savez_compressed(RANGES, **shipped)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
