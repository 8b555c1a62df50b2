"""Items as the learners of a search see them: their concepts' scores, and the whole picture's vector."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Self

import numpy as np
from sqlalchemy import select

from memexqa.catalog.database import rows_in
from memexqa.catalog.listing import CONCEPTS
from memexqa.catalog.schema import detections, listings
from memexqa.search.executor import View


@dataclass(frozen=True)
class Features:
    tags: list[Mapping[str, float]]
    wholes: np.ndarray  # [items, width]

    @classmethod
    def read(cls, view: View, ids: np.ndarray) -> Self:
        """Zeros for an item that another model read."""
        wanted, wholes = ids.tolist(), view.snapshot.gallery.wholes(ids, view.model.width)
        query = select(listings.c.item_id, detections.c.scores).select_from(listings.join(detections, CONCEPTS))
        tags = {row.item_id: row.scores for row in rows_in(view.connection, query, listings.c.item_id, wanted)}
        return cls([tags.get(item_id) or {} for item_id in wanted], wholes)

    def scores(self, concepts: Sequence[str]) -> np.ndarray:
        """[items, concepts]"""
        columns = {name: column for column, name in enumerate(concepts)}
        matrix = np.zeros((len(self.tags), len(concepts) + 1), np.float32)  # the last column takes all the others
        rows = np.repeat(np.arange(len(self.tags)), list(map(len, self.tags)))
        found = np.fromiter(map(columns.get, chain.from_iterable(self.tags), repeat(-1)), int)
        matrix[rows, found] = np.fromiter(chain.from_iterable(tags.values() for tags in self.tags), float)
        return matrix[:, :-1]


def concepts_in(tags: Iterable[Mapping[str, float]]) -> list[str]:
    return sorted(set().union(*tags))


def draw(among: np.ndarray, count: int) -> np.ndarray:
    """Ids from a mask, the same each time, so that a search's pages agree."""
    ids = np.flatnonzero(among)
    return np.random.default_rng(0).choice(ids, min(count, len(ids)), replace=False)
