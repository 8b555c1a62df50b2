"""Locates someone's words in a transcript or in printed text, despite small errors of hearing and reading."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from ingest.record import Passage
from memexqa.indexing.derived.terms import letters_of
from vqe.words import stemmed, stems, words

ROUGH_LETTERS = 8  # in a shorter text, one wrong letter makes another word
LEAST_ALIKE = 85  # per cent
EXACT, SCATTERED = 0.99, 0.45  # the probabilities for the very words, and for all of them in some other order
NEAR_WORDS = 12  # spoken words that lie further apart are about different things


class Span(NamedTuple):
    start: float | None  # None in a photo
    end: float | None
    score: float


def printed_spans(text: str, passages: Sequence[Passage], exact: bool = False) -> list[Span]:
    wanted, letters, spans = stemmed(text), letters_of(text), []
    numbers = set(re.findall(r"\b\d+\b", text))  # one wrong digit makes another number
    for passage in passages:
        page = stemmed(passage.text)
        score = EXACT if _places(wanted, page) else 0.0
        if not score and not exact:
            if _places(tuple(map(letters_of, wanted)), tuple(map(letters_of, page))):
                score = _rough_score(100, len(letters))
            elif len(letters) >= ROUGH_LETTERS and all(letters_of(n) in letters_of(passage.text) for n in numbers):
                score = _roughly(letters, letters_of(passage.text))[0]
            if not score and set(stems(text)) <= set(page) and len(stems(text)) > 1:
                score = SCATTERED
        if score:
            spans.append(Span(passage.start, passage.end, score))
    return spans


def spoken_spans(text: str, passages: Sequence[Passage], exact: bool = False) -> list[Span]:
    """The words may run from one passage into the next."""
    heard = [
        (word, start, end)
        for passage in passages
        for written, start, end in _timed_words(passage)
        for word in stemmed(written)
    ]
    wanted, said = stemmed(text), tuple(word for word, _, _ in heard)
    if places := _places(wanted, said):
        return [Span(heard[at][1], heard[at + len(wanted) - 1][2], EXACT) for at in places]
    if exact or len(words(text)) < 2:
        return []
    owners = [at for at, word in enumerate(said) for _ in word]
    score, first, last = _roughly("".join(wanted), "".join(said))
    if score and len("".join(wanted)) >= ROUGH_LETTERS:
        return [Span(heard[owners[first]][1], heard[owners[last]][2], score)]
    meant = set(stems(text))
    for at in (at for at, word in enumerate(said) if word in meant):
        if meant <= set(near := said[at : at + len(meant) + NEAR_WORDS]):
            return [Span(heard[at][1], heard[at + len(near) - 1][2], SCATTERED)]
    return []


def _timed_words(passage: Passage) -> list[tuple[str, float | None, float | None]]:
    written = passage.text.split()
    if len(passage.word_starts) != len(written):
        return [(word, passage.start, passage.end) for word in written]
    return list(zip(written, passage.word_starts, (*passage.word_starts[1:], passage.end), strict=False))


def _places(wanted: tuple[str, ...], said: tuple[str, ...]) -> list[int]:
    return [
        at for at, word in enumerate(said) if wanted and word == wanted[0] and said[at : at + len(wanted)] == wanted
    ]


def _roughly(wanted: str, letters: str) -> tuple[float, int, int]:
    """The score of the stretch of `letters` that is most like `wanted`, or 0, and its first and last position."""
    margin = " " * len(wanted)  # without it, a short text would match any part of `wanted`
    found = fuzz.partial_ratio_alignment(wanted, margin + letters + margin, score_cutoff=LEAST_ALIKE)
    if not (found and wanted and letters):
        return 0, 0, 0
    first, last = (min(max(at - len(margin), 0), len(letters) - 1) for at in (found.dest_start, found.dest_end - 1))
    return _rough_score(found.score, len(wanted)), first, last


def _rough_score(alike: float, letters: int) -> float:
    """The longer a text, the less likely that another resembles it by chance."""
    doubt = 0.05 + 0.35 * (100 - alike) / (100 - LEAST_ALIKE)
    return min(1 - doubt * min(ROUGH_LETTERS / letters, 1) ** 2, EXACT - 0.002 * (101 - alike))
