"""Learns a thing from a few of the owner's photos, and corrects a detector from photos marked "not this".

A lesson blends two detectors: the bank's concepts that the examples share, which find their kind of thing even where it
is small, and the look that sets the examples apart from the library, which tells one dog from another. The more alike
the examples are, the more the look counts. Self-paced learning decides which unlabelled pictures join the examples, and
which stand for the rest of the library.

The constants were chosen for SigLIP2, on captioned photos and on portraits.
Pictures are arrays [count, parts, width], the whole picture first. A margin is a scaled cosine less the background.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ingest.selfpaced import Pace, train
from ingest.selfpaced.schemes import Ages, linear
from vqe.bank import LOGIT_SCALE, Bank
from vqe.calibration import SHOWN, SURE, logit

WHOLE_SHARE = 0.3  # of a picture's score; its best part gives the rest
SAME_PICTURE = 0.995  # the cosine of a picture with a stored copy of itself is above this

# Pairs are for a kind of thing and for one individual. A lesson lies between them, by its examples' mean cosine.
LIKENESS = (0.70, 0.88)
LONE_LIKENESS = 0.8  # assumed of a single example
LOOK_SHARE = (0.12, 0.5)
# A picture that scores as a further example would has these log-odds, and more as the examples lead the library.
SLOPE = (0.65, 0.56)  # per unit of margin
ODDS = (0.5, 0.2)
ODDS_PER_LEAD = (0.47, 0.28)
USUAL_LEAD = (7.0, 11.0)  # over nine in ten ordinary pictures
LEAD_RANGE = (-2.0, 3.0)  # about the usual; beyond it a lead says more about the library than about the thing
CAUTION = 1.0  # log-odds taken off where there is no library to compare with
CLEARANCE = 0.5  # log-odds between a cutoff and the median picture that the owner marked

ORDINARY = 300  # pictures that stand for the library
NEARBY_SHARE = 0.25  # of those, where there are enough others: a large library's nearest are far from ordinary
DOUBTFUL = (0.68, 0.85)  # a picture with this mean cosine to the examples starts in neither class
PRIOR_PICTURES = 20  # a library this small is trusted by half
CONCEPT_SHARPNESS = 3.0
CONCEPT_VARIANCE = 6.0  # of a concept's margin in an ordinary library
RIDGE = 0.002  # directions in which the library varies more than this are discounted
LEAST_SPREAD, LONE_SPREAD = 0.08, 0.14  # of looks about their mean: a burst of shots understates how a thing varies
MOST_SPREAD = 0.7  # as a share of the examples' squared distance from the library

GUESSES = 24  # unlabelled pictures that may join the examples
GUESS_WEIGHT = 1.0  # the most that they weigh together, against the root of the examples' count
REJECTED_WEIGHT = 0.1  # the most that rejected pictures weigh together, as a share of the ordinary ones
HALF_REJECTED = 3  # this many reach half of it
# Pictures join a class while their loss is under its age: at first, a probability above 0.5, or below 0.05.
PACE = Pace(rounds=3, first_ages=(0.7, 0.05))

CORRECTION = 6.0  # the margin that a rejected picture should lose
CORRECTION_RIDGE = 0.02
REJECTED_SHARE = 0.05  # the weight of one rejected picture, against all the accepted


@dataclass(frozen=True)
class Lesson:
    vector: tuple[float, ...]  # of length 1
    cosine_weight: float
    background_weight: float
    offset: float

    def scores(self, cosines: np.ndarray, background: np.ndarray) -> np.ndarray:
        """Log-odds from cosines with `vector`, and `Bank.background`: [pictures, parts] to [pictures]."""
        return _pooled(self.cosine_weight * cosines - self.background_weight * background) + self.offset


def learn(bank: Bank, examples: np.ndarray, rejected: np.ndarray, nearby: np.ndarray, others: np.ndarray) -> Lesson:
    """`nearby` are the unlabelled pictures nearest to the examples' mean, and `others` a sample of the rest.

    Any but `examples` may be empty. An example unlike the others can score low: the caller knows that it matches.
    """
    if not len(examples):
        raise ValueError("A lesson needs at least one example.")
    examples, rejected, nearby, others = _shaped(examples.shape[1:], examples, rejected, nearby, others)
    marked, rng = np.concatenate([examples[:, 0], rejected[:, 0]]), np.random.default_rng(0)
    nearby, others = (pictures[_unmarked(pictures, marked)] for pictures in (nearby, others))
    near = rng.permutation(nearby[:, :1])[: max(ORDINARY - len(others), int(NEARBY_SHARE * ORDINARY))]
    ordinary = np.concatenate([near, others[: ORDINARY - len(near), :1]])
    blend = _Blend(_Seen.by(bank, examples), _Seen.by(bank, rejected), _Seen.by(bank, ordinary), bank.detectors)

    lesson = blend.lesson(_Seen.by(bank, examples[:0]), np.zeros(0), blend.trusted.astype(float))
    if not blend.trusted.any():
        return lesson
    # Backgrounds cost too much to compute for all, so cosines alone pick the guesses.
    rough = [_pooled(_cosines(pictures, np.array(lesson.vector, np.float32))) for pictures in (nearby, others)]
    best = np.argsort(-np.concatenate(rough), kind="stable")[:GUESSES]
    guesses = np.stack([nearby[i] if i < len(nearby) else others[i - len(nearby)] for i in best])
    return _self_paced(blend, _Seen.by(bank, guesses))


def correct(vector: np.ndarray, accepted: np.ndarray, rejected: np.ndarray) -> np.ndarray:
    """The least change to a detector that lowers the rejected pictures' scores and keeps the accepted ones'."""
    if not len(rejected):
        return vector
    accepted, rejected = _shaped(rejected.shape[1:], accepted, rejected)
    accepted = accepted[_unmarked(accepted, rejected[:, 0])]
    counts = len(accepted), len(rejected)
    rows = np.concatenate([_matching(pictures, vector) for pictures in (accepted, rejected)])
    weights = np.repeat([1 / max(len(accepted), 1), REJECTED_SHARE], counts)
    changes = np.repeat([0, -CORRECTION / LOGIT_SCALE], counts)
    return vector + (np.linalg.solve(rows @ rows.T + np.diag(CORRECTION_RIDGE / weights), changes) @ rows).astype(
        vector.dtype
    )


def _matching(pictures: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """[pictures, width]: each whole, pooled with its part nearest to `vector`."""
    best = pictures[np.arange(len(pictures)), _cosines(pictures, vector).argmax(axis=1)]
    return WHOLE_SHARE * pictures[:, 0] + (1 - WHOLE_SHARE) * best


@dataclass(frozen=True)
class _Seen:
    """Pictures, with what the bank makes of them."""

    parts: np.ndarray
    background: np.ndarray  # [pictures, parts]
    margins: np.ndarray  # [pictures, concepts]

    @staticmethod
    def by(bank: Bank, parts: np.ndarray) -> "_Seen":
        cosines = _cosines(parts, bank.detectors.T)
        background = bank.background(cosines)
        return _Seen(parts, background, _pooled(LOGIT_SCALE * cosines - background[..., None]))

    @property
    def wholes(self) -> np.ndarray:
        return self.parts[:, 0]

    def scores(self, lesson: Lesson) -> np.ndarray:
        return lesson.scores(_cosines(self.parts, np.array(lesson.vector, np.float32)), self.background)


@dataclass(frozen=True)
class _Blend:
    examples: _Seen
    rejected: _Seen
    ordinary: _Seen
    detectors: np.ndarray

    @property
    def trusted(self) -> np.ndarray:
        """Which of the ordinary pictures are plainly unlike the examples."""
        return self.ordinary.wholes @ self.examples.wholes.mean(axis=0) < self.between(DOUBTFUL)

    def lesson(self, guesses: _Seen, guess_weights: np.ndarray, ordinary_weights: np.ndarray) -> Lesson:
        """The lesson that follows from weights in [0, 1] on the unlabelled pictures."""
        examples, rejected, ordinary = self.examples, self.rejected, self.ordinary
        count, refused = len(examples.parts), len(rejected.parts)
        guess_weights = guess_weights / max(1, guess_weights.sum() / (GUESS_WEIGHT * count**0.5))
        own = np.append(np.ones(count), guess_weights).astype(np.float32)
        own /= own.sum()
        each = max(1, REJECTED_WEIGHT * ordinary_weights.sum() / (refused + HALF_REJECTED))
        rest = np.append(ordinary_weights, np.full(refused, each)).astype(np.float32)

        concepts = _shared_concepts(
            own @ np.vstack([examples.margins, guesses.margins]), np.vstack([ordinary.margins, rejected.margins]), rest
        )
        look, spread = _look(
            own @ np.vstack([examples.wholes, guesses.wholes]),
            examples.wholes,
            np.vstack([ordinary.wholes, rejected.wholes]),
            rest,
        )
        share, slope = self.between(LOOK_SHARE), self.between(SLOPE)
        direction = (1 - share) * concepts @ self.detectors + share * look
        length = float(np.linalg.norm(direction))
        lesson = Lesson(tuple((direction / length).tolist()), slope * LOGIT_SCALE * length, slope * (1 - share), 0.0)
        # Each example pulled the look towards itself, so it scores higher than a further one would.
        flattery = slope * LOGIT_SCALE * share * own[0] * spread
        return replace(lesson, offset=self._offset(lesson, flattery, ordinary_weights))

    def _offset(self, lesson: Lesson, flattery: float, ordinary_weights: np.ndarray) -> float:
        # Trusted pictures always count here, or each one dropped would lower the cutoff and so drop more.
        counted = self.trusted | (ordinary_weights > 0)
        own, rest = self.examples.scores(lesson), self.ordinary.scores(lesson)[counted]
        further = own.mean() - flattery
        trust = len(rest) / (len(rest) + PRIOR_PICTURES)
        offset = self.between(ODDS) - further - CAUTION * (1 - trust)
        if len(rest):
            lead = (further - np.quantile(rest, 0.9)) / self.between(SLOPE) - self.between(USUAL_LEAD)
            offset += self.between(ODDS_PER_LEAD) * trust * np.clip(lead, *LEAD_RANGE)
        shown, sure = logit(np.array([SHOWN, SURE]))
        if len(self.rejected.parts):
            offset = min(offset, shown - CLEARANCE - np.median(self.rejected.scores(lesson)))
        return float(max(offset, sure + CLEARANCE - np.median(own)))

    def between(self, ends: tuple[float, float]) -> float:
        """A setting for these examples, from its values for a kind and for an individual."""
        wholes = self.examples.wholes
        likeness = _mean_between(wholes @ wholes.T) if len(wholes) > 1 else LONE_LIKENESS
        return float(np.interp(likeness, LIKENESS, ends))


def _shared_concepts(own: np.ndarray, margins: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Shares of the concepts whose `own` margins stand out most from a library's [pictures, concepts]."""
    usual = weights @ margins / (weights.sum() + 3)  # shrunk, so that a handful of pictures decides little
    variance = (weights @ (margins - usual) ** 2 + PRIOR_PICTURES * CONCEPT_VARIANCE) / (weights.sum() + PRIOR_PICTURES)
    evidence = CONCEPT_SHARPNESS * (own - usual) / variance**0.25
    shares = np.exp(np.maximum(evidence - evidence.max(), -30))  # subnormal numbers are slow
    return shares / shares.sum()


def _look(own: np.ndarray, examples: np.ndarray, wholes: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """Fisher's direction from a library's wholes to the mean `own`, and the examples' spread.

    The spread is how much further along that direction an example lies for each unit of its weight in `own`.
    """
    centre = weights @ wholes / (weights.sum() + 1)
    deviations = (wholes - centre) * np.sqrt(weights / (weights.sum() + PRIOR_PICTURES))[:, None]
    apart = np.vstack([own, examples]) - centre
    # By Woodbury's identity, which needs only a pictures × pictures matrix.
    gram = deviations @ deviations.T + RIDGE * np.eye(len(wholes), dtype=np.float32)
    whitened = apart - np.linalg.solve(gram, deviations @ apart.T).T @ deviations
    products, length = apart[1:] @ whitened[1:].T, float(np.linalg.norm(whitened[0]))
    size = float(products.diagonal().mean())
    measured, least = (size - _mean_between(products), LEAST_SPREAD) if len(examples) > 1 else (0.0, LONE_SPREAD)
    return whitened[0] / length, max(measured, min(least, MOST_SPREAD * size)) / length


class _Learner:
    """Lets the self-paced loop train a lesson. A sample's only feature is its row number."""

    def __init__(self, solve: Callable[[np.ndarray, np.ndarray], tuple[Lesson, np.ndarray]]) -> None:
        self._solve = solve

    def fit(self, rows: np.ndarray, _: np.ndarray, sample_weight: np.ndarray) -> None:
        self.lesson, self._odds = self._solve(rows, sample_weight)

    def decision_function(self, rows: np.ndarray) -> np.ndarray:
        return self._odds[rows]


def _self_paced(blend: _Blend, guesses: _Seen) -> Lesson:
    """Guesses join the examples, the surest first, while pictures that seem to match stop counting as ordinary."""
    groups = blend.examples, guesses, blend.ordinary
    group = np.repeat(range(3), [len(seen.parts) for seen in groups])

    def solve(rows: np.ndarray, row_weights: np.ndarray) -> tuple[Lesson, np.ndarray]:
        weights = np.bincount(rows, row_weights, len(group))
        lesson = blend.lesson(guesses, weights[group == 1], weights[group == 2])
        return lesson, np.concatenate([seen.scores(lesson) for seen in groups])

    def weigh(losses: np.ndarray, ages: Ages) -> np.ndarray:
        return np.where(group == 0, 1, linear(losses, ages))

    start = np.append(group[group < 2] == 0, blend.trusted)
    rows = np.arange(len(group))
    return train(_Learner(solve), rows, group < 2, scheme=weigh, pace=PACE, start=start, loss=_surprise).model.lesson


def _surprise(odds: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, -odds)


def _shaped(shape: tuple[int, ...], *groups: np.ndarray) -> list[np.ndarray]:
    """Also gives an empty group its parts and width."""
    return [np.asarray(pictures, np.float32).reshape(-1, *shape) for pictures in groups]


def _unmarked(pictures: np.ndarray, marked: np.ndarray) -> np.ndarray:
    """Which pictures are none of the `marked` wholes."""
    return (pictures[:, 0] @ marked.T).max(axis=1) < SAME_PICTURE


def _cosines(pictures: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`pictures @ columns` as one product, which is several times quicker than one for each picture."""
    return np.tensordot(pictures, columns, axes=1)


def _pooled(values: np.ndarray) -> np.ndarray:
    return WHOLE_SHARE * values[:, 0] + (1 - WHOLE_SHARE) * values.max(axis=1)


def _mean_between(products: np.ndarray) -> float:
    """The mean of a square matrix without its diagonal."""
    return float(products.sum() - products.trace()) / (products.size - len(products))
