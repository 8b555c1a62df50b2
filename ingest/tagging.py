"""Tags a picture with the few concepts that it shows."""

from dataclasses import dataclass

import numpy as np

from ingest.adjustment import Adjuster
from vqe.bank import Bank, margins
from vqe.calibration import sigmoid

MOST_CONCEPTS = 56  # what fits in a photo's 8 KB beside its vectors
CANDIDATES = 64


@dataclass(frozen=True)
class Tags:
    concepts: dict[str, float]  # the likeliest first
    background: bytes  # Bank.background, as little-endian 16-bit floats


class Tagger:
    def __init__(self, bank: Bank) -> None:
        self._bank, parents = bank, bank.vocabulary.parents
        self._adjuster = Adjuster(parents, bank.vocabulary.exclusions)
        self._all = np.arange(len(parents))
        lineages: list[list[int]] = []
        for concept, parent in enumerate(parents):
            lineages.append([*(lineages[parent] if parent >= 0 else []), concept])
        depth = max(map(len, lineages))
        # [concepts, depth]: the root first, and the concept itself repeated to fill the row.
        self._lineages = np.array([line + line[-1:] * (depth - len(line)) for line in lineages])
        sizes = np.bincount(np.concatenate(lineages))
        self._ends = self._all + sizes  # a concept's descendants follow it directly
        self._breadth = np.log(sizes) * (np.array(parents) < 0)

    def tag(self, parts: np.ndarray) -> Tags:
        """`parts` are a picture's vectors, [parts, width]."""
        bank = self._bank
        cosines = bank.detectors @ parts.T
        background = bank.background(cosines.T)
        plain, odds = self.odds(margins(cosines, background))
        # A search scores an untagged picture without its rivals, so what they explain away is kept, at its low score.
        claims = sigmoid(self._inherited(np.maximum(plain, odds)))
        if len(claims) > CANDIDATES:
            claims[claims < np.partition(claims, -CANDIDATES)[-CANDIDATES]] = 0
        # Adjustment only chooses: its shrunken scores would no longer be probabilities.
        chosen = np.array(sorted(self._adjuster.solve(claims)), int)
        chosen = chosen[np.argsort(-claims[chosen], kind="stable")[:MOST_CONCEPTS]]
        scores = np.clip(sigmoid(odds[chosen]), 0.001, 0.9999).round(4)
        kept = {bank.vocabulary.names[chosen[n]]: float(scores[n]) for n in np.argsort(-scores, kind="stable")}
        return Tags(kept, background.astype("<f2").tobytes())

    def odds(self, margins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every concept's log-odds from `margins` [concepts, parts]: by its detector alone, and among the others."""
        calibration = self._bank.calibration
        plain = calibration.odds(margins, words=1)
        return plain, self._inherited(plain + self.evidence(margins) @ calibration.tag)

    def evidence(self, margins: np.ndarray) -> np.ndarray:
        """[concepts, 3], for `Calibration.tag`.

        Rivals are the other branches of a concept's tree, in its best part: a clear horse counts against a camel
        there. Breadth makes up for the detectors of words such as "clothing", which always lose to their children.
        """
        part, mass = margins.argmax(axis=1), np.exp(margins.T.astype(float))
        running = np.pad(mass.cumsum(axis=1), ((0, 0), (1, 0)))
        roots = self._lineages[:, 0]
        tree = running[part, self._ends[roots]] - running[part, roots]
        below = running[part, self._ends] - running[part, self._all]
        above = (mass[part[:, None], self._lineages] * (self._lineages != self._all[:, None])).sum(axis=1)
        rivals = np.log1p(np.maximum(tree - below - above, 0) / mass[part, self._all])
        return np.column_stack([rivals, self._breadth, np.ones(len(rivals))])

    def _inherited(self, odds: np.ndarray) -> np.ndarray:
        """A concept is at least as likely as any below it."""
        raised = odds.copy()
        for ancestors in self._lineages.T[:-1]:
            np.maximum.at(raised, ancestors, odds)
        return raised
