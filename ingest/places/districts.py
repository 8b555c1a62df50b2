"""Tells a city's districts from its neighbours, which the data lists alike."""

import math

from scipy.spatial import KDTree

from ingest.places.globe import point_km
from ingest.places.spelling import key
from ingest.places.towns import Town

CITY_FROM = 20_000  # inhabitants; a smaller town has no districts
REACH_KM = 6.0  # of a city of a million. Area grows with population, so reach grows with its square root
NAMESAKE = 1.7  # how much further a city reaches within a county or region that is named after it
LARGEST_SHARE = 0.6  # of a city's population that one district can hold


def join_districts(towns: list[Town]) -> None:
    """Sets `part_of` on each district. `towns` are largest first, so that no district gains districts."""
    points = [point_km(town.position) for town in towns]
    tree = KDTree(points)
    for city, centre in zip(towns, points, strict=True):
        if city.population < CITY_FROM:
            break
        if city.part_of:
            continue
        reach_km = REACH_KM * math.sqrt(city.population / 1e6)
        for index in tree.query_ball_point(centre, reach_km * NAMESAKE + 2):
            town = towns[index]
            if not town.part_of and _is_district(town, city, math.dist(centre, points[index]) / reach_km):
                town.part_of = city


def _is_district(town: Town, city: Town, reaches_away: float) -> bool:
    if town.country_code != city.country_code or town.population > LARGEST_SHARE * city.population:
        return False
    if town.region and city.region and town.region != city.region:
        return False
    if _named_after(town.name, city):
        return True
    if town.county and city.county and town.county != city.county:
        return False
    return reaches_away < (NAMESAKE if _named_after(town.county or town.region, city) else 1)


def _named_after(name: str | None, city: Town) -> bool:
    return name is not None and f" {key(city.name)} " in f" {key(name)} "
