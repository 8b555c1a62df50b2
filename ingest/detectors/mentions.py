"""Weak labels: the concepts that a picture's words name."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from vqe.vocabulary import Vocabulary
from vqe.words import STOP_WORDS, words

Texts = Mapping[str, Sequence[str]]  # by "caption", "tag", "album" and "folder"

UNNAMED, GROUPED, DESCRIBED = 0, 1, 2  # an album's name fits only some of its pictures
TRUST = {"caption": DESCRIBED, "tag": DESCRIBED, "album": GROUPED, "folder": GROUPED}
LONGEST_NAME = 4  # words
DENIALS = frozenset({"no", "not", "without"})


def mentions(vocabulary: Vocabulary, texts: Sequence[Texts]) -> np.ndarray:
    """[pictures, concepts]: the most trusted kind of text that names the concept, or one below it."""
    find = cache(vocabulary.find)

    def named(said: list[str]) -> Iterator[int]:
        """Longest names first, so that a hot dog is no dog."""
        start, denied = 0, False
        while start < len(said):
            length = 1
            if said[start] not in STOP_WORDS:
                for length in range(min(LONGEST_NAME, len(said) - start), 0, -1):
                    if (concept := find(" ".join(said[start : start + length]))) is not None:
                        if not denied:
                            yield concept
                        break
                denied = said[start] in DENIALS
            start += length

    trust = np.zeros((len(texts), len(vocabulary.names)), np.int8)
    for row, by_kind in zip(trust, texts, strict=True):
        for kind, written in by_kind.items():
            for concept in {concept for text in written for concept in named(words(text))}:
                kin = vocabulary.lineage(concept)
                row[kin] = np.maximum(row[kin], TRUST[kind])
    return trust
