"""The answer network, cross-validated over the training owners: by question type, ablated, and against coverage."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.reading.fitting import Example, Recipe
from benchmarks.reading.trials import Trial, run_trials
from benchmarks.reading.validating import cross_validate, examples_of
from memexqa.answers.reading.candidates import mentions
from memexqa.answers.reading.features import Opinion, arrays
from memexqa.answers.reading.weighing import HOPELESS, Case, Verdict

TYPES = ("what", "when", "where", "who", "how")
ONE = Recipe(members=1)
ABLATIONS = {
    "one_member": ONE,
    "no_pretraining": replace(ONE, pretraining=0),
    "no_question_encoder": replace(ONE, without=("question.",)),
    "no_attention_across_time": replace(ONE, without=("event.",)),
    "no_attention_across_modality": replace(ONE, without=("note.",)),
}


def measure(data: Path) -> dict[str, Any]:
    return figures(list(run_trials(data)))


def figures(trials: Sequence[Trial]) -> dict[str, Any]:
    examples = examples_of(trials)
    right, confidence = outcomes(trials, cross_validate(trials, examples, Recipe()))
    ablated = {
        name: outcomes(trials, cross_validate(trials, examples, recipe))[0] for name, recipe in ABLATIONS.items()
    }
    unread = [replace(trial, case=trial.case and _unread(trial.case)) for trial in trials]
    ablated["no_text_reader"] = outcomes(unread, cross_validate(unread, examples_of(unread), ONE))[0]
    ablated["computed_only"] = np.array([trial.is_right(trial.computed) for trial in trials])
    ablated["reader_or_computed"] = np.array([t.is_right(t.read if t.computed is None else t.computed) for t in trials])
    ablated["best_candidate"] = np.array([right[n] or _is_offered(examples.get(n)) for n in range(len(trials))])
    return {
        "questions": len(trials),
        "accuracy": by_type(trials, right),
        "ablations": {name: by_type(trials, theirs) for name, theirs in ablated.items()},
        "coverage": {
            f"from {least}": {"answered": _mean(confidence >= least), "right": _mean(right[confidence >= least])}
            for least in (HOPELESS, 0.3, 0.5, 0.7, 0.85)
        },
        "calibration_error": _calibration_error(right[confidence > 0], confidence[confidence > 0]),
    }


def outcomes(trials: Sequence[Trial], verdicts: dict[int, Verdict]) -> tuple[np.ndarray, np.ndarray]:
    """Whether the product's answer is right, and its confidence."""
    answers = []
    for n, trial in enumerate(trials):
        verdict = verdicts.get(n) if trial.is_routed else None
        if verdict and verdict.is_worth_saying:
            answers.append((trial.is_right(verdict.case.mentions[verdict.best].value), verdict.confidence))
        else:
            answers.append((trial.is_right(trial.computed), trial.computed_confidence * (trial.computed is not None)))
    right, confidence = np.array(answers).T
    return right.astype(bool), confidence


def by_type(trials: Sequence[Trial], right: np.ndarray) -> dict[str, float]:
    types = np.array([trial.type for trial in trials])
    return {"all": _mean(right), **{name: _mean(right[types == name]) for name in TYPES}}


def _unread(case: Case) -> Case | None:
    computed = [mention for mention in case.mentions if mention.origin == "computed"]
    found = [*mentions(case.near, ()), *computed]
    return Case(case.near, found, arrays(case.near, found, Opinion())) if found else None


def _is_offered(example: Example | None) -> bool:
    return bool(example and example.right.any())


def _calibration_error(right: np.ndarray, confidence: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width."""
    bins = [(confidence > low) & (confidence <= high) for low, high in pairwise(np.linspace(0, 1, 11))]
    return round(sum(abs(float((right[held] - confidence[held]).sum())) for held in bins) / len(right), 3)


def _mean(values: np.ndarray) -> float:
    return round(float(values.sum() / max(len(values), 1)), 3)
