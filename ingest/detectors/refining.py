"""Trains every detector that a collection can check, and keeps those that got better."""

from collections.abc import Sequence

import numpy as np

from ingest.detectors.learning import learn
from ingest.detectors.mentions import UNNAMED, Texts, mentions
from ingest.detectors.samples import Collection, draw_samples
from vqe.bank import Bank

FEWEST_NAMED = 3
FEWEST_UNNAMED = 30
MOST_TRAINED = 640  # the most often named, which bounds the time taken
LEAST_GAIN = 0.005  # in average precision
LEAST_SKILL = 0.15  # of the way from chance to a perfect ranking
AT_ONCE = 64  # concepts


def refine(bank: Bank, parts: np.ndarray, texts: Sequence[Texts]) -> dict[int, np.ndarray]:
    """Better detectors by concept, from pictures' vectors [pictures, parts, width] and their words.

    Each half of the pictures trains a detector that is scored on the other. Where these rank the pictures that name
    the concept higher than the bank does, their mean replaces it. Pictures without words are learned from, through
    their confident hits, but cannot validate. Give the pictures in order of time, so that near copies stay together.
    """
    trust = mentions(bank.vocabulary, texts)
    worded = np.array([any(map(len, by_kind.values())) for by_kind in texts], bool)
    counts = (trust != UNNAMED).sum(axis=0)
    concepts = np.flatnonzero((counts >= FEWEST_NAMED) & (worded.sum() - counts >= FEWEST_UNNAMED))
    concepts = concepts[np.argsort(-counts[concepts], kind="stable")[:MOST_TRAINED]]
    if not len(concepts):
        return {}
    collection, second = Collection.seen_by(bank, parts), _second_half(len(parts))
    halves = [(rows, collection[rows]) for rows in (~second, second)]
    better = {}
    for some in np.array_split(concepts, -(-len(concepts) // AT_ONCE)):
        start = bank.detectors[some]
        before, trained = collection.margins(start), []
        after = np.empty(before.shape[:2])
        for (rows, training), (held_rows, held) in (halves, halves[::-1]):
            drawn = (draw_samples(training, each[rows], trust[rows, c]) for each, c in zip(before, some, strict=True))
            trained.append(np.stack(list(map(learn, start, drawn))))
            after[:, held_rows] = held.margins(trained[-1]).max(axis=2)
        for concept, old, new, row in zip(some, before.max(axis=2), after, np.mean(trained, axis=0), strict=True):
            if _gains(old[worded], new[worded], trust[worded, concept] != UNNAMED):
                better[int(concept)] = row.astype(np.float32)
    return better


def average_precision(scores: np.ndarray, wanted: np.ndarray) -> float:
    ranks = np.flatnonzero(wanted[np.argsort(-scores, kind="stable")]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))


def _gains(old: np.ndarray, new: np.ndarray, named: np.ndarray) -> bool:
    """Where a word has little to do with the pictures, as in a folder called "Apple", any gain is luck."""
    chance = named.mean()
    needed = max(average_precision(old, named) + LEAST_GAIN, chance + LEAST_SKILL * (1 - chance))
    return bool(average_precision(new, named) >= needed)


def _second_half(count: int) -> np.ndarray:
    """Every other run of pictures. A burst split between the halves would validate what was only memorised."""
    return np.arange(count) * 16 // count % 2 == 1
