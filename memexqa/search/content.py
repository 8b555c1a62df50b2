"""Matches content against what pictures show, what their words say, and what the owner taught.

Calibrated evidence gives the probability, and so decides what is a match. The fusion of all evidence orders them.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memexqa.catalog import lessons
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.search.clicks import Remembered, remembered
from memexqa.search.fusion import Signal, fitted, fuse
from memexqa.search.matches import Matches, spread
from memexqa.search.meaning import Meaning
from memexqa.search.plan import Like
from memexqa.search.recorded import recorded_evidence
from memexqa.search.seen import UNSEEN, Pictures
from memexqa.search.written import find_words, keep_phrase, modalities_of
from vqe.calibration import SURE, logit, sigmoid
from vqe.queries import Concept
from vqe.vectors import highest

WRITTEN = 0.85  # the probability that an item is about what its own words say
CERTAIN = 14.0  # the log-odds of the owner's own example
QUOTED_LEAD = 4.0  # in rank; more than reranking makes up
LIKE_FROM, LIKE_STEEPNESS = 0.7, 25  # the cosine at which two pictures are as likely alike as not
LIKE_MOST = 1000
MOST_LEARNED = 16  # concepts of the query embedding, each of which costs a walk of its postings
MOST_WEIGHED = 4096  # the likeliest pictures; those behind them keep the order of their own scores
HINTED, HINTING = 32, 8  # the items with the most of a text's weightiest concepts are scored, however far they lie


@dataclass
class Evidence:
    """Arrays have an entry for each of `ids`: the items that anything speaks for, ascending."""

    ids: np.ndarray
    odds: np.ndarray  # log-odds from the picture alone
    signals: dict[Signal, np.ndarray]
    chances: dict[str, np.ndarray]  # probabilities from other sources, by their names
    clicked: Remembered | None  # what the owner opened after searching for the same
    settled: dict[int, float]  # the log-odds of items, by id, that the owner gave as examples or rejected

    def combined(self) -> np.ndarray:
        """Any one source is enough: the chances that each is wrong are multiplied."""
        odds = self.odds.copy()
        for chance in self.chances.values():
            some = np.flatnonzero(chance)
            odds[some] = np.maximum(odds[some], logit(1 - (1 - chance[some]) * sigmoid(-odds[some])))
        if self.clicked:
            odds = np.maximum(odds, self.clicked.odds[self.ids])
        odds[np.searchsorted(self.ids, list(self.settled))] = list(self.settled.values())
        return odds


def match_like(pictures: Pictures, node: Like) -> Matches:
    within = pictures.within
    ids, cosines = pictures.nearest(np.array(node.vector)).first(max(pictures.depth, LIKE_MOST))
    odds = LIKE_STEEPNESS * (cosines - LIKE_FROM)
    return Matches(within, spread(ids, sigmoid(odds), len(within)), spread(ids, odds, len(within), UNSEEN))


def match_content(meaning: Meaning, evidence: Evidence, within: np.ndarray) -> Matches:
    node, ids, odds = meaning.node, evidence.ids, evidence.combined()
    likelihood, rank = sigmoid(odds), fuse(odds, evidence.signals, fitted().weights[meaning.kind])
    if evidence.clicked:
        rank = rank + evidence.clicked.bonus[ids]
    probability = spread(ids, likelihood, len(within))
    if node.scores:
        low, high = node.scores
        within = within & (probability >= low) & (probability <= high)
        probability = within.astype(np.float32)
    rank = node.weight * _quoted_first(rank, evidence, probability[ids] >= SURE)
    return Matches(within, probability, spread(ids, rank, len(within), node.weight * UNSEEN))


def _quoted_first(rank: np.ndarray, evidence: Evidence, sure: np.ndarray) -> np.ndarray:
    """An item in which the very words are said or printed leads those that only look the part."""
    if not (chances := [evidence.chances[name] for name in ("speech", "print") if name in evidence.chances]):
        return rank
    quoted = sure & ((chance := np.max(chances, axis=0)) >= SURE)
    return np.where(quoted, np.maximum(rank, rank[~quoted].max(initial=0) + QUOTED_LEAD + logit(chance)), rank)


def gather(pictures: Pictures, meaning: Meaning) -> Evidence:
    """Of the items in `pictures.within`."""
    snapshot, within, modality = pictures.snapshot, pictures.within, meaning.node.modality
    if not within.any():
        return Evidence(np.empty(0, np.int64), np.empty(0, np.float32), {}, {}, None, {})
    weights = _concept_weights(meaning) if (looks := meaning.node.is_visual) else {}
    odds = _look(pictures, meaning, weights) if looks else pictures.unseen()
    clicked = remembered(pictures, meaning.text, meaning.vector) if looks else None
    settled = _settled(pictures, meaning) if looks else {}
    holders, closeness = find_written(meaning, modalities_of(modality), within)
    recorded = {}
    if modality in ("any", "text"):
        recorded = recorded_evidence(pictures.connection, snapshot, meaning.spelled.text, within)

    spoken_for = holders | (odds > UNSEEN / 2)
    spoken_for[list(settled)] = True
    for chance in recorded.values():
        spoken_for |= chance > 0
    if clicked:
        spoken_for |= clicked.odds > UNSEEN / 2
    if pictures.depth and not looks:  # then some of the words are all that can rank the rest
        spoken_for |= closeness > 0
    ids = np.flatnonzero(spoken_for & within)

    likeliest = np.sort(highest(odds[ids], MOST_WEIGHED))
    signals = {name: _prominence(snapshot, each, ids, likeliest) for name, each in weights.items()}
    chances = {name: chance[ids] for name, chance in recorded.items()}
    if modalities_of(modality):
        signals["written"], chances["written"] = closeness[ids], holders[ids] * np.float32(WRITTEN)
    if weights and meaning.kind == "description":
        signals["adapted"] = pictures.adapted(ids, odds[ids], meaning.vector, meaning.length)
    if looks and (nudged := meaning.learned.nudged):
        pictures.lower(odds, meaning.vector, np.array(nudged, np.float32), meaning.length)
    return Evidence(ids, odds[ids], signals, chances, clicked, settled)


def find_written(meaning: Meaning, modalities: tuple[str, ...], within: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `find_words`. A word in another language finds its translation too."""
    holders, closeness = find_words(meaning.snapshot, meaning.text, modalities)
    if meaning.spelled.text != meaning.text:
        as_typed = find_words(meaning.snapshot, meaning.spelled.text, modalities)
        holders, closeness = holders | as_typed[0], np.maximum(closeness, as_typed[1])
    holders &= within
    if meaning.node.phrase:
        holders = keep_phrase(meaning.connection, holders, meaning.text, modalities)
    return holders, closeness


def _look(pictures: Pictures, meaning: Meaning, weights: dict[Signal, dict[str, float]]) -> np.ndarray:
    if taught := meaning.learned.taught:
        return pictures.taught(meaning.direction, taught.scores)
    if (concept := meaning.spelled.concept) is not None:
        return pictures.tagged(concept)
    together: Counter[str] = Counter()
    for each in weights.values():
        together.update(each)
    hinted, _ = pictures.snapshot.inverted.best(dict(together.most_common(HINTING)), HINTED, pictures.only)
    return pictures.described(meaning.vector, meaning.length, hinted)


def _settled(pictures: Pictures, meaning: Meaning) -> dict[int, float]:
    if not (lesson := meaning.lesson):
        return {}
    settled = dict.fromkeys(lessons.example_items(pictures.connection, lesson.concept), CERTAIN)
    settled |= dict.fromkeys(lessons.rejected_items(pictures.connection, lesson.concept), UNSEEN)
    return {item: odds for item, odds in settled.items() if pictures.within[item]}


def _concept_weights(meaning: Meaning) -> dict[Signal, dict[str, float]]:
    def shares(concepts: Sequence[Concept]) -> dict[str, float]:
        total = sum(concept.weight for concept in concepts)
        return {concept.name: concept.weight / total for concept in concepts}

    if meaning.learned.taught:
        return {}
    return {"named": shares(meaning.concepts.named), "learned": shares(meaning.concepts.learned[:MOST_LEARNED])}


def _prominence(snapshot: Snapshot, weights: dict[str, float], ids: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """The weighted sum of the concepts' BM25 scores, scaled to 0..1. A picture of little else scores highest.

    It is 0 but at the positions `counted` among `ids`.
    """
    total = snapshot.inverted.scores(weights, ids[counted])
    return spread(counted, total / max(float(total.max(initial=0)), 1e-9), len(ids))
