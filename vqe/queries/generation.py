"""Semantic query generation (Jiang et al., 2015): exact, WordNet and word-vector matching, in that order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from vqe.bank import Bank
from vqe.models import Model
from vqe.queries.expansion import Concept, Expansion
from vqe.queries.lexicon import word_vectors, wordnet_table
from vqe.queries.network import DEFAULT_NETWORK, Network, shipped_network
from vqe.queries.phrases import Phrase, read_phrases
from vqe.queries.terms import terms
from vqe.words import stem

NEVER = 2.0  # a similarity that turns a matcher off


@dataclass(frozen=True)
class Matching:
    """The least similarity at which each matcher speaks, and how many concepts it gives a word."""

    wordnet: float = 0.95
    word_vector: float = 0.55
    most: int = 3


MATCHING = Matching()


def expand(model: Model, text: str, network: Network | None = None) -> Expansion:
    """With the default shipped network, unless another is given."""
    bank = model.bank()
    numbers, reading = bank.vocabulary.numbers, read_phrases(text, bank.vocabulary)
    # Only exact matches are negated: to expand "no dogs" would remove the cats.
    barred = {phrase.concept for phrase in reading.denied}
    said = " ".join(phrase.words for phrase in reading.phrases)
    learned = (
        Concept(numbers[name], name, weight, "embedding", said)
        for name, weight in (network or shipped_network(DEFAULT_NETWORK)).best(terms(said)).items()
        if name in numbers
    )
    return Expansion(
        named=tuple(concept for concept in match(bank, reading.phrases) if concept.number not in barred),
        learned=tuple(concept for concept in learned if concept.number not in barred),
    )


def match(bank: Bank, phrases: Iterable[Phrase], matching: Matching = MATCHING) -> list[Concept]:
    """Each concept once, at its highest weight."""
    found: dict[int, Concept] = {}
    for phrase in phrases:
        for concept in sorted(_matches(bank, phrase, matching), key=lambda each: -each.weight)[: matching.most]:
            if concept.number not in found or concept.weight > found[concept.number].weight:
                found[concept.number] = concept
    return list(found.values())


def _matches(bank: Bank, phrase: Phrase, matching: Matching) -> Iterator[Concept]:
    names, numbers, word = bank.vocabulary.names, bank.vocabulary.numbers, stem(phrase.words)
    if phrase.concept is not None:
        yield Concept(phrase.concept, names[phrase.concept], 1.0, "exact", phrase.words)
        return
    for name, similarity in wordnet_table().near(word):
        if similarity >= matching.wordnet and name in numbers:
            yield Concept(numbers[name], name, similarity, "wordnet", phrase.words)
    cosines = _name_vectors(bank) @ word_vectors().each([word])[0]
    for number in np.flatnonzero(cosines >= matching.word_vector).tolist():
        yield Concept(number, names[number], min(float(cosines[number]), 1.0), "word_vector", phrase.words)


@lru_cache(maxsize=2)
def _name_vectors(bank: Bank) -> np.ndarray:
    return word_vectors().means([terms(name) for name in bank.vocabulary.names])
