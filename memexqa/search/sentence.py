"""Compiles an ordinary sentence to a filter: names and times become conditions, and what is left is content."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from memexqa.search import linking, plan, wording
from memexqa.search.linking import Mention
from memexqa.search.names import Names
from memexqa.search.plan import Content, Filter, all_of, any_of
from memexqa.search.tokens import Tokens
from vqe.vocabulary import read_vocabulary
from vqe.words import stem

DESCRIPTIVE_WORDS = 4  # with this many words of content, a search describes one picture

_CONNECTIVE = re.compile(r"\s+(and|or|with|without|but no|but not)\s+(?:(?:an?|the|any)\s+)?", re.IGNORECASE)
_ADVERBS = wording.FIRST_WORDS | wording.LAST_WORDS | {"ever", "most", "really", "actually", "have", "had", "all"}


@dataclass(frozen=True)
class Reading:
    filter: Filter
    frame: str  # the folded words that are no name or time, with "_" for those that are and "." between sentences


def read_sentence(text: str, names: Names, today: date, question: bool = False) -> Reading:
    tokens = Tokens(text)
    mentions = [
        # A folder called "Italy trip" adds to what those words would find anyway.
        Mention(found.start, found.end, any_of([found.filter, _plainly(tokens, found, names, today)]))
        for found in linking.link_collections(tokens, names)
    ]
    return _read(tokens, mentions, names, today, question)


def _plainly(tokens: Tokens, mention: Mention, names: Names, today: date) -> Filter:
    plain = _read(Tokens(tokens.written(mention.start, mention.end)), [], names, today, question=False).filter
    return mention.filter if plain == plan.EVERYTHING else plain


def _read(tokens: Tokens, mentions: list[Mention], names: Names, today: date, question: bool) -> Reading:
    meaningful = sum(not wording.is_function_word(token.word) and not token.is_name for token in tokens)
    descriptive = not question and meaningful >= DESCRIPTIVE_WORDS
    mentions += linking.link_lessons(tokens, names)
    mentions += linking.link_times(tokens, names, today, descriptive=not question and meaningful > 1)
    mentions += linking.link_people(tokens, names)
    mentions += linking.link_places(tokens, names, descriptive)
    frame = " ".join(". " * (at > 0 and t.opens) + ("_" if t.claimed else t.word) for at, t in enumerate(tokens))
    conditions = [*_combined(tokens, mentions), *([] if descriptive else _kinds(tokens))]
    is_request = tokens.word_at(0) in wording.REQUEST - wording.DETERMINERS
    if not tokens or (descriptive and not conditions and not is_request):
        return Reading(Content(tokens.text), frame)  # the model reads a description best just as it was written
    trim = wording.QUESTION if question else wording.REQUEST | (wording.TRIP_WORDS if mentions else frozenset())
    spans = (_trimmed(tokens, start, end, trim, question) for start, end in tokens.free_runs())
    content = " ".join(tokens.written(start, end) for start, end in spans if start < end)
    return Reading(all_of([*([content_filter(content)] if content else []), *conditions]), frame)


def content_filter(text: str) -> Filter:
    """ "Cats and dogs" is two concepts. Anything that is not wholly made of concepts is left to the model."""
    vocabulary, parts = read_vocabulary(), _CONNECTIVE.split(text)
    if vocabulary.find(text) is not None or any(vocabulary.find(part) is None for part in parts[::2]):
        return Content(text)
    joined: Filter = Content(parts[0])
    for connective, part in zip(map(str.lower, parts[1::2]), map(Content, parts[2::2]), strict=True):
        if connective == "or":
            joined = any_of([joined, part])
        else:
            joined = all_of([joined, part if connective in ("and", "with") else plan.Not(part)])
    return joined


def _combined(tokens: Tokens, mentions: list[Mention]) -> Iterator[Filter]:
    """No photo is in two places or at two times, so "and" between those means either. Between people it means both."""
    mentions.sort(key=lambda mention: mention.start)
    groups = [[mention] for mention in mentions[:1]]
    for left, right in pairwise(mentions):
        between = set(tokens.key(left.end, right.start)) - {"in", "to", "from", "with", "the"}
        listed = not between and "," in tokens.text[tokens[left.end - 1].end : tokens[right.start].start]
        alike = type(left.filter) is type(right.filter)
        exclusive = alike and isinstance(left.filter, plan.InPlace | plan.During)
        if between == {"or"} or (exclusive and (between == {"and"} or (listed and _peers(left.filter, right.filter)))):
            tokens.claim(left.end, right.start)
            groups[-1].append(right)
        else:
            groups.append([right])
    for group in groups:
        found, at = any_of(mention.filter for mention in group), group[0].start - 1
        while tokens.word_at(at) in ("in", "of", "from", "with", "the", "to", "at"):
            at -= 1
        word = tokens.word_at(at)
        if word in wording.NEGATIONS and (word != "outside" or isinstance(found, plan.InPlace)):
            if word != "outside" or tokens.word_at(at + 1) != "in":
                tokens.claim(at, group[0].start)
                found = plan.Not(found)
        elif word in ("after", "before", "following") and isinstance(found, plan.InPlace):
            tokens.claim(at, group[0].start)
            found = plan.AdjacentTrip("before" if word == "before" else "after", found)
        yield found


def _peers(left: Filter, right: Filter) -> bool:
    """Whether a comma lists two places, rather than narrowing one."""
    return isinstance(left, plan.InPlace) and isinstance(right, plan.InPlace) and bool(left.city) == bool(right.city)


def _kinds(tokens: Tokens) -> Iterator[Filter]:
    found: dict[Filter, list[int]] = defaultdict(list)
    free = {token.word for token in tokens if not token.claimed}
    for at, token in enumerate(tokens):
        before, after = tokens.word_at(at - 1), tokens.word_at(at + 1)
        if token.claimed or (read_vocabulary().find(f"{token.word} {after}") is not None and after):
            continue
        if token.word in wording.VIDEO_WORDS and read_vocabulary().find(f"{before} {token.word}") is None:
            found[plan.EVERYTHING if free & wording.STILL_WORDS else plan.OfKind("video")].append(at)
        elif token.word in wording.FAVOURITE_WORDS and (not after or wording.is_function_word(after)):
            found[plan.Favourite()].append(at)
        elif token.word == "home" and before in ("at", "from"):
            found[plan.AtHome() if before == "at" else plan.Away()].append(at)
    for condition, places in found.items():
        for at in places:
            tokens.claim(at, at + 1)
        yield condition


def _trimmed(tokens: Tokens, start: int, end: int, trim: frozenset[str], question: bool) -> tuple[int, int]:
    """Without the framing words at its ends, unless they are part of a concept such as "first dance"."""
    vocabulary, after_subject = read_vocabulary(), False

    def is_concept(first: int, stop: int) -> bool:
        inside = first >= start and stop <= end and tokens[first].word not in wording.ARTICLES
        return inside and vocabulary.find(tokens.written(first, stop)) is not None

    while start < end:
        word = tokens[start].word
        # A verb that names no activity, as in "did we bump into", is framing whatever it is.
        is_verb = question and after_subject and not vocabulary.names_activity(word)
        if word in trim and (is_concept(start, start + 2) or is_concept(start, start + 3)):
            break
        if word not in trim and not (is_verb and stem(word) not in vocabulary.stems):
            break
        after_subject = word in wording.SUBJECTS or (after_subject and word in _ADVERBS)
        start += 1
    while start < end and tokens[end - 1].word in trim and not (is_concept(end - 2, end) or is_concept(end - 3, end)):
        # A "road trip" is more than a road.
        if tokens[end - 1].word in wording.TRIP_WORDS and end - start > 1 and tokens[end - 2].word not in trim:
            break
        end -= 1
    return start, end
