"""Compiles an ordinary sentence to a filter: names and times become conditions, and what is left is content."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date

from memexqa.errors import BadInput
from memexqa.search import linking, plan, wording
from memexqa.search.combining import combine
from memexqa.search.linking import Mention
from memexqa.search.names import Names
from memexqa.search.negation import split_denied
from memexqa.search.plan import Content, Filter, all_of, any_of
from memexqa.search.recorded_wording import read_recorded
from memexqa.search.tokens import Tokens
from vqe.vocabulary import read_vocabulary
from vqe.words import word_set, words

DESCRIPTIVE_WORDS = 4  # with this many words of content, a search describes one picture
MOST_JOINED = 32  # things, each of which is a search of its own

_PREPOSITIONS = word_set("in at on near during")
_DENIALS = wording.NEGATIONS - {"outside"}
_CONNECTIVE = re.compile(r"\s+(and|or|with)\s+(?:(?:an?|the|any)\s+)?", re.IGNORECASE)


def read_sentence(text: str, names: Names, today: date) -> Filter:
    tokens = Tokens(text)
    if not tokens:  # the model reads emoji, but would make something of mere punctuation too
        return Content(text, "text" if text.isascii() else "any")
    meaningful = sum(not (wording.is_function_word(t.word) or t.is_name or t.word.isdecimal()) for t in tokens)
    conditions = read_conditions(tokens, names, today, meaningful)
    is_request = tokens.word_at(0) in wording.REQUEST - wording.DETERMINERS - _PREPOSITIONS
    tells_scene = tokens.word_at(0) in ("a", "an") and tokens.word_at(1) not in wording.PHOTO_WORDS and meaningful > 1
    if (meaningful >= DESCRIPTIVE_WORDS or tells_scene) and not conditions and not is_request:
        return _content_filter(text)  # the model reads a description best just as it was written
    framing = wording.REQUEST | (wording.TRIP_WORDS | {"next"} if conditions else frozenset())
    spans = (trimmed(tokens, start, end, framing) for start, end in tokens.free_runs())
    return all_of([*content_of(tokens, spans), *conditions])


def read_conditions(tokens: Tokens, names: Names, today: date, describing_words: int = 0) -> list[Filter]:
    mentions = read_mentions(tokens, names, today, describing_words)
    return [*combine(tokens, mentions), *kinds_of(tokens, describing_words >= DESCRIPTIVE_WORDS)]


def read_mentions(tokens: Tokens, names: Names, today: date, describing_words: int = 0) -> list[Mention]:
    """Claims the words that name something. The more words describe a picture, the less a doubtful name counts."""
    mentions = []
    for found in linking.link_collections(tokens, names):
        # A folder called "Italy trip" adds to what those words would find anyway.
        plain = read_sentence(tokens.written(found.start, found.end), replace(names, albums={}, folders={}), today)
        mentions.append(found if plain == plan.EVERYTHING else replace(found, filter=any_of([found.filter, plain])))
    descriptive = describing_words >= DESCRIPTIVE_WORDS
    mentions += linking.link_times(tokens, names, today, descriptive=describing_words > 1)
    mentions += linking.link_lessons(tokens, names)
    mentions += linking.link_people(tokens, names)
    mentions += linking.link_places(tokens, names, descriptive)
    return mentions


def content_of(tokens: Tokens, spans: Iterable[tuple[int, int]]) -> list[Filter]:
    """One filter for all the words of `spans`, or none if there are none."""
    text = " ".join(dict.fromkeys(tokens.written(start, end) for start, end in spans if start < end))
    return [_content_filter(text)] if text else []


def _content_filter(text: str) -> Filter:
    if recorded := read_recorded(text):
        return recorded
    wanted, unwanted = split_denied(text, read_vocabulary())
    # All that stands before the denial in "photos without people" is the frame of a request.
    is_wanted = not unwanted or not wording.REQUEST.issuperset(words(wanted))
    return all_of([*([_joined(wanted)] if is_wanted else []), *(plan.Not(Content(thing)) for thing in unwanted)])


def _joined(text: str) -> Filter:
    """ "Cats and dogs" is two concepts. Anything that is not wholly made of concepts is left to the model."""
    vocabulary, parts = read_vocabulary(), _CONNECTIVE.split(text)
    if vocabulary.find(text) is not None or any(vocabulary.find(part) is None for part in parts[::2]):
        return Content(text)
    if (count := len(parts[::2])) > MOST_JOINED:
        raise BadInput(f"A search can join at most {MOST_JOINED} things; this one names {count}.")
    joined: Filter = Content(parts[0])
    for connective, part in zip(map(str.lower, parts[1::2]), map(Content, parts[2::2]), strict=True):
        joined = (any_of if connective == "or" else all_of)([joined, part])
    return joined


def kinds_of(tokens: Tokens, descriptive: bool) -> Iterator[Filter]:
    found: dict[Filter, list[int]] = defaultdict(list)
    free = {token.word for token in tokens if not token.claimed}
    for at, token in enumerate(tokens):
        before, after = tokens.word_at(at - 1), tokens.word_at(at + 1)
        if (
            token.claimed
            or (descriptive and after not in ("of", "with"))
            or (read_vocabulary().find(f"{token.word} {after}") is not None and after)
        ):
            continue
        if token.word in wording.VIDEO_WORDS and read_vocabulary().find(f"{before} {token.word}") is None:
            kind: Filter = plan.OfKind("video")
        elif token.word in wording.FAVOURITE_WORDS and (not after or wording.is_function_word(after)):
            kind = plan.Favourite()
        elif token.word == "home" and before in ("at", "from"):
            kind = plan.AtHome() if before == "at" else plan.Away()
        else:
            continue
        start = at - (token.word == "home") - (kind == plan.Away() and tokens.word_at(at - 2) == "away")
        denial = tokens[start - 1] if tokens.word_at(start - 1) in _DENIALS else None
        if denial and not denial.claimed and tokens.text[denial.end].isspace():  # "No, videos" asks for them
            found[plan.Not(kind)] += range(start - 1 - (tokens.word_at(start - 2) == "but"), at + 1)
        else:
            is_both = isinstance(kind, plan.OfKind) and free & wording.STILL_WORDS
            found[plan.EVERYTHING if is_both else kind] += range(start, at + 1)
    for condition, places in found.items():
        for at in places:
            tokens.claim(at, at + 1)
        yield condition


def trimmed(tokens: Tokens, start: int, end: int, framing: frozenset[str]) -> tuple[int, int]:
    """Without the `framing` words at its ends, unless they are part of a concept such as "first dance"."""

    def is_concept(first: int, stop: int) -> bool:
        inside = first >= start and stop <= end and tokens[first].word not in wording.ARTICLES
        return inside and read_vocabulary().find(tokens.written(first, stop)) is not None

    while start < end and tokens[start].word in framing and not any(is_concept(start, start + n) for n in (2, 3)):
        start += 1
    while start < end and tokens[end - 1].word in framing and not any(is_concept(end - n, end) for n in (2, 3)):
        # A "road trip" is more than a road.
        if tokens[end - 1].word in wording.TRIP_WORDS and end - start > 1 and tokens[end - 2].word not in framing:
            break
        end -= 1
    return start, end
