"""Finds what is like some examples, alone or with words: a model learned from them is coupled to the words' own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ingest.tagging import Tagger
from memexqa.search import plan
from memexqa.search.admm import couple
from memexqa.search.executor import View
from memexqa.search.features import Features, concepts_in, draw
from memexqa.search.matches import Matches
from memexqa.search.meaning import Meaning
from memexqa.search.seen import UNSEEN
from vqe.calibration import logit, sigmoid
from vqe.vectors import unit

NEGATIVES, NEAREST = 200, 4096
PULL, SPARSITY = 1.0, 0.05
DENSE, INTERCEPT = 2.0, 3.0  # what those features are multiplied by; a larger one is held back less
NAMED, LEARNED, DIRECTION = 0.5, 0.15, 5.0  # the words' own model: on their concepts, and on their vector
SLOPE = 8.0  # log-odds for each unit of the model's score, so that it weighs like other content
SUREST = 3.0  # log-odds beyond which neither the words nor the examples outweigh the other


@dataclass(frozen=True)
class Coupled:
    """A linear model over concepts and the whole picture's vector."""

    concepts: dict[str, float]
    direction: np.ndarray

    @classmethod
    def learn(cls, view: View, examples: Sequence[np.ndarray], words: Sequence[Meaning]) -> Self:
        """Each example is [frames, parts, width], and they weigh the same however many frames they have."""
        frames, tagger = np.concatenate(examples), Tagger(view.model.bank())
        shown = Features([tagger.tag(parts).concepts for parts in frames], frames[:, 0])
        others = Features.read(view, draw(view.snapshot.visible, NEGATIVES))
        asked: dict[str, float] = {}
        for meaning in words:
            for share, concepts in ((LEARNED, meaning.concepts.learned), (NAMED, meaning.concepts.named)):
                asked |= {concept.name: share * concept.weight / len(words) for concept in concepts}
        names = concepts_in([asked, *shown.tags])
        rows = np.vstack([np.hstack([each.scores(names), DENSE * each.wholes]) for each in (shown, others)])
        rows = np.column_stack([rows - rows[len(frames) :].mean(axis=0), np.full(len(rows), INTERCEPT)])
        direction = sum((meaning.direction / len(words) for meaning in words), np.zeros(view.model.width))
        query = np.concatenate([[asked.get(name, 0) for name in names], DIRECTION * direction, [-1 / INTERCEPT]])
        counts = [*map(len, examples), len(others.tags)]
        roots = np.repeat([*(1 / (len(examples) * len(each)) for each in examples), 1 / counts[-1]], counts) ** 0.5
        labels = np.where(np.arange(len(rows)) < len(frames), 1, -1)
        weights = couple(rows * roots[:, None], labels * roots, query, len(names), PULL, SPARSITY)
        kept = {name: weight for name, weight in zip(names, weights.tolist(), strict=False) if weight}
        return cls(kept, DENSE * weights[len(names) : -1].astype(np.float32))

    def scores(self, view: View, within: np.ndarray, depth: int) -> np.ndarray:
        """By item id. Beyond the nearest pictures, the vector counts as that of the furthest of them."""
        ids, products = view.snapshot.gallery.nearest(self.direction, within).first(max(depth, NEAREST))
        scores = np.full(len(within), products[-1] if len(ids) else 0, np.float32)
        scores[ids] = products
        for name, weight in self.concepts.items():
            holders, tagged = view.snapshot.postings("visual", name)
            scores[holders] += weight * tagged
        return SLOPE * scores


def likeness(examples: Sequence[np.ndarray]) -> plan.Like:
    mean = np.mean([frames[:, 0].mean(axis=0) for frames in examples], axis=0)
    return plan.Like(tuple(unit(mean).tolist()))


def match_alike(view: View, wanted: plan.Filter, examples: Sequence[np.ndarray], depth: int) -> Matches:
    """Conditions and denials in `wanted` hold as they are. What it asks to see is weighed with the examples."""
    said = seen_in(wanted)
    words = [view.meaning(part) for part in said]
    rest = view.run(plan.all_of(part for part in plan.conjuncts(wanted) if part not in said), depth)
    conditions = [part for part in plan.conjuncts(wanted) if not plan.ranks(part)]
    alike = view.run(plan.all_of([*conditions, likeness(examples)]), depth)
    probability = alike.probability
    if words:
        described = view.run(plan.all_of([*conditions, *said]), depth, within=probability > 0).probability
        odds = (np.where(each > 0, np.minimum(logit(each), SUREST), UNSEEN) for each in (probability, described))
        probability = sigmoid(np.add(*odds) / 2).astype(np.float32)
    if not rest.passes.any():
        return rest
    return rest & Matches(
        alike.passes, probability, Coupled.learn(view, examples, words).scores(view, rest.passes, depth)
    )


def seen_in(wanted: plan.Filter) -> list[plan.Content]:
    """The content that every match must show."""
    return [
        part
        for part in plan.conjuncts(wanted)
        if isinstance(part, plan.Content) and part.is_visual and not (part.phrase or part.scores)
    ]
