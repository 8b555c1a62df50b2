"""Runs a study's trials through the product's own retrieval, and scores them."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ingest.detectors.refining import average_precision
from memexqa.fitting.study import Study, Trial
from memexqa.search import plan
from memexqa.search.alike import match_alike
from memexqa.search.content import gather
from memexqa.search.executor import View
from memexqa.search.fusion import Signal, fuse
from memexqa.search.matches import Matches, spread
from memexqa.search.reranking import Reranking
from memexqa.search.seen import UNSEEN, Pictures
from vqe.calibration import sigmoid

MOST_EXAMPLES = 3


@dataclass(frozen=True)
class Gathered:
    """The evidence for one trial. Arrays are indexed by item id."""

    truth: np.ndarray
    odds: np.ndarray
    signals: dict[Signal, np.ndarray]
    concepts: dict[str, float]

    @classmethod
    def of(cls, view: View, study: Study, trial: Trial) -> Self:
        pictures = Pictures(view.connection, view.snapshot, view.model, view.snapshot.visible, view.snapshot.count)
        evidence = gather(pictures, meaning := view.meaning(plan.Content(trial.text)))
        truth = view.mask([study.ids[name] for name in trial.photos])
        signals = {name: spread(evidence.ids, signal, len(truth)) for name, signal in evidence.signals.items()}
        return cls(
            truth, spread(evidence.ids, evidence.combined(), len(truth), UNSEEN), signals, meaning.concept_weights
        )

    def ranked(self, view: View, weights: Mapping[Signal, float]) -> "Ranked":
        matches = Matches(view.snapshot.visible, sigmoid(self.odds), fuse(self.odds, self.signals, weights))
        return Ranked(view, matches, self.truth, view.snapshot.visible, self.concepts)


@dataclass
class Ranked:
    view: View
    matches: Matches
    truth: np.ndarray
    scored: np.ndarray  # all but the examples
    concepts: dict[str, float]

    @cached_property
    def ids(self) -> np.ndarray:
        return self.view.best_first(self.matches, self.matches.passes)

    @cached_property
    def reranking(self) -> Reranking | None:
        return Reranking.learn(self.view, self.matches, self.ids, self.concepts)

    def precision(self, weight: float = 0, method: str = "spar") -> float:
        """Average precision, after reranking with that weight. With one right photo, it is the inverse of its rank."""
        ids = self.ids
        if weight and (reranking := self.reranking):
            ids = reranking.reorder(self.matches, ids, weight * getattr(reranking, method))
        ids = ids[self.scored[ids]]
        return average_precision(-np.arange(len(ids)), self.truth[ids])


def examples_for(trials: Sequence[Trial]) -> list[list[str]]:
    """One, two and three of the right photos in turn, which leaves at least one to find."""
    rng = random.Random(0)
    return [rng.sample(t.photos, min(1 + n % MOST_EXAMPLES, len(t.photos) - 1)) for n, t in enumerate(trials)]


def by_example(view: View, study: Study, trial: Trial, examples: Sequence[str], with_words: bool) -> Ranked:
    wanted = plan.Content(trial.text) if with_words else plan.EVERYTHING
    matches = match_alike(view, wanted, [study.parts[name][None] for name in examples], view.snapshot.count)
    truth, given = (view.mask([study.ids[name] for name in names]) for names in (trial.photos, examples))
    return Ranked(view, matches, truth, ~given, {})


def paired_gain(after: Sequence[float], before: Sequence[float]) -> tuple[float, float]:
    """The mean, and its standard error."""
    gains = np.subtract(after, before)
    return float(gains.mean()), float(gains.std() / np.sqrt(len(gains)))
