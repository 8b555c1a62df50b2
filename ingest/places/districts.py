"""Tells a city's districts from its neighbours, which the data lists alike."""

import math
from collections import Counter
from functools import lru_cache

from scipy.spatial import KDTree

from ingest.places.globe import point_km
from ingest.places.spelling import key
from ingest.places.towns import Town

CITY_FROM = 5_000  # inhabitants; a smaller town has no districts
REACH_KM = 7.5  # of a city of a million
REACH_GROWTH = 0.35  # the power of the population; below a half, since larger cities are denser
FURTHEST = 2.0  # times its reach, where names show that a place belongs to the city
LARGEST_SHARE = 0.6  # of a city's population that one district can hold, unless it bears the city's name

Division = tuple[str, str | None, str | None]  # country code, region, county


def join_districts(towns: list[Town]) -> None:
    """Sets `part_of` on each district. `towns` are largest first, so that no district gains districts."""
    points = [point_km(town.position) for town in towns]
    tree = KDTree(points)
    people: Counter[Division] = Counter()
    for town in towns:
        for division in _divisions(town):
            people[division] += town.population
    for city, centre in zip(towns, points, strict=True):
        if city.population < CITY_FROM:
            break
        if city.part_of:
            continue
        reach_km = REACH_KM * (city.population / 1e6) ** REACH_GROWTH
        for index in tree.query_ball_point(centre, reach_km * FURTHEST):
            town = towns[index]
            if not town.part_of and _is_district(town, city, math.dist(centre, points[index]) < reach_km, people):
                town.part_of = city


def _is_district(town: Town, city: Town, near: bool, people: Counter[Division]) -> bool:
    if town.country_code != city.country_code or _differ(town.region, city.region):
        return False
    namesake = _named_after(town.name, city)
    if town.population >= city.population * (1 if namesake else LARGEST_SHARE):
        return False
    parted = _differ(town.county, city.county)
    return ((near or namesake) and not parted) or any(_fills(city, each, people) for each in _divisions(town))


def _divisions(town: Town) -> set[Division]:
    return {(town.country_code, town.region, None), (town.country_code, town.region, town.county)}


def _fills(city: Town, division: Division, people: Counter[Division]) -> bool:
    """Whether the city is named like the division and could hold all its other places.

    London fills Greater London; Los Angeles does not fill Los Angeles County.
    """
    _, region, county = division
    others = people[division] - city.population * (division in _divisions(city))
    return others <= city.population and _named_after(county or region or city.name, city)


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other)


def _named_after(name: str, city: Town) -> bool:
    return _words(city.name) in _words(name)


@lru_cache(maxsize=1024)
def _words(name: str) -> str:
    return f" {key(name)} "
