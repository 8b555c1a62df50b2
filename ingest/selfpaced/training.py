"""The self-paced loops: fit, weigh the samples by their losses, grow older, and fit again.

Labels are positive where they are above zero, so booleans, 0/1 and ±1 all work. Learners are given ±1.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from ingest.selfpaced.schemes import Scheme, linear

YOUNGEST_AGE = 0.01
DROPPED_AGE = 1e-6  # as a share of the class's age
SAMPLING_AGES = tuple(np.linspace(2.0, 4.2, 12))


class Learner(Protocol):
    """A binary classifier in scikit-learn's style. The loops fit copies, and leave the one they are given alone."""

    @property
    def fit(self) -> Callable[..., Any]:
        """Called with features and labels, and by `train` also with `sample_weight`."""

    def decision_function(self, features: np.ndarray, /) -> np.ndarray: ...


Model = TypeVar("Model", bound=Learner)
Loss = Callable[[np.ndarray], np.ndarray]


def hinge(margins: np.ndarray) -> np.ndarray:
    return np.maximum(1 - margins, 0)


@dataclass(frozen=True)
class Pace:
    """How fast `train` admits harder samples. Each class has its own age; pairs are (positives, negatives)."""

    rounds: int = 15
    growth: float = 1.3
    first_ages: tuple[float, float] | None = None  # by default, each class's median loss under the first model
    stop_round: int | None = None  # counted from 1; later rounds train on at this round's ages
    keep: tuple[float, float] = (1.0, 1.0)  # the chance of escaping dropout in a round


WELL = Pace(stop_round=5, keep=(0.9, 0.5))  # webly-labelled learning, for labels taken from text


@dataclass(frozen=True)
class Trained(Generic[Model]):
    """The best validated model (the earliest of equals), or the last one where there is no validation."""

    model: Model
    weights: np.ndarray  # that this model was trained with, one per sample
    round: int  # 0 is the first model, before any self-paced round
    validations: list[float]  # by round


def train(
    learner: Model,
    features: np.ndarray,
    labels: np.ndarray,
    *,
    scheme: Scheme = linear,
    pace: Pace = Pace(),
    start: np.ndarray | None = None,
    validate: Callable[[Model], float] | None = None,
    loss: Loss = hinge,
    seed: int = 0,
) -> Trained[Model]:
    """Self-paced learning, from a first model fitted to the samples in the mask `start` (by default, all).

    `validate` scores a model, higher being better. `loss` maps margins to non-negative losses.
    Noisy labels need `validate` or a stop round: an old enough model admits every sample, as batch training does.
    """
    signs, rng = _signs(labels), np.random.default_rng(seed)
    classes = (signs < 0).astype(int)  # an index into the pace's pairs

    def fitted(model: Model, weights: np.ndarray) -> Model:
        model, used = deepcopy(model), weights > 0
        model.fit(features[used], signs[used], sample_weight=weights[used])
        return model

    def rounds() -> Iterator[tuple[Model, np.ndarray]]:
        weights = np.ones(len(signs)) if start is None else start.astype(float)
        _require_both(signs[weights > 0])
        model, ages = fitted(learner, weights), pace.first_ages
        yield model, weights
        for done in range(pace.rounds):
            losses = loss(signs * model.decision_function(features))
            ages = ages or (_median_age(losses[signs > 0]), _median_age(losses[signs < 0]))
            grown = pace.growth ** min(done, (pace.stop_round or pace.rounds) - 1)
            kept = rng.random(len(signs)) < np.take(pace.keep, classes)
            proposed = scheme(losses, np.take(ages, classes) * grown * np.where(kept, 1, DROPPED_AGE))
            if _has_both(signs[proposed > 0]):
                model, weights = fitted(model, proposed), proposed
            yield model, weights

    return _choose(rounds(), validate)


def train_by_sampling(
    learner: Model,
    features: np.ndarray,
    labels: np.ndarray,
    *,
    scheme: Scheme = linear,
    ages: Sequence[float] = SAMPLING_AGES,
    sizes: Sequence[int] | None = None,
    validate: Callable[[Model], float] | None = None,
    loss: Loss = hinge,
    seed: int = 0,
) -> Trained[Model]:
    """RS-SPL (Gong et al.): each round fits a fresh, unweighted model to samples drawn in proportion to their weights.

    There is a round for each of `ages`. `sizes` says how many samples each draws: by default, from half to all.
    """
    signs, rng = _signs(labels), np.random.default_rng(seed)
    count = len(signs)

    def fitted(drawn: np.ndarray) -> tuple[Model, np.ndarray]:
        model = deepcopy(learner)
        model.fit(features[drawn], signs[drawn])
        return model, np.bincount(drawn, minlength=count)

    def rounds() -> Iterator[tuple[Model, np.ndarray]]:
        _require_both(signs)
        model, draws = fitted(np.arange(count))
        yield model, draws
        for age, size in zip(ages, np.linspace(count / 2, count, len(ages)) if sizes is None else sizes, strict=True):
            weights = scheme(loss(signs * model.decision_function(features)), age)
            if weights.any() and _has_both(signs[drawn := rng.choice(count, int(size), p=weights / weights.sum())]):
                model, draws = fitted(drawn)
            yield model, draws

    return _choose(rounds(), validate)


def _choose(rounds: Iterable[tuple[Model, np.ndarray]], validate: Callable[[Model], float] | None) -> Trained[Model]:
    validations: list[float] = []
    for number, (model, weights) in enumerate(rounds):
        if validate is not None:
            validations.append(float(validate(model)))
        if validate is None or np.argmax(validations) == number:
            best = Trained(model, weights, number, validations)
    return best


def _median_age(losses: np.ndarray) -> float:
    return max(float(np.median(losses)), YOUNGEST_AGE)


def _signs(labels: np.ndarray) -> np.ndarray:
    return np.where(labels > 0, 1, -1)


def _has_both(signs: np.ndarray) -> bool:
    return bool((signs > 0).any() and (signs < 0).any())


def _require_both(signs: np.ndarray) -> None:
    if not _has_both(signs):
        raise ValueError("The first model needs both positive and negative samples.")
