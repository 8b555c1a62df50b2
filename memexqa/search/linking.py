"""Finds the times, people, places and albums that a sentence names.

Many names are also words (May, Rose, Nice, Reading), so such a name needs a capital or a word before it that calls
for a name. A place that the library has never seen always needs both kinds of support.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from ingest import places
from memexqa.search.names import Names
from memexqa.search.plan import Content, During, Filter, InPlace, Labelled, any_of
from memexqa.search.relations import find_relations, person_filter
from memexqa.search.slips import is_word, meant_name
from memexqa.search.times import TimeMention, find_times
from memexqa.search.tokens import Tokens
from memexqa.search.wording import ARTICLES, PHOTO_WORDS, SUBJECTS, TRIP_WORDS, is_function_word
from vqe.vocabulary import read_vocabulary
from vqe.words import stem, word_set, words

LONGEST_NAME = 8  # words
LONGEST_PLACE = 5
LONGEST_SLIP = 3  # the most words of a name that is found in spite of a typo
WELL_KNOWN = 100_000  # inhabitants, above which a town's name needs no capital

_BEFORE_PERSON = word_set("with without of and or see saw seen meet met")
_BEFORE_PLACE = word_set("in to at from near around after before outside visit visited visiting both")
# Names of people and places that are everyday words too, beyond those in the concept vocabulary. Model-written.
_EVERYDAY = word_set(
    "may june april august will mark bill art grace hope joy faith dawn sunny summer autumn pat sue rob bob jack "
    "frank guy ray young long little best nice split mobile male bath reading deal sale independence liberty "
    "surprise paradise normal boring commerce college university union mission police pool china brown white "
    "black green gray grey orange blue red midway center central downtown north south east west"
)


@dataclass(frozen=True)
class Mention:
    start: int  # in words
    end: int
    filter: Filter


def is_everyday(word: str) -> bool:
    return word in _EVERYDAY or is_function_word(word) or stem(word) in read_vocabulary().stems


def link_collections(tokens: Tokens, names: Names) -> Iterator[Mention]:
    """Albums and folders of several words. One of a single word is found like any other word."""
    for start, end in tokens.free_spans(LONGEST_NAME if names.albums or names.folders else 0, shortest=2):
        key, label = tokens.key(start, end), tokens.written(start, end)
        found = [Labelled("album", label, tuple(names.albums[key]))] if key in names.albums else []
        found += [Labelled("folder", label, tuple(names.folders[key]))] if key in names.folders else []
        if found and not all(map(is_function_word, key)):
            yield _claim(tokens, start, end, any_of(found))


def link_lessons(tokens: Tokens, names: Names) -> Iterator[Mention]:
    for start, end in tokens.free_spans(LONGEST_NAME if names.lessons else 0):
        key = tokens.key(start, end)
        if (name := names.lessons.get(tuple(map(stem, key)))) and not _is_own_place(tokens, start, end, names):
            # A pet is often named in the files as well, like a person.
            tagged = [Labelled("person", name, tuple(names.people[key]))] if key in names.people else []
            yield _claim(tokens, start, end, any_of([Content(name), *tagged]))


def link_times(tokens: Tokens, names: Names, today: date, descriptive: bool) -> Iterator[Mention]:
    """In a `descriptive` sentence, "at night" or "in winter" says what the picture shows, not when it was taken."""
    for time in find_times(tokens.text, today, southern=names.southern):
        inside = [at for at, token in enumerate(tokens) if time.start <= token.start < time.end]
        start, end = inside[0], inside[-1] + 1
        is_name = tokens.key(start, end) in names.people or tuple(map(stem, tokens.key(start, end))) in names.lessons
        if not (is_name or (time.doubtful and descriptive) or any(tokens[at].claimed for at in inside)):
            # The bare word "Christmas" means those days, and what looks like them.
            looks = [Content(tokens[0].text)] if time.doubtful and len(tokens) == 1 else []
            yield _claim(tokens, start, end, any_of([during(time), *looks]))


def during(time: TimeMention) -> During:
    weekdays = tuple(sorted(time.weekdays)) if time.weekdays else None
    return During(time.label, time.first, time.last, time.yearly, weekdays, time.hours)


def link_people(tokens: Tokens, names: Names) -> Iterator[Mention]:
    for start, end, found in find_relations(tokens, names):
        yield _claim(tokens, start, end, found)
    for start, end in tokens.free_spans(min(LONGEST_NAME, max(map(len, names.people), default=0))):
        if not (known := names.people.get(tokens.key(start, end))):
            if end - start <= LONGEST_SLIP and (meant := _misspelt_person(tokens, start, end, names)):
                yield _claim(tokens, start, end, person_filter(meant.title(), names.people[tuple(meant.split())]))
            continue
        first, before = tokens[start], tokens.word_at(start - 1)
        if end - start == 1:
            if first.word in ("me", "i") or _is_own_place(tokens, start, end, names):
                continue
            # Opening a sentence, "Rose swimming" is Rose Green, but "Green apples" is not.
            is_given = any(words(name)[0] == first.word for name in known)
            stands_alone = is_given and first.text[0].isupper() and tokens.word_at(end) not in SUBJECTS
            called_for = first.is_name or before in _BEFORE_PERSON or len(tokens) == 1 or stands_alone
            if is_everyday(first.word) and (before in ARTICLES or not called_for):
                continue
        yield _claim(tokens, start, end, person_filter(_bare(tokens.written(start, end)).title(), known))


def _misspelt_person(tokens: Tokens, start: int, end: int, names: Names) -> str | None:
    said = tokens.key(start, end)
    if not said or is_function_word(said[0]) or is_function_word(said[-1]):
        return None
    meant = meant_name(" ".join(said), (" ".join(key) for key in names.people if len(key) == len(said)), names)
    return None if meant is None or _place(tokens.written(start, end), names) else meant


def _bare(name: str) -> str:
    return name.removesuffix("'s").removesuffix("’s")


def link_places(tokens: Tokens, names: Names, descriptive: bool) -> Iterator[Mention]:
    while found := list(_link_places_once(tokens, names, descriptive)):  # each may make a list of the next
        yield from found


def _link_places_once(tokens: Tokens, names: Names, descriptive: bool) -> Iterator[Mention]:
    for start, end in tokens.free_spans(LONGEST_PLACE):
        said = tokens.key(start, end)
        if not said or (is_function_word(said[-1]) and not tokens[end - 1].text.isupper()) or said[0] == "the":
            continue
        if descriptive and not (names.regions and (tokens[start].is_name or not is_function_word(said[0]))):
            continue  # only the library's own places count there, and most descriptions name none
        found, before = places.find(_bare(tokens.written(start, end))), tokens.word_at(start - 1)
        own = next((place for place in found if _has_photos(place, names)), None)
        if not own and end - start <= LONGEST_SLIP and not any(map(_is_famous, found)):
            own = _misspelt_place(tokens, start, end, names)
        if not (own or found):
            continue
        place = own or found[0]
        if before == "the" and (tokens[start].is_name or place.level != "city"):
            before = tokens.word_at(start - 2)
        previous = start - 1 - (before in ("and", "or"))
        in_list = previous >= 0 and tokens[previous].is_place and not tokens[start].opens
        in_list |= tokens.word_at(end) in ("and", "or") and any(token.is_place for token in tokens[end + 1 : end + 3])
        called_for = before in _BEFORE_PLACE or in_list or tokens.word_at(end) in TRIP_WORDS | PHOTO_WORDS
        capital, everyday = tokens[start].is_name, all(map(is_everyday, said))
        # "in Miami" ends a phrase; "in Miami shirts" does not.
        ends_phrase = (
            end == len(tokens) or tokens[end].claimed or tokens[end].opens or is_function_word(tokens[end].word)
        )
        if own:
            linked = not everyday or capital or (called_for and ends_phrase) or len(tokens) == 1
        else:
            is_surname = start > 0 and tokens[start - 1].is_name and not tokens[start - 1].claimed  # Earl Shields
            is_surname = is_surname and not is_function_word(tokens[start - 1].word)
            called_for = called_for and ends_phrase and not is_surname
            linked = not descriptive and called_for and (capital or (_is_famous(place) and not everyday))
        if linked:
            tokens[end - 1].is_place = True
            yield _claim(tokens, start, end, place_filter(place))


def _misspelt_place(tokens: Tokens, start: int, end: int, names: Names) -> places.Named | None:
    """One of the library's own places, by a short name or with a slip."""
    said = " ".join(tokens.key(start, end))
    if said in names.short_places and not is_everyday(said):
        is_called_for = tokens[start].text.isupper() or tokens.word_at(start - 1) in _BEFORE_PLACE
        return _place(names.short_places[said], names) if is_called_for or not is_word(said) else None
    meant = None if is_function_word(said.split()[0]) else meant_name(said, names.places, names)
    return _place(names.places[meant], names) if meant else None


def _is_famous(place: places.Named) -> bool:
    return place.population >= WELL_KNOWN or place.level != "city"


def place_called(name: str, names: Names) -> InPlace | None:
    """The library's own place of that name, or one that everybody knows."""
    place = _place(name, names) or next(filter(_is_famous, places.find(name)), None)
    return place_filter(place) if place else None


def named_place(name: str, names: Names) -> InPlace | None:
    """Of several places with one name, the one that the library has photos of."""
    place = _place(name, names) or next(iter(places.find(name)), None)
    return place_filter(place) if place else None


def place_filter(place: places.Named) -> InPlace:
    if place.district:
        return InPlace(place.district, near=place.position)
    if place.level == "city":
        return InPlace(place.name, place.country_codes, place.region, place.name)
    return InPlace(place.name, place.country_codes, place.name if place.level == "region" else None)


def _is_own_place(tokens: Tokens, start: int, end: int, names: Names) -> bool:
    """Whether a name that is someone's too is here a place, as Paris is after "visit"."""
    before = tokens.word_at(start - 1)
    in_list = before in ("and", "or") and _place(tokens.word_at(start - 2), names) is not None
    return (before in _BEFORE_PLACE or in_list) and _place(tokens.written(start, end), names) is not None


def _place(name: str, names: Names) -> places.Named | None:
    return next((place for place in places.find(name) if _has_photos(place, names)), None)


def _has_photos(place: places.Named, names: Names) -> bool:
    region = place.name if place.level == "region" else place.region
    return names.has_photos_in(place.country_codes, region, place.name if place.level == "city" else None)


def _claim(tokens: Tokens, start: int, end: int, found: Filter) -> Mention:
    tokens.claim(start, end)
    return Mention(start, end, found)
