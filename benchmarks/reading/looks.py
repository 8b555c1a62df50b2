"""Asks the colour of someone's clothes in a described photo, which only the pixels can tell."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.reading.trials import work_folder
from memexqa import Library
from memexqa.answers.reading import looking
from memexqa.answers.reading.question import COLOURS, Question
from memexqa.search.executor import View
from vqe.calibration import SURE, logit
from vqe.readers.picture import CONVERTED
from vqe.readers.writing import log_softmax

PHOTOS = 500
DECAY = 0.15
_CLOTHES = re.compile(rf"\ban? ({'|'.join(COLOURS)}) (shirt|jacket|hat|dress|coat|helmet|jersey|sweater|cap)\b")


def measure(data: Path, questions: int) -> dict[str, Any]:
    colour_opinions, rows = looking.colour_opinions, []
    opinions: list[tuple[object, np.ndarray]] = []

    def noted(view: View, question: Question, item: int) -> np.ndarray:
        opinions.append((view.items(np.array([item]))[0].id, colour_opinions(view, question, item)))
        return opinions[-1][1]

    kept = partial(_kept_colours, looking.told_colours)
    with photo_library(data) as library, patch.multiple(looking, colour_opinions=noted, told_colours=kept):
        ids = {Path(item.path).name: item.id for item in library.items()}
        for name, question, colour in list(colour_questions(data))[:questions]:
            opinions.clear()
            reply = library.ask(question)
            item, first = opinions[0] if opinions else (None, np.zeros((len(looking.COLOUR_WEIGHTS), len(COLOURS))))
            rows.append((reply.value == colour, reply.confidence, item == ids[name], COLOURS.index(colour), first))
    right, confidence, found, truth, views = map(np.array, zip(*rows, strict=True))
    shares = {
        "accuracy": right,
        "mean_confidence": confidence,
        "right_when_sure": right[confidence >= SURE],
        "right_photo": found,
        "reader_alone": views[:, 0].argmax(axis=1) == truth,
        "picture_model_alone": views[:, 1].argmax(axis=1) == truth,
    }
    return {
        "questions": len(rows),
        **{name: round(float(values.mean()), 3) for name, values in shares.items()},
        "fitted_weights": _weights(views[found], truth[found]).round(2).tolist(),
        "fitted_trust": _trust(confidence[confidence > 0], right[confidence > 0]).round(2).tolist(),
    }


def _weights(views: np.ndarray, truth: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> float:
        return float(DECAY * weights @ weights - log_softmax(weights @ views)[np.arange(len(truth)), truth].sum())

    return np.asarray(minimize(loss, np.zeros(views.shape[1])).x)


def _trust(confidence: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The line that is in use is undone first."""
    slope, offset = looking.COLOUR_TRUST
    line = LogisticRegression().fit((logit(confidence.clip(1e-3, 1 - 1e-3))[:, None] - offset) / slope, right)
    return np.array([line.coef_[0, 0], line.intercept_[0]])


def _kept_colours(tell: Callable[..., np.ndarray], view: View, question: Question, item: int) -> np.ndarray:
    name = hashlib.sha256(f"{view.items(np.array([item]))[0].path}\n{question.text}".encode()).hexdigest()
    if not (path := work_folder() / CONVERTED / f"{name}.npy").exists():
        path.parent.mkdir(exist_ok=True)
        np.save(path, tell(view, question, item))
    return np.asarray(np.load(path))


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
            scene = _CLOTHES.sub(r"a \2", worn[0].string, count=1)
            yield name, f"What colour is the {garment} in the picture of {scene.strip(' .')}?", colour


def _captions(data: Path) -> dict[str, list[str]]:
    return dict(sorted(json.loads((data / "flickr-train/captions.json").read_bytes()).items())[:PHOTOS])
