"""Where items were taken, as far as that can be told of those without a position."""

import re
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
from sqlalchemy import Connection, Text, func, select, type_coerce

from ingest.record import Position
from memexqa.catalog.listing import VISIBLE
from memexqa.catalog.schema import listings
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.search.occasions import EVENT_GAP_SECONDS

LOOKS_LIKE_A_SCREEN = 0.8
_SCREENSHOT = re.compile(r"screen[ _-]?shot", re.IGNORECASE)


@dataclass(frozen=True)
class Town:
    name: str  # with its country
    country: str
    position: Position  # the middle of its photos


def read_towns(connection: Connection, snapshot: Snapshot) -> dict[int, Town]:
    names = listings.c["city", "region", "country"]
    query = select(*names, func.min(listings.c.item_id), func.avg(listings.c.latitude), func.avg(listings.c.longitude))
    rows = connection.execute(query.where(VISIBLE, listings.c.country.is_not(None)).group_by(*names))
    return {
        int(snapshot.towns[item_id]): Town(", ".join(dict.fromkeys([city or region or land, land])), land, (lat, lon))
        for city, region, land, item_id, lat, lon in map(tuple, rows)
    }


def named_screenshots(connection: Connection) -> list[int]:
    """The items whose file or folder is named as a screenshot's is."""
    perhaps = type_coerce(listings.c.files, Text).ilike("%screen%shot%")
    rows = connection.execute(select(listings.c.item_id, listings.c.files).where(VISIBLE, perhaps))
    return [item_id for item_id, files in rows if any(map(_SCREENSHOT.match, PurePath(files[0]).parts[-2:]))]


def find_screenshots(snapshot: Snapshot, named: list[int], placed: np.ndarray) -> np.ndarray:
    """The mask of those `named` so, and of those that look like one and have no position."""
    ids, scores = snapshot.postings("visual", "screenshot")
    found = np.isin(np.arange(len(placed)), named)
    found[ids[(scores >= LOOKS_LIKE_A_SCREEN) & ~placed[ids]]] = True
    return found


def find_lenders(snapshot: Snapshot, placed: np.ndarray, screenshots: np.ndarray) -> np.ndarray:
    """For an item without a position, the placed one nearest in time, if they are of one event. Otherwise itself."""
    lenders, taken = np.arange(len(placed)), snapshot.taken
    dated = snapshot.visible & ~snapshot.guessed & ~screenshots
    having, lacking = np.flatnonzero(dated & placed), np.flatnonzero(dated & ~placed)
    if len(having) and len(lacking):
        having = having[np.argsort(taken[having])]
        after = np.searchsorted(taken[having], taken[lacking])
        earlier, later = having[np.maximum(after - 1, 0)], having[np.minimum(after, len(having) - 1)]
        nearest = np.where(abs(taken[earlier] - taken[lacking]) <= abs(taken[later] - taken[lacking]), earlier, later)
        near = abs(taken[nearest] - taken[lacking]) <= EVENT_GAP_SECONDS
        lenders[lacking[near]] = nearest[near]
    return lenders
