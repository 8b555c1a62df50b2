"""Which strings are words, in English and in other languages, and what a misspelt one was meant to be.

The table is built once for each user, from pyspellchecker's English dictionary and wordfreq's lists.
"""

import gzip
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from vqe.cache import built_once
from vqe.vocabulary import Vocabulary
from vqe.words import fold

# Those written in Latin letters. No word of another script is one slip away from an English one.
LANGUAGES = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi"
KEY = "S16"  # longer words are told apart by their first letters

# Frequencies are on the Zipf scale: the logarithm, to base ten, of a word's uses in a billion.
ESTABLISHED = 3.0  # a word this frequent is real even if the dictionary lacks it, like "selfie" or "colour"
COMMON = 3.7  # what a typo may stand for, unless it names a concept
SLIP = 1.7  # how much rarer than its word a misspelling is, at least
# A short string that English texts do use, like "Tigger" or "Catan", is mostly a name, unless its word is far commoner.
SHORT, IN_USE, SHORT_SLIP, SHORT_CONCEPT_SLIP = 6, 1.8, 3.0, 2.55
CONCEPT_LEAD = 2.0  # a search is likelier to mean a thing that can be seen
SHORTEST, SHORTEST_OF_ANY_WORD, LONG, LONGEST = 4, 5, 8, 24  # letters of a typo


class Usage(NamedTuple):
    english: float
    abroad: float  # in the other language that uses it most
    listed: float  # 1 if the English dictionary has it

    @property
    def is_english(self) -> bool:
        return bool(self.listed) or self.english >= ESTABLISHED

    @property
    def is_foreign(self) -> bool:
        """Whether it is far likelier to be meant in another language, as "plage" is."""
        return self.abroad > self.english + 1


@lru_cache(maxsize=4096)
def usage_of(word: str) -> Usage:
    """`word` is folded."""
    return Usage(*_usages([word])[0].tolist()) if word.isascii() else Usage(0, ESTABLISHED, 0)


def likeliest_spelling(word: str, vocabulary: Vocabulary) -> str | None:
    """The English word that is one slip away from `word`, not counting doubled letters and spellings of one sound."""
    if not (word.isascii() and word.isalpha() and SHORTEST - 1 <= len(word) <= LONGEST):
        return None
    for parted in (f"{word[:at]} {word[at:]}" for at in range(SHORTEST - 1, len(word) - SHORTEST + 2)):
        if vocabulary.find(parted) is not None:  # "icecream"
            return parted
    # Too many words lie one letter from a very short one, so there only two swapped letters count.
    near = set(_slips(word) if len(word) >= SHORTEST else _swaps(word))
    if len(word) >= SHORTEST_OF_ANY_WORD:
        near |= {again for alike in _sounding_alike(word) for again in (alike, *_sounding_alike(alike))}
    # A long name of a concept is recognised even with one letter dropped and another added.
    alike = (name for name in vocabulary.numbers if len(name) == len(word) >= LONG and name[0] == word[0])
    far = {name for name in alike if _drops(name) & _drops(word)}
    candidates, typed = sorted((near | far) - {word}), usage_of(word).english
    may_be_name = len(word) <= SHORT and typed >= IN_USE
    least, least_of_concept = (typed + SHORT_SLIP, typed + SHORT_CONCEPT_SLIP) if may_be_name else (typed + SLIP, 0)
    scores = {}
    for candidate, usage in zip(candidates, map(Usage._make, _usages(candidates).tolist()), strict=True):
        if usage.is_english and vocabulary.find(candidate) is not None:
            if usage.english >= least_of_concept:
                scores[candidate] = usage.english + CONCEPT_LEAD - SLIP * (candidate not in near)
        elif usage.listed and usage.english >= max(COMMON, least) and len(word) >= SHORTEST_OF_ANY_WORD:
            scores[candidate] = usage.english
    # Few people miss a word's first letter, and many drop, double or swap others.
    return max(scores, key=lambda c: scores[c] + (c[0] == word[0]) + (set(c) >= set(word)), default=None)


def prepare() -> None:
    _table()


def _swaps(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))


def _drops(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at in range(len(word))}


def _slips(word: str) -> Iterator[str]:
    yield from (*_swaps(word), *_drops(word))
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield from (before + letter + rest for letter in ascii_lowercase for rest in (after, after[1:]))


def _sounding_alike(word: str) -> Iterator[str]:
    for pattern, other in (
        (r"(.)\1", r"\1"),
        (r"(.)", r"\1\1"),
        ("f", "ph"),
        ("ph", "f"),
        ("k", "c"),
        ("i", "y"),
        ("y", "i"),
        ("ent", "ant"),
    ):
        for found in re.finditer(pattern, word):
            yield word[: found.start()] + found.expand(other) + word[found.end() :]


def _usages(words: list[str]) -> np.ndarray:
    """[words, 3], as in `Usage`."""
    known, tenths = _table()
    keys = np.array(words, KEY)
    rows = np.minimum(known.searchsorted(keys), len(known) - 1)
    return tenths[rows] * (known[rows] == keys)[:, None] / 10


@cache
def _table() -> tuple[np.ndarray, np.ndarray]:
    folder = built_once("dictionary-1", _build)
    return np.asarray(np.load(folder / "words.npy", "r")), np.asarray(np.load(folder / "usage.npy", "r"))


def _build(folder: Path) -> None:
    from wordfreq import available_languages, read_cBpack

    def keys(words: Iterable[str]) -> np.ndarray:
        return np.array([word for word in fold(" ".join(words)).split() if word.isascii()], KEY)

    lists = [
        (0, available_languages("large")["en"]),
        *((1, available_languages("small")[c]) for c in LANGUAGES.split()),
    ]
    # A list's nth bucket holds the words with a frequency of 10 ** (-n / 100).
    groups = [
        (keys(bucket), column, 90 - round(number / 10))
        for column, path in lists
        for number, bucket in enumerate(read_cBpack(path))
        if bucket
    ]
    dictionary = files("spellchecker") / "resources" / "en.json.gz"
    groups.append((keys(json.loads(gzip.decompress(dictionary.read_bytes()))), 2, 10))
    spellings, columns, tenths = zip(*groups, strict=True)
    sizes = [len(each) for each in spellings]
    words, rows = np.unique(np.concatenate(spellings), return_inverse=True)
    usage = np.zeros((len(words), len(Usage._fields)), np.uint8)
    np.maximum.at(usage, (rows, np.repeat(columns, sizes)), np.repeat(tenths, sizes).astype(np.uint8))
    np.save(folder / "words.npy", words)
    np.save(folder / "usage.npy", usage)
