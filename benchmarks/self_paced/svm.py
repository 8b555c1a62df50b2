"""The RS-SPL paper's experiment: a linear SVM's test accuracy, as batch trained and after each self-paced round."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from ingest.selfpaced import train_by_sampling

Samples = tuple[np.ndarray, np.ndarray]  # features, and whether each is positive


def accuracy_by_round(training: Samples, test: Samples, seed: int, **schedule: Any) -> list[float]:
    """In percent. The first entry is the batch model's. The test set is only scored: it steers no round."""
    features, positive = test

    def accuracy(model: LinearSVC) -> float:
        return 100 * np.mean((model.decision_function(features) > 0) == positive)

    learner = LinearSVC(loss="hinge", C=1, random_state=seed)
    with warnings.catch_warnings():
        # With the plain hinge loss, liblinear often reaches its iteration limit first.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return train_by_sampling(learner, *training, validate=accuracy, seed=seed, **schedule).validations
