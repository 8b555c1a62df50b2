"""Asks the colour of someone's clothes in a described photo, which only the pixels can tell."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize

from benchmarks.reading.trials import work_folder
from memexqa import Library
from memexqa.answers.reading import looking
from memexqa.answers.reading.question import COLOURS
from vqe.readers.writing import log_softmax

PHOTOS = 500
_CLOTHES = re.compile(rf"\ban? ({'|'.join(COLOURS)}) (shirt|jacket|hat|dress|coat|helmet|jersey|sweater|cap)\b")


def measure(data: Path, questions: int) -> dict[str, Any]:
    colour_opinions, rows, opinions = looking.colour_opinions, [], []

    def noted(*arguments: Any) -> np.ndarray:
        opinions.append(colour_opinions(*arguments))
        return opinions[-1]

    with photo_library(data) as library, patch.object(looking, "colour_opinions", noted):
        for name, question, colour in list(colour_questions(data))[:questions]:
            opinions.clear()
            reply = library.ask(question)
            is_found = any(Path(item.path).name == name for item in reply.evidence)
            first = opinions[0] if opinions else np.zeros((2, len(COLOURS)))
            rows.append((reply.value == colour, reply.confidence, is_found, COLOURS.index(colour), first))
    right, confidence, found, truth, both = map(np.array, zip(*rows, strict=True))
    fitted = minimize(lambda w: -log_softmax(w @ both)[np.arange(len(truth)), truth][found].sum(), [0.5, 0.5]).x
    shares = {
        "accuracy": right,
        "mean_confidence": confidence,
        "right_photo": found,
        "reader_alone": both[:, 0].argmax(axis=1) == truth,
        "picture_model_alone": both[:, 1].argmax(axis=1) == truth,
    }
    rounded = {name: round(float(values.mean()), 3) for name, values in shares.items()}
    return {"questions": len(rows), **rounded, "fitted_weights": fitted.round(2).tolist()}


def photo_library(data: Path) -> Library:
    if not (folder := work_folder() / "photos").exists():
        folder.mkdir(parents=True)
        for name in _captions(data):
            shutil.copyfile(data / "flickr-train/photos" / name, folder / name)
    library = Library(work_folder() / "libraries" / "photos")
    library.add(folder, quick=True)
    return library


def colour_questions(data: Path) -> Iterator[tuple[str, str, str]]:
    """A photo's name, a question made from one of its captions, and the colour that was taken out of that."""
    for name, captions in _captions(data).items():
        worn = [match for caption in captions if (match := _CLOTHES.search(caption.lower()))]
        if worn and all(other[1] == worn[0][1] for other in worn if other[2] == worn[0][2]):
            colour, garment = worn[0].groups()
            if colour not in (scene := _CLOTHES.sub(r"a \2", worn[0].string, count=1)):
                yield name, f"What colour is the {garment} in the picture of {scene.strip(' .')}?", colour


def _captions(data: Path) -> dict[str, list[str]]:
    return dict(sorted(json.loads((data / "flickr-train/captions.json").read_bytes()).items())[:PHOTOS])
