"""Cross-validation over owners, and the confidence that is fitted to its verdicts."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.reading.fitting import Example, Recipe, fit
from benchmarks.reading.trials import Trial
from memexqa.answers.reading.network import Weights
from memexqa.answers.reading.weighing import Verdict

FOLDS = 4


def examples_of(trials: Sequence[Trial]) -> dict[int, Example]:
    """By the trial's position."""
    return {
        n: Example(case.arrays, np.array([trial.is_right(m.value) for m in case.mentions]), trial.holds_answer())
        for n, trial in enumerate(trials)
        if (case := trial.case)
    }


def cross_validate(trials: Sequence[Trial], examples: dict[int, Example], recipe: Recipe) -> dict[int, Verdict]:
    """Each verdict is by a network that saw nothing of that owner, with a confidence fitted to other owners'."""
    owners = sorted({trial.owner for trial in trials})
    folds = {n: owners.index(trials[n].owner) % FOLDS for n in examples}
    weights = [fit([examples[n] for n in folds if folds[n] != fold], recipe) for fold in range(FOLDS)]
    verdicts = {n: Verdict(case, weights[folds[n]]) for n in folds if (case := trials[n].case)}
    for fold, own in enumerate(weights):
        own["confidence"] = _calibration(trials, examples, {n: verdicts[n] for n in folds if folds[n] != fold})
    return verdicts


def train(trials: Sequence[Trial]) -> Weights:
    examples = examples_of(trials)
    confidence = _calibration(trials, examples, cross_validate(trials, examples, Recipe()))
    return fit(list(examples.values()), Recipe()) | {"confidence": confidence}


def _calibration(trials: Sequence[Trial], examples: dict[int, Example], verdicts: dict[int, Verdict]) -> np.ndarray:
    """Fitted to the verdicts that the product would use."""
    verdicts = {n: verdict for n, verdict in verdicts.items() if trials[n].is_routed}
    signs = [verdict.signs for verdict in verdicts.values()]
    right = [examples[n].right[verdict.best] for n, verdict in verdicts.items()]
    return np.asarray(LogisticRegression(fit_intercept=False, max_iter=500).fit(signs, right).coef_[0])
