"""Matches content against what pictures show, what their words say, and what the owner taught.

Calibrated evidence gives the probability, and so decides what is a match. The fusion of all evidence orders them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from memexqa.catalog import lessons
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.indexing.derived.terms import MODALITIES
from memexqa.search.clicks import Remembered, remembered
from memexqa.search.fusion import Signal, fitted, fuse
from memexqa.search.matches import Matches
from memexqa.search.meaning import Meaning
from memexqa.search.plan import Content, Like
from memexqa.search.ranking import bm25
from memexqa.search.recorded import recorded_evidence
from memexqa.search.seen import UNSEEN, Pictures
from memexqa.search.written import find_words, keep_phrase, modalities_of
from vqe.calibration import SURE, logit, sigmoid
from vqe.queries import Concept

WRITTEN = 0.85  # the probability that an item is about what its own words say
CERTAIN = 14.0  # the log-odds of the owner's own example
QUOTED_LEAD = 4.0  # in rank; more than reranking makes up
LIKE_FROM, LIKE_STEEPNESS = 0.7, 25  # the cosine at which two pictures are as likely alike as not
LIKE_MOST = 1000
MOST_LEARNED = 16  # concepts of the query embedding, each of which costs a walk of its postings


@dataclass
class Evidence:
    """Arrays are indexed by item id."""

    meaning: Meaning
    odds: np.ndarray  # log-odds from the picture alone
    signals: dict[Signal, np.ndarray] = field(default_factory=dict)
    chances: dict[str, np.ndarray] = field(default_factory=dict)  # probabilities from other sources, by their names
    clicked: Remembered | None = None  # what the owner opened after searching for the same

    def combined(self) -> np.ndarray:
        """Any one source is enough: the chances that each is wrong are multiplied."""
        odds = self.odds.copy()
        for chance in self.chances.values():
            ids = np.flatnonzero(chance)
            odds[ids] = np.maximum(odds[ids], logit(1 - (1 - chance[ids]) * sigmoid(-odds[ids])))
        return np.maximum(odds, self.clicked.odds) if self.clicked else odds


def match_like(pictures: Pictures, node: Like) -> Matches:
    odds, within = pictures.unseen(), pictures.within
    ids, cosines = pictures.nearest(np.array(node.vector), within).first(max(pictures.depth, LIKE_MOST))
    odds[ids] = LIKE_STEEPNESS * (cosines - LIKE_FROM)
    return Matches(within, sigmoid(odds), odds)


def match_content(pictures: Pictures, node: Content) -> Matches:
    evidence, within = gather(pictures, node), pictures.within
    meaning, odds = evidence.meaning, evidence.combined()
    if node.modality in ("any", "visual") and (lesson := meaning.lesson):
        odds[list(lessons.example_items(pictures.connection, lesson.concept))] = CERTAIN
        odds[list(lessons.rejected_items(pictures.connection, lesson.concept))] = UNSEEN
    probability = sigmoid(odds) * within
    if node.scores:
        low, high = node.scores
        within = within & (probability >= low) & (probability <= high)
        probability = within.astype(np.float32)
    rank = fuse(odds, evidence.signals, fitted().weights[meaning.kind])
    if evidence.clicked:
        rank = rank + evidence.clicked.bonus
    return Matches(within, probability, node.weight * _quoted_first(rank, evidence, probability >= SURE))


def _quoted_first(rank: np.ndarray, evidence: Evidence, sure: np.ndarray) -> np.ndarray:
    """An item in which the very words are said or printed leads those that only look the part."""
    if not (chances := [evidence.chances[name] for name in ("speech", "print") if name in evidence.chances]):
        return rank
    quoted = sure & ((chance := np.max(chances, axis=0)) >= SURE)
    return np.where(quoted, np.maximum(rank, rank[~quoted].max(initial=0) + QUOTED_LEAD + logit(chance)), rank)


def gather(pictures: Pictures, node: Content) -> Evidence:
    connection, snapshot, within = pictures.connection, pictures.snapshot, pictures.within
    evidence = Evidence(meaning := Meaning(connection, snapshot, pictures.model, node), pictures.unseen())
    if not within.any():
        return evidence
    if node.modality in ("any", "visual"):
        _look(pictures, evidence)
        evidence.clicked = remembered(pictures, meaning.text, meaning.vector)
    if modalities := modalities_of(node.modality):
        holders, evidence.signals["written"] = find_written(pictures, meaning, modalities)
        evidence.chances["written"] = holders * np.float32(WRITTEN)
    if node.modality in ("any", "text"):
        evidence.chances |= recorded_evidence(connection, snapshot, meaning.spelled.text, within)
    return evidence


def find_written(pictures: Pictures, meaning: Meaning, modalities: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """As `find_words`. A word in another language finds its translation too."""
    spellings = dict.fromkeys([meaning.spelled.text, meaning.text])
    each, closeness = zip(*(find_words(pictures.snapshot, text, modalities) for text in spellings), strict=True)
    holders = np.any(each, axis=0) & pictures.within
    if meaning.node.phrase:
        holders = keep_phrase(pictures.connection, holders, meaning.text, modalities)
    return holders, np.max(closeness, axis=0).astype(np.float32)


def _look(pictures: Pictures, evidence: Evidence) -> None:
    meaning, signals = evidence.meaning, evidence.signals
    if taught := meaning.learned.taught:
        evidence.odds = pictures.taught(meaning.direction, taught.scores)
        return
    signals["named"] = _prominence(pictures.snapshot, meaning.concepts.named)
    signals["learned"] = _prominence(pictures.snapshot, meaning.concepts.learned[:MOST_LEARNED])
    if (concept := meaning.spelled.concept) is None:
        evidence.odds = pictures.described(meaning.vector, meaning.length, _hinted(pictures, signals["named"] + signals["learned"]))
    else:
        evidence.odds = pictures.tagged(concept)
    if meaning.kind == "description":
        signals["adapted"] = pictures.adapted(np.arange(len(evidence.odds)), np.where(pictures.within, evidence.odds, UNSEEN), meaning.vector, meaning.length)
    if nudged := meaning.learned.nudged:
        pictures.lower(evidence.odds, meaning.vector, np.array(nudged, np.float32), meaning.length)


def _prominence(snapshot: Snapshot, concepts: Sequence[Concept]) -> np.ndarray:
    """The weighted sum of the concepts' BM25 scores, scaled to 0..1. A picture of little else scores highest."""
    total, column = np.zeros(len(snapshot.visible), np.float32), MODALITIES.index("visual")
    mean_length = snapshot.total_lengths[column] / snapshot.count
    for concept in concepts:
        ids, scores = snapshot.postings("visual", concept.name)
        total[ids] += concept.weight * bm25(
            scores, snapshot.lengths[ids, column], mean_length, len(ids), snapshot.count
        )
    return total / max(float(total.max()), 1e-9)


def _hinted(pictures, hints):
    from vqe.vectors import highest
    ids = np.flatnonzero(pictures.within & (hints > 0))
    return ids[highest(hints[ids], 32)]
