"""Reads the stored vectors of items. Their layout is in vqe.vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, select

from memexqa.catalog.database import rows_in
from memexqa.catalog.listing import CONCEPTS, has_part
from memexqa.catalog.schema import detections, embeddings, listings
from vqe.vectors import PARTS, REGIONS, WHOLE, unpack

Recent = dict[int, tuple[bytes, ...]]
MOST_RECENT = 16_384  # 120 MB

_WHOLES, _REGIONS = embeddings.alias("wholes"), embeddings.alias("regions")


@dataclass(frozen=True)
class StoredVectors:
    positions: list[int]  # where each lies in the list that was asked for; an item that another model read is left out
    wholes: list[bytes]
    regions: list[bytes]
    _backgrounds: list[bytes]

    def parts(self, width: int) -> np.ndarray:
        """[items, parts, width]"""
        return unpack(self.wholes, self.regions) if self.wholes else np.empty((0, PARTS, width), np.float32)

    def backgrounds(self) -> np.ndarray:
        return np.frombuffer(b"".join(self._backgrounds), "<f2").reshape(len(self.wholes), -1).astype(np.float32)


def read_vectors(
    connection: Connection, item_ids: Sequence[int], model: str, recent: Recent | None = None
) -> StoredVectors:
    """`recent` remembers what was read, for callers who see the same state of the catalog."""
    recent = {} if recent is None else recent
    found = {item_id: row for item_id in item_ids if (row := recent.get(item_id))}
    if missing := [item_id for item_id in item_ids if item_id not in found]:
        query = select(listings.c.item_id, _WHOLES.c.vectors, _REGIONS.c.vectors, detections.c.background).select_from(
            listings.join(_WHOLES, has_part(_WHOLES, WHOLE, model))
            .join(_REGIONS, has_part(_REGIONS, REGIONS, model))
            .join(detections, CONCEPTS)
        )
        read = {row[0]: tuple(row[1:]) for row in rows_in(connection, query, listings.c.item_id, missing)}
        found |= read
        if len(recent) > MOST_RECENT:
            recent.clear()
        recent |= read
    positions = [at for at, item_id in enumerate(item_ids) if item_id in found]
    return StoredVectors(positions, *([found[item_ids[at]][n] for at in positions] for n in range(3)))
