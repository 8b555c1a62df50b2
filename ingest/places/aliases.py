"""The other names under which a town or a region is found, as keys."""

import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher, get_close_matches
from functools import cache

import pycountry

from ingest.places.spelling import key
from ingest.places.towns import Town

CITY = 100_000  # inhabitants from which a town is known abroad under other names
METROPOLIS = 1_000_000
_KIND_OF_REGION = re.compile(r" (province|region|prefecture|county|district|department|governorate|oblast|do)$")
_DIRECTION = re.compile(r"((north|south|east|west)(ern)? ?)+|central")


def city_aliases(town: Town) -> set[str]:
    """The trustworthy ones among GeoNames' alternative names.

    They come unlabelled, and include airport codes, forgotten names and transliterations that are English words
    ("Lime" for Lima, "Waterloo" for Austin). So each needs a second witness.
    """
    listed, *others = town.aliases
    aliases = {key(listed)} if listed != town.name else set()
    own, millions = key(town.name), town.population >= METROPOLIS
    latin = {key(other): other for other in others if other.isascii() and other[:1].isupper()}
    stems = Counter(alias[:4] for alias in latin)
    for alias, written in latin.items():
        echoed = stems[alias[:4]] > 2  # as a name in real use is, by other languages: Bombay, Bombaim, Bombaj
        if written.isupper():  # NYC
            trusted = town.population >= METROPOLIS / 2 and alias in map(
                _initials, (town.name, listed, town.region or "")
            )
        elif alias in _official_names()[town.country_code] and SequenceMatcher(a=alias, b=own).ratio() > 0.5:  # Roma
            trusted = True
        elif own.startswith(alias):  # Rio
            trusted = millions and own.startswith(f"{alias} ")
        elif len(alias) < 6:  # short names are the likeliest to be words
            trusted = millions and echoed
        else:
            trusted = millions or (town.population >= CITY and echoed)
        if trusted:
            aliases.add(alias)
    return aliases


def region_aliases(name: str, country_code: str) -> set[str]:
    """The name with and without its kind ("Province"), and the local name where that is alike (Toscana)."""
    bare = _KIND_OF_REGION.sub("", key(name))
    if _DIRECTION.fullmatch(bare):
        return {key(name)}
    return {key(name), bare, *get_close_matches(bare, _official_names()[country_code], n=1, cutoff=0.7)}


def _initials(name: str) -> str:
    return "".join(filter(str.isupper, name)).lower()


@cache
def _official_names() -> dict[str, set[str]]:
    """Each country's ISO 3166-2 subdivisions. Many are named after a city, in the local language: Roma, Wien."""
    names = defaultdict(set)
    for subdivision in pycountry.subdivisions:
        names[subdivision.country_code].add(key(subdivision.name.partition("[")[0].partition(",")[0]))
    return names
