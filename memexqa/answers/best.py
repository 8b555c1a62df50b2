"""Picks the best photos: favourites and sharp ones first, and no two alike."""

import io
from contextlib import suppress

import numpy as np
from PIL import Image
from sqlalchemy import select

from memexqa.answers.evidence import Evidence
from memexqa.catalog.database import rows_in
from memexqa.catalog.schema import listings
from memexqa.errors import Unavailable
from memexqa.search.executor import View

CANDIDATES = 4  # for each photo that is wanted, and for ten at least
SIDE = 200
# What each is worth against a sure match's probability of 1. They were set by judgement, not fitted.
FAVOURITE, SHARPEST, SAME_PICTURE = 1.0, 0.6, 3.0


def best_items(found: Evidence, amount: int) -> np.ndarray:
    """By maximal marginal relevance (Carbonell and Goldstein, 1998), among favourites and others spread over time."""
    view, ids, room = found.view, found.real, CANDIDATES * max(amount, 10)
    favourite = view.snapshot.favourites
    ids = np.union1d(spread(ids[favourite[ids]], room // 2), spread(ids, room))
    sharpness = np.log1p(_sharpness(view, ids))
    worth = found.matches.probability[ids] + FAVOURITE * favourite[ids]
    worth += SHARPEST * (sharpness - sharpness.min()) / max(np.ptp(sharpness), 1)
    vectors = view.snapshot.gallery.wholes(ids, view.model.width)
    chosen, likeness = [], np.zeros(len(ids), np.float32)
    for _ in range(min(amount, len(ids))):
        chosen.append(best := int(np.argmax(worth - SAME_PICTURE * likeness**4)))
        worth[best], likeness = -np.inf, np.maximum(likeness, vectors @ vectors[best])
    return ids[chosen]


def spread(ids: np.ndarray, most: int) -> np.ndarray:
    return ids[np.linspace(0, len(ids) - 1, min(most, len(ids))).astype(int)]


def _sharpness(view: View, ids: np.ndarray) -> np.ndarray:
    """The variance of each thumbnail's Laplacian."""
    sharpness = dict.fromkeys(ids.tolist(), 0.0)
    for row in rows_in(view.connection, select(*listings.c["item_id", "hash", "files"]), listings.c.item_id, sharpness):
        with suppress(Unavailable), Image.open(io.BytesIO(view.originals.thumbnail(row))) as picture:
            picture.draft("L", (SIDE, SIDE))
            grey = np.asarray(picture.convert("L"), np.float32)
            edges = 4 * grey[1:-1, 1:-1] - grey[:-2, 1:-1] - grey[2:, 1:-1] - grey[1:-1, :-2] - grey[1:-1, 2:]
            sharpness[row.item_id] = float(edges.var()) if edges.size else 0.0
    return np.array(list(sharpness.values()))
