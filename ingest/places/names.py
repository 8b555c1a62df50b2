"""From a name to the places that bear it."""

from dataclasses import dataclass
from typing import Literal

from ingest.places.spelling import key
from ingest.places.tables import rows
from ingest.record import Position

MOST_WORDS = 12


@dataclass(frozen=True)
class Named:
    """A place, spelled as `place_at` spells it."""

    level: Literal["city", "region", "country", "continent"]
    name: str
    region: str | None  # of a city
    country: str | None  # of a city or a region
    country_codes: tuple[str, ...]
    position: Position | None  # of a city
    population: int
    district: str | None = None  # the part of the city that was named; position and population are then its own


def find(name: str) -> list[Named]:
    """The places called `name`, likeliest first. A region or country may follow: "Paris, Texas", "Kyoto Japan"."""
    if name in ("us", "Us"):  # the pronoun
        return []
    words = key(name).split()
    return _find(words) if len(words) <= MOST_WORDS else []


def _find(words: list[str]) -> list[Named]:
    if found := _called(words):
        return found
    for cut in range(1, len(words)):
        areas = rows("SELECT country_code, region FROM areas WHERE key = ?", " ".join(words[cut:]))
        if areas and (inside := [place for place in _find(words[:cut]) if _lies_in(place, areas)]):
            return inside
    return []


def _lies_in(place: Named, areas: list[tuple[str, str]]) -> bool:
    return place.country is not None and any(
        place.country_codes == (code,) and region in ("", place.region) for code, region in areas
    )


def _called(words: list[str]) -> list[Named]:
    found = rows(
        "SELECT level, name, region, country, codes, latitude, longitude, population, district"
        " FROM names JOIN places ON id = place WHERE key = ? ORDER BY weight DESC",
        " ".join(words),
    )
    return [
        Named(level, name, region, country, tuple(codes.split()), None if lat is None else (lat, lon), people, district)
        for level, name, region, country, codes, lat, lon, people, district in found
    ]
