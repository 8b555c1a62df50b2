"""A synthetic owner's twenty years, with a real library's skew: bursts, one home, favourite trips and people.

The names and places are model-written.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime, timedelta
from functools import cache
from itertools import product
from typing import Any, TypeVar

from ingest.places import place_at
from ingest.record import Album, Position

Option = TypeVar("Option")

LAST_DAY, YEARS = datetime(2025, 12, 1), 20
HOME = (53.48, -2.24)  # Manchester
TRIPS = {
    "Edinburgh": (55.95, -3.19),
    "Valencia": (39.47, -0.38),
    "Copenhagen": (55.68, 12.57),
    "Ljubljana": (46.05, 14.51),
    "Toronto": (43.65, -79.38),
    "Naples": (40.85, 14.27),
    "Tallinn": (59.44, 24.75),
    "Hanoi": (21.03, 105.85),
    "Marrakesh": (31.63, -8.0),
    "Wellington": (-41.29, 174.78),
}
GIVEN_NAMES = ("Imogen", "Tariq", "Noor", "Callum", "Beatriz", "Kenji", "Freya", "Dmitri", "Amara", "Lorcan")
PEOPLE = [f"{given} {family}" for family, given in product(("Okafor", "Lindqvist", "Brennan", "Sato"), GIVEN_NAMES)]
TRIP_SHARE, LOCATED_SHARE, PEOPLED_SHARE = 0.06, 0.85, 0.4  # of occasions; of occasions; of photos


def shots(chance: random.Random) -> Iterator[dict[str, Any]]:
    """Without end, the columns of a listing that say when, where and who."""
    while True:
        # Later years hold more photos.
        start = LAST_DAY - timedelta(int(365 * YEARS * chance.random() ** 2))
        if chance.random() < TRIP_SHARE:
            city = _favoured(chance, list(TRIPS))
            centre, days, albums = TRIPS[city], chance.randint(2, 12), [Album(f"Holiday {start:%B %Y}")]
        else:
            centre, days, albums = HOME, 1, []
        where = _where(centre, chance) if chance.random() < LOCATED_SHARE else {}
        company = sorted({_favoured(chance, PEOPLE) for _ in range(3)})
        for _ in range(math.ceil(days * chance.lognormvariate(1.5, 1))):
            taken_at = start + timedelta(chance.randrange(days), chance.randrange(8 * 3600, 22 * 3600))
            yield where | {
                "taken_at": taken_at,
                "day": taken_at.date(),
                "date_source": "exif",
                "people": company[: chance.randint(1, 3)] if chance.random() < PEOPLED_SHARE else [],
                "albums": albums,
                "folders": ["Pictures", str(start.year), *(album.title for album in albums)],
            }


def _favoured(chance: random.Random, options: list[Option]) -> Option:
    """By Zipf's law."""
    return chance.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[0]


def _where(centre: Position, chance: random.Random) -> dict[str, Any]:
    return _located((round(chance.gauss(centre[0], 0.02), 2), round(chance.gauss(centre[1], 0.02), 2)))


@cache
def _located(position: Position) -> dict[str, Any]:
    place = place_at(position)
    return {"latitude": position[0], "longitude": position[1], **(asdict(place) if place else {})}
