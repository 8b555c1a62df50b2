"""A search log made of captions, since no public click log exists.

Each caption is a user who types its phrases and clicks its photo. Every phrase belongs to one of three sets, by a hash
of its words, so that none that is scored has been trained on in any spelling or order.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from vqe.queries.mining import Click
from vqe.queries.terms import FILLERS, query_key, terms
from vqe.words import words

LONGEST_PHRASE = 3  # words of meaning
FEWEST_RELEVANT = 3
Use = Literal["training", "validation", "test"]
Captions = Mapping[str, Sequence[str]]  # by photo


def use_of(query: str) -> Use:
    share = zlib.crc32(query_key(query).encode()) % 100
    return "test" if share < 15 else "validation" if share < 25 else "training"


def phrases(caption: str) -> Iterator[str]:
    """Every run of words from a word of meaning to the end of a phrase: "dog in the snow", but not "man in a red"."""
    said = words(caption)
    meaningful = [at for at, word in enumerate(said) if word not in FILLERS]
    for first, start in enumerate(meaningful):
        for last in meaningful[first : first + LONGEST_PHRASE]:
            after = said[last + 1 : last + 2]
            if not after or (after[0] in FILLERS and after[0] != "and") or after[0].endswith("ing"):
                yield " ".join(said[start : last + 1])


def relevant_photos(captions: Captions) -> dict[str, set[str]]:
    """For one spelling of each phrase, the photos of which some caption has all its words."""
    holders: dict[str, set[tuple[str, int]]] = defaultdict(set)
    spellings: dict[str, str] = {}
    for photo, written in captions.items():
        for number, caption in enumerate(written):
            for term in terms(caption):
                holders[term].add((photo, number))
            for phrase in phrases(caption):
                spellings.setdefault(query_key(phrase), phrase)
    return {
        phrase: {photo for photo, _ in set.intersection(*(holders[term] for term in key.split()))}
        for key, phrase in spellings.items()
    }


def scored_queries(captions: Captions, use: Use) -> dict[str, set[str]]:
    found = relevant_photos(captions).items()
    return {query: photos for query, photos in found if len(photos) >= FEWEST_RELEVANT and use_of(query) == use}


def phrase_log(captions: Captions, use: Use) -> list[Click]:
    found = relevant_photos(captions).items()
    return [Click(photo, query, photo) for query, photos in found if use_of(query) == use for photo in photos]


def caption_log(captions: Captions) -> list[Click]:
    """Whole captions, which teach the networks long queries."""
    return [Click(0, text, photo) for photo, each in captions.items() for text in each if is_long(text)]


def is_long(caption: str) -> bool:
    """Too long to be one of the phrases."""
    return len(set(terms(caption))) > LONGEST_PHRASE
