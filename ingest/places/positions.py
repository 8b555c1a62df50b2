"""From a position to its place."""

from functools import cache
from typing import TYPE_CHECKING

from ingest.places.globe import EARTH_RADIUS_KM, KM_PER_DEGREE, point_km, zone_at
from ingest.places.tables import POINTS, folder, rows
from ingest.record import Place, Position

if TYPE_CHECKING:
    import numpy as np

TOWN_KM = 20  # further than this from every town and district, a position has no city
REGION_KM = 250  # and further than this, no region


def place_at(position: Position) -> Place | None:
    """The city, region and country at a position. Wilderness has no city, and the open sea no place."""
    # Time zones end at national borders, which the nearest town knows nothing of.
    countries = rows(
        "SELECT id, name, codes FROM zones JOIN places ON id = place WHERE zone = ? ORDER BY rank",
        str(zone_at(position)),
    )
    if not countries:
        return None
    for within_km in (TOWN_KM, REGION_KM):
        if town := _likeliest_town(position, within_km, [country[0] for country in countries]):
            [(city, region, country, code)] = rows("SELECT name, region, country, codes FROM places WHERE id = ?", town)
            return Place(city if within_km == TOWN_KM else None, region, country, code)
    _, country, code = countries[0]
    return Place(None, None, country, code)


def _likeliest_town(position: Position, within_km: float, countries: list[int]) -> int | None:
    """The id of the nearest town of those countries, where a larger one counts as nearer."""
    points = _points()
    degrees = within_km / KM_PER_DEGREE
    south, north = points[0].searchsorted((position[0] - degrees, position[0] + degrees))
    band = points[1:, south:north]
    squared_km = 2 * (EARTH_RADIUS_KM**2 - point_km(position) @ band[:3])
    near = (squared_km < within_km**2).nonzero()[0]
    pull, country, town = band[3:, near]
    for index in (squared_km[near] / pull**2).argsort():
        if country[index] in countries:
            return int(town[index])
    return None


@cache
def _points() -> "np.ndarray":
    """Shape (7, towns), sorted by the first row: latitude, x, y, z, pull, country id, town id."""
    import numpy as np

    return np.asarray(np.load(folder() / POINTS, mmap_mode="r"))
