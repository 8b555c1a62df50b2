"""Tags a picture with the few concepts that it shows."""

from dataclasses import dataclass

import numpy as np

from ingest.adjustment import Adjuster
from ingest.record import Facts
from vqe.bank import Bank, margins
from vqe.calibration import sigmoid
from vqe.vectors import highest

MOST_CONCEPTS = 56  # what fits in a photo's 8 KB beside its vectors
CONTENDERS = 96  # the concepts that are weighed against each other
BROADEST = 5  # with more of a lead, "food" would be found in every photo
SCREEN_SHAPE = 1.59  # just under 16:10


@dataclass(frozen=True)
class Tags:
    concepts: dict[str, float]  # the likeliest first
    background: bytes  # Bank.background, as little-endian 16-bit floats


class Tagger:
    def __init__(self, bank: Bank) -> None:
        self._bank, parents = bank, bank.vocabulary.parents
        self._adjuster = Adjuster(parents, bank.vocabulary.exclusions, beta=0.05)
        lineages = [bank.vocabulary.lineage(concept)[::-1] for concept in range(len(parents))]
        depth = max(map(len, lineages))
        # [depth, concepts]: the root first, and the concept itself repeated to fill its column.
        self._lineages = np.array([line + line[-1:] * (depth - len(line)) for line in lineages]).T.copy()
        sizes = np.bincount(np.concatenate(lineages))
        self._ends = np.arange(len(parents)) + sizes  # a concept's descendants follow it directly
        # The detector of a word such as "clothing" always loses to its children's, and is given a lead.
        self._breadth = np.log(np.minimum(sizes, BROADEST)) * (np.array(parents) < 0)
        self._screens = np.isin(self._lineages[0], np.flatnonzero(np.array(bank.vocabulary.names) == "screenshot"))

    def tag(self, parts: np.ndarray, facts: Facts | None = None) -> Tags:
        """`parts` are a picture's vectors, [parts, width].

        Any small or soft photo looks like a screenshot to the model, so only one whose `facts` allow it is called one.
        """
        bank = self._bank
        cosines = np.asfortranarray(bank.detectors @ parts.T)  # NumPy is slow to reduce along short rows
        background = bank.background(cosines.T)
        alone, odds = self.odds(margins(cosines, background))
        # A search scores an untagged picture without rivals, so what they explain away is kept, at its low score.
        claims = sigmoid(self._inherited(np.maximum(alone, odds)))
        if not (facts and may_be_screenshot(facts)):
            claims[self._screens] = 0
        strongest = highest(claims, CONTENDERS)
        offered = np.zeros_like(claims)
        offered[strongest] = claims[strongest]
        # Adjustment only chooses, as its shrunken scores are no longer probabilities. Among equals, parents go first.
        chosen = np.array(sorted(self._adjuster.solve(offered)), int)
        chosen = chosen[np.lexsort((chosen, -claims[chosen]))[:MOST_CONCEPTS]]
        chosen = chosen[np.lexsort((chosen, -odds[chosen]))]
        scores = np.clip(sigmoid(odds[chosen]), 0.0001, 0.9999).round(4).tolist()
        concepts = {bank.vocabulary.names[concept]: score for concept, score in zip(chosen, scores, strict=True)}
        return Tags(concepts, background.astype("<f2").tobytes())

    def odds(self, margins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every concept's log-odds from `margins` [concepts, parts]: by its detector alone, and among the others."""
        calibration = self._bank.calibration
        alone = calibration.odds(margins, words=1)
        rivalry, breadth, constant = calibration.tag
        odds = alone + breadth * self._breadth
        contenders = highest(odds, CONTENDERS)
        odds[contenders] += rivalry * self._rivals(margins, contenders, contenders) + constant
        return alone, self._inherited(odds)

    def rivals(self, margins: np.ndarray, concept: int) -> float:
        """What the first weight of `Calibration.tag` is fitted to."""
        return self._rivals(margins, np.array([concept]), highest(margins.max(axis=1), CONTENDERS)).item()

    def _rivals(self, margins: np.ndarray, concepts: np.ndarray, others: np.ndarray) -> np.ndarray:
        """How far other branches of each concept's tree outdo it in its best part, as a clear horse does a camel."""
        roots, ends, own = self._lineages[0], self._ends, margins[concepts]
        apart = (others >= ends[concepts, None]) | (ends[others] <= concepts[:, None])
        against = (apart & (roots[others] == roots[concepts, None])) @ np.exp(margins[others].astype(float))
        return np.log1p(against[np.arange(len(own)), own.argmax(axis=1)] * np.exp(-own.max(axis=1).astype(float)))

    def _inherited(self, odds: np.ndarray) -> np.ndarray:
        """A concept is at least as likely as any below it."""
        raised = odds.copy()
        for ancestors in self._lineages[:-1]:
            np.maximum.at(raised, ancestors, odds)
        return raised


def may_be_screenshot(facts: Facts) -> bool:
    """No camera took it, and it is kept as screens are: without loss, or in a longer shape than a photo's 3:2."""
    is_long = max(facts.width, facts.height) >= SCREEN_SHAPE * min(facts.width, facts.height)
    unclaimed = facts.kind == "photo" and not facts.camera and not facts.claims.position
    return unclaimed and (is_long or facts.media_type in ("image/png", "image/bmp"))
