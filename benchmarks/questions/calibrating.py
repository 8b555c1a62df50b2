"""Fits the confidence of computed answers, and tells how far it holds for libraries that it was not fitted on."""

import argparse
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.questions.household import ask_household, household
from benchmarks.questions.sightings import ask_sightings
from benchmarks.reading.owners import library_of, read_questions
from benchmarks.reading.trials import work_folder
from memexqa.answers import answering, confidence
from memexqa.answers.evidence import Evidence
from memexqa.answers.operations import Finding
from memexqa.answers.reading import reading
from memexqa.answers.reading.weighing import agrees
from memexqa.replies.answers import Answer

FOLDS = 8
BANDS = (0, 0.5, 0.7, 0.9, 1.01)
SURE = 0.7


@dataclass(frozen=True)
class Trial:
    source: str
    fold: int  # an owner's questions stay together
    signs: dict[str, float]
    unfitted: float
    is_right: bool


def run_trials(data: Path) -> Iterator[Trial]:
    """Of the answers that no reader is asked about."""
    noted: list[tuple[dict[str, float], float]] = []

    def note(found: Evidence, finding: Finding, certainty: float) -> float:
        if confidence.is_fitted(found, finding):
            noted.append(
                (
                    {name: float(sign) for name, sign in confidence.signs(found, finding, certainty).items()},
                    finding.confidence,
                )
            )
        return finding.confidence

    def unread(_near: object, _subject: object, computed: Finding, *_: object) -> Finding:
        return replace(computed, value=None)

    with patch.object(answering, "calibrated", note), patch.object(reading, "read", unread):
        for source, fold, answer, is_right in _asked(data):
            if noted and answer.value is not None:
                yield Trial(source, fold, *noted[-1], is_right)
            noted.clear()


def _asked(data: Path) -> Iterator[tuple[str, int, Answer, bool]]:
    for fold, (owner, questions) in enumerate(read_questions(data).items()):
        with library_of(data, owner, work_folder()) as library:
            for question, truths in questions.items():
                if re.match("(?i)when|where|how many (times|.* did we)|what was the (last|first) time", question):
                    answer = library.ask(question, look=False)
                    said = " ".join(answer.value) if isinstance(answer.value, list) else answer.value
                    is_right = said is not None and any(agrees(said, truth) for truth in truths)
                    yield "real", fold % FOLDS, answer, is_right
    for number, (answer, is_right) in enumerate(ask_sightings(data)):
        yield "pictures", number // 18 % FOLDS, answer, is_right  # and so do a subject's
    with household() as library:
        for number, (answer, is_right) in enumerate(ask_household(library, "studied.txt")):
            yield "household", number % FOLDS, answer, is_right


def fit(trials: list[Trial]) -> dict[str, float]:
    signs, right = _arrays(trials)
    weights = LogisticRegression(C=3, fit_intercept=False).fit(signs, right).coef_[0]
    return dict(zip(trials[0].signs, weights.round(3).tolist(), strict=True))


def reliability(trials: list[Trial]) -> Iterator[str]:
    """Each fold is scored by a fit on the others."""
    (signs, right), folds = _arrays(trials), np.array([trial.fold for trial in trials])
    odds = np.zeros(len(trials))
    for fold in set(folds):
        odds[folds == fold] = signs[folds == fold] @ list(fit([t for t in trials if t.fold != fold]).values())
    both = {"unfitted": np.array([trial.unfitted for trial in trials]), "fitted": 1 / (1 + np.exp(-odds))}
    for name, stated in both.items():
        yield f"{name}: Brier score {np.mean((stated - right) ** 2):.3f}"
        groups = {f"{low} to {min(high, 1)}": (stated >= low) & (stated < high) for low, high in pairwise(BANDS)}
        for source in dict.fromkeys(trial.source for trial in trials):
            among = np.array([trial.source == source for trial in trials])
            groups |= {source: among, f"{source}, from {SURE}": among & (stated >= SURE)}
        for label, among in groups.items():
            if among.any():
                means = f"stated {stated[among].mean():.2f}, right {right[among].mean():.2f}"
                yield f"  {label:20} {among.sum():4} answers, {means}"


def _arrays(trials: list[Trial]) -> tuple[np.ndarray, np.ndarray]:
    return np.array([list(trial.signs.values()) for trial in trials]), np.array([trial.is_right for trial in trials])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.questions.calibrating", description=__doc__)
    parser.add_argument("data", type=Path, help="holds memexqa/train.json, memexqa/albums.json and flickr-train/")
    trials = list(run_trials(parser.parse_args().data))
    confidence.SHIPPED.write_text(json.dumps(fit(trials), indent=2) + "\n")
    print("\n".join(reliability(trials)))


if __name__ == "__main__":
    main()
