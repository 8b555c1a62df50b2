"""Splits a query into the concepts that it names, its other words, and what it denies.

This keeps what a description denies ("a man with no hat") out of its concepts. It removes no photo from a search.
"""

from collections.abc import Iterator
from typing import NamedTuple

from vqe.queries.terms import FILLERS, MOST_WORDS
from vqe.vocabulary import Vocabulary
from vqe.words import word_set, words

LONGEST_NAME = 4  # words
DENIALS = word_set("no not without except excluding")
_DETERMINERS = word_set("a an the any my our his her their for of")  # may stand between a denial and its noun
_JOINS = word_set("or nor and")


class Phrase(NamedTuple):
    words: str
    concept: int | None  # by its name or a synonym


class Reading(NamedTuple):
    phrases: list[Phrase]  # that are wanted, without fillers
    denied: list[Phrase]


def read_phrases(text: str, vocabulary: Vocabulary) -> Reading:
    phrases = list(_longest_first(words(text)[: 2 * MOST_WORDS], vocabulary))
    kept: list[Phrase] = []
    denied: list[Phrase] = []
    at = 0
    while at < len(phrases):
        end = _noun_phrase(phrases, at + 1, denied) if phrases[at].words in DENIALS else at + 1
        if end == at + 1:
            kept.append(phrases[at])
        at = end
    return Reading([phrase for phrase in kept if phrase.words not in FILLERS | DENIALS], denied)


def _longest_first(said: list[str], vocabulary: Vocabulary) -> Iterator[Phrase]:
    """So that a hot dog is no dog."""
    start = 0
    while start < len(said):
        longest = 0 if said[start] in FILLERS else min(LONGEST_NAME, len(said) - start)
        spellings = (" ".join(said[start : start + length]) for length in range(longest, 0, -1))
        named = (Phrase(spelling, vocabulary.find(spelling)) for spelling in spellings)
        yield (phrase := next((each for each in named if each.concept is not None), Phrase(said[start], None)))
        start += phrase.words.count(" ") + 1


def _noun_phrase(phrases: list[Phrase], start: int, denied: list[Phrase]) -> int:
    """Where the one at `start` ends. Its concept joins `denied` unless qualified: "no red cars" allows blue ones."""
    first = start
    while first < len(phrases) and phrases[first].words in _DETERMINERS:
        first += 1
    end = first
    while end < len(phrases) and phrases[end].concept is None and phrases[end].words not in FILLERS | DENIALS:
        end += 1
    if end < len(phrases) and phrases[end].concept is not None:
        if end == first:
            denied.append(phrases[end])
        end += 1
    if end == first:
        return start
    if (
        end < len(phrases)
        and phrases[end].words in _JOINS
        and (more := _noun_phrase(phrases, end + 1, denied)) > end + 1
    ):
        return more
    return end
