"""Trains the probes of vqe.hints: `python -m ingest.hinting FOLDER`, where FOLDER holds photos/.

The labels are what the text reader and the face detector themselves find in those photos.
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from ingest.detectors.embedded import embed_photos, embed_texts, photo_names
from ingest.faces.yunet import detect
from ingest.printed.reader import PrintReader
from ingest.selfpaced.linear import AnchoredLinear
from vqe.cache import built_once
from vqe.hints import SHIPPED, strength
from vqe.siglip import Siglip

# Model-written. The first of each starts a trained probe. The others are kinds of picture that everyday snapshots
# lack, and pass whatever suits them better than nearly all of those do.
PROMPTS = {
    "print": ("a photo of printed text, words and letters", "a document", "a screenshot", "a receipt", "a title card"),
    "faces": ("a photo of a person's face", "a portrait", "a group photo"),
}
KEPT = {"print": 0.94, "faces": 0.97}  # of the held-out photos in which something is found
UNUSUAL = 0.997
SIDE = 384  # small training photos are enlarged to this
FOLDS, ROUNDS, PULL, MARGIN = 5, 3, 0.003, 30.0


def train(parts: np.ndarray, labels: np.ndarray, prompts: np.ndarray, kept: float) -> tuple[np.ndarray, dict]:
    """The probes, and how many photos they must pass to keep that share, beside the untrained prompt."""
    folds, held_out = np.arange(len(parts)) % FOLDS, np.empty(len(parts))
    for fold in range(FOLDS):
        probe = _fit(parts[folds != fold], labels[folds != fold], prompts[0])
        held_out[folds == fold] = strength(parts[folds == fold], probe[None])
    probe = _fit(parts, labels, prompts[0])
    probe[-1] -= np.quantile(held_out[labels], 1 - kept)
    offsets = -np.quantile((parts @ prompts[1:].T).max(axis=1), UNUSUAL, axis=0)
    scores = {"trained": held_out, "prompt": (parts @ prompts[0]).max(axis=1)}
    passed = {name: round(float(np.mean(s >= np.quantile(s[labels], 1 - kept))), 3) for name, s in scores.items()}
    probes = np.vstack([probe, np.column_stack([prompts[1:], offsets])]).astype(np.float32)
    return probes, {"found_in": round(float(labels.mean()), 3), "passed": passed}


def _fit(parts: np.ndarray, labels: np.ndarray, prompt: np.ndarray) -> np.ndarray:
    """Multiple-instance learning: each photo is represented by the part that the probe so far likes best."""
    learner = AnchoredLinear(MARGIN * prompt, PULL)
    for _ in range(ROUNDS):
        learner.fit(parts[np.arange(len(parts)), (parts @ learner.coef_).argmax(axis=1)], labels)
    return np.append(learner.coef_, learner.intercept_)


def _labels(folder: Path, name: str, finds: Callable[[np.ndarray], object]) -> np.ndarray:
    photos = [folder / "photos" / photo for photo in photo_names(folder)]

    def label(kept: Path) -> None:
        enlarged = (Image.open(photo).convert("RGB").resize((SIDE, SIDE), Image.Resampling.BICUBIC) for photo in photos)
        np.save(kept / "labels.npy", [bool(finds(np.array(picture))) for picture in enlarged])

    return np.load(built_once(f"hints-{name}-{sum(photo.stat().st_size for photo in photos)}", label) / "labels.npy")


def main() -> None:
    parser = argparse.ArgumentParser("python -m ingest.hinting", description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, model = parser.parse_args().folder, Siglip()
    parts, probes = embed_photos(model, folder), {}
    for name, finds in (("print", PrintReader().read), ("faces", detect)):
        probes[name], figures = train(
            parts, _labels(folder, name, finds), embed_texts(model, PROMPTS[name]), KEPT[name]
        )
        print(name, json.dumps(figures))
    np.savez(SHIPPED, allow_pickle=False, **probes)


if __name__ == "__main__":
    main()
