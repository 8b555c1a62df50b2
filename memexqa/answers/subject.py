"""Finds what a question is about, among the words that are no name or time.

In the clause that asks, every word counts unless it is known to be framing: a word that is wrongly kept gives "I
don't know", but one that is wrongly dropped gives a false answer. The other clauses are mostly chat, so there only
the object of a sighting counts.
"""

import re
from collections.abc import Iterator

from memexqa.search import wording
from memexqa.search.plan import Filter
from memexqa.search.sentence import content_of, trimmed
from memexqa.search.tokens import Tokens
from vqe.vocabulary import read_vocabulary
from vqe.words import stem, word_set

Span = tuple[int, int]

# The library itself, and its camera: "on my camera roll".
_ASIDE = re.compile(
    r"\bcamera roll\b|\b(?:on|in|from|with|through) (?:my |our |the )?(?:camera(?: roll)?|phone)\b|\bhome included\b|"
    r"\bincluding home\b|\b(?:work|figure|find) out\b"
    r"|\b(?:set foot|run through|friends (?:or|and) family|over the course of)\b",
    re.IGNORECASE,
)
_ADVERBS = wording.FIRST_WORDS | wording.LAST_WORDS | word_set("ever most really actually have had all just once")
# Words that never stand inside the name of a thing.
_BOUNDARIES = wording.SUBJECTS | word_set(
    "did do does when where what which how was were too so but because whether if"
)
_STAND_INS = word_set("one ones them it any")
_SIGHTINGS = word_set("see saw seen spotted photograph photographed photographing snapped across met ate")


def read_subject(tokens: Tokens, asking: Span, anchored: bool) -> list[Filter]:
    """`asking` is the clause that asks. The question is `anchored` if it names a time, place or person."""
    for aside in _ASIDE.finditer(tokens.text):
        for token in tokens:
            token.claimed |= aside.start() <= token.start < aside.end()
    spans = list(_phrases(tokens))
    asked = [span for span in spans if asking[0] <= span[0] < asking[1]]
    seen = [_thing_in(tokens, span) or span for span in spans if _is_sighted(tokens, span)]
    said = tokens.key(*asking)
    refers_back = len(said) <= 2 or bool(_STAND_INS.intersection(said[2:]))
    if anchored and not (refers_back and "with them" not in " ".join(said)):
        return content_of(tokens, asked or seen[-1:])
    # "I bought a lamp in May. Where?"
    things = list(filter(None, (_thing_in(tokens, span) for span in spans)))
    return content_of(tokens, asked or seen[-1:] or things[-1:] or ([] if anchored else spans))


def _thing_in(tokens: Tokens, span: Span) -> Span | None:
    """The concept that a phrase ends with, as "a collage of elephants" does."""
    start, end = span
    return next(
        ((at, end) for at in range(start, end) if read_vocabulary().find(tokens.written(at, end)) is not None), None
    )


def _phrases(tokens: Tokens) -> Iterator[Span]:
    clause_starts = {start for start, _ in clauses(tokens)}
    for run_start, run_end in tokens.free_runs():
        cuts = [at for at in range(run_start + 1, run_end) if at in clause_starts or tokens[at].word in _BOUNDARIES]
        for start, end in zip([run_start, *cuts], [*cuts, run_end], strict=True):
            start, end = trimmed(tokens, start, end, wording.QUESTION)
            if start < end and _is_verb(tokens, start) and not _is_pictured(tokens[start].word):
                start, end = trimmed(tokens, start + 1, end, wording.QUESTION)
            if start < end:
                yield start, end


def clauses(tokens: Tokens) -> list[Span]:
    """A comma parts clauses only before a small word, so "a big, red bus" stays whole."""
    starts = [
        at
        for at, token in enumerate(tokens)
        if token.opens
        or (re.search(r",| [-–—] ", tokens.text[tokens[at - 1].end : token.start]) and token.word in wording.QUESTION)
    ]
    return list(zip(starts, [*starts[1:], len(tokens)], strict=False))


def _is_verb(tokens: Tokens, at: int) -> bool:
    """Whatever follows "we" or "we last" is one."""
    while tokens.word_at(at - 1) in _ADVERBS:
        at -= 1
    return tokens.word_at(at - 1) in wording.SUBJECTS and tokens.word_at(at - 2) not in ("was", "were", "am", "are")


def _is_pictured(verb: str) -> bool:
    return read_vocabulary().names_activity(verb) or stem(verb) in read_vocabulary().stems


def _is_sighted(tokens: Tokens, span: Span) -> bool:
    start, end = span
    while tokens.word_at(start - 1) in wording.DETERMINERS:
        start -= 1
    before = tokens.word_at(start - 1)
    pictured = before in ("of", "with") and tokens.word_at(start - 2) in wording.PHOTO_WORDS
    return pictured or before in _SIGHTINGS or tokens.word_at(end) in wording.PHOTO_WORDS
