"""A training folder: `photos/`, and `captions.json`, which maps each file's name to a list of captions."""

import json
from pathlib import Path

import numpy as np
from PIL import Image

from vqe.siglip.shape import SIDE


def read_captions(folder: Path) -> dict[str, list[str]]:
    return dict(sorted(json.loads((folder / "captions.json").read_bytes()).items()))


def model_input(picture: Image.Image) -> np.ndarray:
    return np.asarray(picture.convert("RGB").resize((SIDE, SIDE), Image.Resampling.BILINEAR))


def read_pixels(folder: Path, name: str) -> np.ndarray:
    with Image.open(folder / "photos" / name) as picture:
        return model_input(picture)
