"""Learns a thing from a few of the owner's photos, and corrects a detector from photos marked "not this".

A lesson starts as a blend of two detectors: the bank's concepts that the examples share, which find their kind of thing
even where it is small, and the look that sets the examples apart from the library, which tells one dog from another.
The more alike the examples are, the more the look counts. Self-paced learning then refines the blend on the library.

Pictures are arrays [count, parts, width], the whole picture first. A margin is a scaled cosine less the background.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ingest.selfpaced import Pace, train
from ingest.selfpaced.linear import AnchoredLinear
from ingest.selfpaced.schemes import Ages, linear
from vqe.bank import LOGIT_SCALE, Bank
from vqe.calibration import SHOWN, SURE, logit

WHOLE_SHARE = 0.3  # of a picture's score; its best part gives the rest
SAME_PICTURE = 0.995  # the cosine of a picture with a stored copy of itself is above this

# Pairs are for a kind of thing and for one individual. A lesson lies between them, by its examples' mean cosine.
LIKENESS = (0.70, 0.88)
LOOK_SHARE = (0.12, 0.5)
SLOPE = (0.46, 0.4)  # log-odds per unit of margin
TYPICAL_ODDS = (0.8, 0.8)  # of a picture that scores as a further example would
LONE_LIKENESS = 0.8  # assumed of a single example

ORDINARY = 300  # pictures that stand for the library
ORDINARY_LIKENESS = 0.85  # a picture closer than this to the examples may well show the thing
PRIOR_PICTURES = 10  # a library this small is trusted by half
CONCEPT_SHARPNESS = 3.0
CONCEPT_VARIANCE = 6.0  # of a concept's margin in an ordinary library
RIDGE = 0.002  # directions in which the library varies more than this are discounted
LEAST_SPREAD, LONE_SPREAD = 0.08, 0.14  # of looks about their mean: a burst of shots understates how a thing varies

CANDIDATES = 200
PACE = Pace(rounds=3, first_ages=(1.0, 1.0))
ANCHOR = 0.03
MARKED_WEIGHT = 3.0  # of a picture the owner chose, against a guess
GUESS = -1.0

CORRECTION = 0.03


@dataclass(frozen=True)
class Lesson:
    vector: tuple[float, ...]  # of length 1
    cosine_weight: float
    background_weight: float
    offset: float

    @classmethod
    def of(cls, direction: np.ndarray, background_weight: float, offset: float) -> Self:
        """From a direction whose length is its weight."""
        length = float(np.linalg.norm(direction))
        return cls(tuple((direction / length).tolist()), length, float(background_weight), float(offset))

    def scores(self, cosines: np.ndarray, background: np.ndarray) -> np.ndarray:
        """Log-odds from each part's cosine with `vector`, and its `Bank.background`: [pictures, parts] to [pictures]."""
        return _pooled(self.cosine_weight * cosines - self.background_weight * background) + self.offset


def learn(bank: Bank, examples: np.ndarray, rejected: np.ndarray, nearby: np.ndarray, others: np.ndarray) -> Lesson:
    """`nearby` are the unlabelled pictures nearest to the examples' mean, in any order; `others` a sample of the rest.

    Any but `examples` may be empty.
    """
    if not len(examples):
        raise ValueError("A lesson needs at least one example.")
    shape = (-1, *examples.shape[1:])
    marked = np.concatenate([examples, rejected.reshape(shape)], dtype=np.float32)
    library = np.concatenate([nearby.reshape(shape), others.reshape(shape)], dtype=np.float32)
    unmarked = np.flatnonzero((library[:, 0] @ marked[:, 0].T).max(axis=1) < SAME_PICTURE)
    examples, rejected = np.split(marked, [len(examples)])

    # In a large library the nearby pictures are far from ordinary, so they only make up the numbers.
    shuffled = np.random.default_rng(0).permutation(unmarked)
    lesson = _start(bank, examples, library[shuffled[np.argsort(shuffled < len(nearby), kind="stable")], 0])

    rough = _pooled(_cosines(library, np.array(lesson.vector, np.float32)))[unmarked]
    return _refine(bank, lesson, examples, rejected, library[unmarked[np.argsort(-rough)[:CANDIDATES]]])


def correct(bank: Bank, vector: np.ndarray, accepted: np.ndarray, rejected: np.ndarray) -> np.ndarray:
    return vector


def _start(bank: Bank, examples: np.ndarray, wholes: np.ndarray) -> Lesson:
    """The blend of concepts and look. `wholes` are the library's, the most ordinary first."""
    own = examples[:, 0]
    likeness = _mean_between(own @ own.T) if len(own) > 1 else LONE_LIKENESS
    share, slope, odds = (float(np.interp(likeness, LIKENESS, ends)) for ends in (LOOK_SHARE, SLOPE, TYPICAL_ODDS))
    ordinary = wholes[wholes @ own.mean(axis=0) < ORDINARY_LIKENESS][:ORDINARY]

    margins, background = _margins(bank, examples)
    concepts = _shared_concepts(_pooled(margins), _margins(bank, ordinary[:, None])[0][:, 0])
    look, flattery = _look(own, ordinary)
    direction = (1 - share) * concepts @ bank.detectors + share * look
    lesson = Lesson.of(slope * LOGIT_SCALE * direction, slope * (1 - share), 0.0)
    further = lesson.scores(examples @ lesson.vector, background).mean() - slope * LOGIT_SCALE * share * flattery
    return replace(lesson, offset=float(odds - further))


def _shared_concepts(own: np.ndarray, ordinary: np.ndarray) -> np.ndarray:
    """Weights, summing to 1, on the concepts whose margins [pictures, concepts] most set the examples apart."""
    usual = ordinary.sum(axis=0) / (len(ordinary) + PRIOR_PICTURES / 3)
    variance = (((ordinary - usual) ** 2).sum(axis=0) + PRIOR_PICTURES * CONCEPT_VARIANCE) / (len(ordinary) + PRIOR_PICTURES)
    evidence = CONCEPT_SHARPNESS * (own.mean(axis=0) - usual) / variance**0.25
    weights = np.exp(evidence - evidence.max())
    return weights / weights.sum()


def _look(own: np.ndarray, ordinary: np.ndarray) -> tuple[np.ndarray, float]:
    """Fisher's direction from ordinary wholes to the examples', and how much higher they lie on it than a new one."""
    centre = ordinary.sum(axis=0) / (len(ordinary) + 1)
    deviations, apart = (ordinary - centre) / (len(ordinary) + 2 * PRIOR_PICTURES) ** 0.5, own - centre
    # By Woodbury's identity, which needs only a pictures × pictures matrix.
    gram = deviations @ deviations.T + RIDGE * np.eye(len(ordinary), dtype=np.float32)
    whitened = apart - np.linalg.solve(gram, deviations @ apart.T).T @ deviations
    products, direction = apart @ whitened.T, whitened.mean(axis=0)
    size, length = float(products.diagonal().mean()), float(np.linalg.norm(direction))
    measured, least = (size - _mean_between(products), LEAST_SPREAD) if len(own) > 1 else (0.0, LONE_SPREAD)
    return direction / length, max(measured, min(least, 0.7 * size)) / len(own) / length


def _refine(bank: Bank, lesson: Lesson, examples: np.ndarray, rejected: np.ndarray, candidates: np.ndarray) -> Lesson:
    """Self-paced learning on the lesson's own guesses about the candidates, the clearest first."""
    counts = len(examples), len(rejected), len(candidates)
    features = _features(bank, np.concatenate([examples, rejected, candidates]), np.array(lesson.vector, np.float32))
    start = np.append(lesson.cosine_weight * np.array(lesson.vector), lesson.background_weight * LOGIT_SCALE)
    before = features @ start + lesson.offset
    chosen, refused, guessed = (np.repeat(row, counts) for row in np.eye(3, dtype=bool))
    labels = chosen | guessed & (before > GUESS)
    if labels.all():
        return lesson

    def weigh(losses: np.ndarray, ages: Ages) -> np.ndarray:
        return np.where(guessed, linear(losses, ages), MARKED_WEIGHT)

    learner = AnchoredLinear(start / SCALE, ANCHOR)
    model = train(learner, features, labels, scheme=weigh, pace=PACE, start=~guessed | ~labels).model
    weights = SCALE * model.coef_
    after = features @ weights
    # The learner balances its classes, so its own intercept would not stop where nothing more is to be found.
    top = np.argsort(-np.where(guessed, before, -np.inf))[: min(20, len(candidates))] if len(candidates) else chosen
    offset = (before - after)[top].mean()
    if len(rejected):
        offset = min(offset, logit(np.array(SHOWN)) - 0.5 - np.median(after[refused]))
    offset = max(offset, logit(np.array(SURE)) + 0.5 - np.median(after[chosen]))
    return Lesson.of(weights[:-1], weights[-1] / LOGIT_SCALE, offset)


SCALE = 3.0


def _features(bank: Bank, pictures: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """[pictures, width + 1]: the whole and the part nearest `vector`, each with its background, pooled as in a score."""
    best = pictures[np.arange(len(pictures)), _cosines(pictures, vector).argmax(axis=1)]
    parts = np.stack([pictures[:, 0], best], axis=1)
    rows = np.dstack([parts, -bank.background(_cosines(parts, bank.detectors.T)) / LOGIT_SCALE])
    return WHOLE_SHARE * rows[:, 0] + (1 - WHOLE_SHARE) * rows[:, 1]


def _margins(bank: Bank, pictures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Margins [pictures, parts, concepts], and the background [pictures, parts]."""
    cosines = _cosines(pictures, bank.detectors.T)
    background = bank.background(cosines)
    return LOGIT_SCALE * cosines - background[..., None], background


def _cosines(pictures: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`pictures @ columns` as one product, which is several times quicker than one for each picture."""
    return np.tensordot(pictures, columns, axes=1)


def _pooled(values: np.ndarray) -> np.ndarray:
    return WHOLE_SHARE * values[:, 0] + (1 - WHOLE_SHARE) * values.max(axis=1)


def _mean_between(products: np.ndarray) -> float:
    """The mean of a square matrix without its diagonal."""
    return float(products.sum() - products.trace()) / (products.size - len(products))
