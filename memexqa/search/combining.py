"""Joins the names in a sentence by the small words between and before them: lists, negation, before and after."""

from collections.abc import Iterator
from itertools import pairwise

from memexqa.search import plan, wording
from memexqa.search.linking import Mention
from memexqa.search.plan import Filter, Order, all_of, any_of
from memexqa.search.tokens import Tokens
from vqe.words import word_set

_PREPOSITIONS = word_set("in of from with the to at")
# What may stand between "after" and a place: "after our first trip to Kyoto".
_VISIT = _PREPOSITIONS | wording.TRIP_WORDS | wording.FIRST_WORDS | wording.LAST_WORDS | word_set("my our one most")


def combine(tokens: Tokens, mentions: list[Mention]) -> Iterator[Filter]:
    """No photo is in two places or at two times, so "and" between those means either. Between people it means both."""
    for listed in _lists(tokens, sorted(mentions, key=lambda mention: mention.start)):
        start, parts = listed[0].start, [mention.filter for mention in listed]
        either = isinstance(parts[0], plan.InPlace | plan.During) or "or" in tokens.key(start, listed[-1].end)
        if _is_negated(tokens, start, parts[0]):
            yield plan.Not(any_of(parts))
        elif isinstance(parts[0], plan.InPlace):
            yield _around(tokens, start, any_of(parts))
        else:
            yield any_of(parts) if either else all_of(parts)


def _lists(tokens: Tokens, mentions: list[Mention]) -> list[list[Mention]]:
    lists = [[mention] for mention in mentions[:1]]
    for left, right in pairwise(mentions):
        between = set(tokens.key(left.end, right.start)) - _PREPOSITIONS
        comma = left.end == right.start and "," in tokens.text[tokens[left.end - 1].end : tokens[right.start].start]
        alike = type(left.filter) is type(right.filter)
        if between == {"or"} or (alike and (between == {"and"} or (comma and _peers(left.filter, right.filter)))):
            tokens.claim(left.end, right.start)
            lists[-1].append(right)
        else:
            lists.append([right])
    return lists


def _peers(left: Filter, right: Filter) -> bool:
    """Whether a comma lists two of a kind, rather than narrowing one."""
    if isinstance(left, plan.InPlace) and isinstance(right, plan.InPlace):
        return bool(left.city) == bool(right.city)
    return not isinstance(left, plan.During)


def _word_before(tokens: Tokens, start: int, skipped: frozenset[str]) -> int:
    at = start - 1
    while tokens.word_at(at) in skipped and not tokens[at].claimed:
        at -= 1
    return at


def _is_negated(tokens: Tokens, start: int, first: Filter) -> bool:
    at = _word_before(tokens, start, _PREPOSITIONS)
    word = tokens.word_at(at)
    is_aside = word == "besides" or (tokens.word_at(at - 1), word) == ("other", "than") or word == "apart"
    if is_aside and isinstance(first, plan.InPlace):  # whereas "who besides Maya" is about photos with her
        tokens.claim(at - (word == "than"), start)
        return True
    outdoors = word == "outside" and (not isinstance(first, plan.InPlace) or tokens.word_at(at + 1) == "in")
    # "Who was not in Paris" negates the person, not the place.
    if word not in wording.NEGATIONS or outdoors or (word == "not" and "who" in tokens.key(0, at)):
        return False
    tokens.claim(at, start)
    return True


def _around(tokens: Tokens, start: int, place: Filter) -> Filter:
    at = _word_before(tokens, start, _VISIT)
    if tokens.word_at(at) not in ("after", "before", "following") or tokens[at].claimed:
        return place
    said = set(tokens.key(at, start))
    visit: Order | None = "first" if said & wording.FIRST_WORDS else "last" if said & wording.LAST_WORDS else None
    one_trip = tokens.word_at(at - 1) in ("trip", "holiday", "vacation")
    tokens.claim(at, start)
    return plan.Around("before" if tokens.word_at(at) == "before" else "after", place, visit, one_trip)
