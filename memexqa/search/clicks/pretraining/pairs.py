"""The pairs that the shipped networks learn from."""

import random
from collections.abc import Sequence

from memexqa.search.clicks.pretraining.captions import Use, caption_log, phrase_log, use_of
from memexqa.search.clicks.pretraining.photos import Photos
from vqe.queries.lexicon import word_vectors, wordnet_table
from vqe.queries.mining import MOST_LABELS, Pair, Population, mine
from vqe.queries.written import read_written
from vqe.vocabulary import Vocabulary

PARENT = 0.15  # the label of the concept above the one that is named
FADING = 0.8  # of a written query's labels, from each to the next
NEAR_IN_WORDNET = 0.94
JOINED = 12_000


def training_groups(photos: Photos, vocabulary: Vocabulary) -> list[tuple[list[Pair], int]]:
    """Each kind of pair, and how many of it a batch holds."""
    population = Population.of(photos.shown)
    names, written = name_pairs(vocabulary), _used_for("training", written_pairs())
    return [
        (mine(phrase_log(photos.captions, "training"), population), 28),
        (mine(caption_log(photos.captions), population, min_users=1), 68),
        (_used_for("training", names), 8),
        (written, 8),
        (_used_for("training", wordnet_pairs(vocabulary)), 4),
        (_used_for("training", joined_pairs(names + written)), 12),
    ]


def validation_pairs(photos: Photos, vocabulary: Vocabulary) -> list[Pair]:
    """Of photos and queries that were not trained on."""
    mined = mine(phrase_log(photos.captions, "validation"), Population.of(photos.shown))
    return mined + _used_for("validation", written_pairs() + name_pairs(vocabulary))


def name_pairs(vocabulary: Vocabulary) -> list[Pair]:
    pairs = []
    for spelling, number in vocabulary.numbers.items():
        above = {vocabulary.names[parent]: PARENT for parent in [vocabulary.parents[number]] if parent >= 0}
        pairs.append(Pair(spelling, {vocabulary.names[number]: 1.0} | above))
    return pairs


def wordnet_pairs(vocabulary: Vocabulary) -> list[Pair]:
    """Common words that are a synonym of a concept, or one step from it."""
    stems = (stem.decode() for stem in word_vectors().stems)
    nearest = ((stem, *near[0]) for stem in stems if (near := wordnet_table().near(stem)))
    return [
        Pair(stem, {name: 0.5})
        for stem, name, similarity in nearest
        if similarity >= NEAR_IN_WORDNET and vocabulary.find(stem) is None
    ]


def written_pairs() -> list[Pair]:
    return [
        Pair(query, {name: round(FADING**at, 3) for at, name in enumerate(names)})
        for queries, names in read_written()
        for query in queries
    ]


def joined_pairs(pairs: Sequence[Pair]) -> list[Pair]:
    """Two queries as one, so that a network keeps both of two things that it has only seen apart."""
    draw = random.Random(0)
    return [
        Pair(f"{a.query} and {b.query}", dict(sorted((a.labels | b.labels).items(), key=lambda p: -p[1])[:MOST_LABELS]))
        for a, b in (draw.sample(pairs, 2) for _ in range(JOINED))
    ]


def _used_for(use: Use, pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if use_of(pair.query) == use]
