"""Reads the stored vectors of items. Their layout is in vqe.vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from sqlalchemy import Connection, Select, select

from memexqa.catalog.database import rows_in
from memexqa.catalog.key_frames import read_key_frames
from memexqa.catalog.listing import CONCEPTS, has_part
from memexqa.catalog.schema import detections, embeddings, listings
from vqe.vectors import PARTS, REGIONS, WHOLE, unpack

_WHOLES, _REGIONS = embeddings.alias("wholes"), embeddings.alias("regions")


@dataclass(frozen=True)
class StoredVectors:
    positions: list[int]  # where each lies in the list that was asked for; an item that another model read is left out
    wholes: list[bytes]
    regions: list[bytes]
    packed_backgrounds: list[bytes]

    def parts(self, width: int) -> np.ndarray:
        """[items, parts, width]"""
        return unpack(self.wholes, self.regions) if self.wholes else np.empty((0, PARTS, width), np.float32)

    def backgrounds(self) -> np.ndarray:
        return np.frombuffer(b"".join(self.packed_backgrounds), "<f2").reshape(len(self.wholes), -1).astype(np.float32)


def read_vectors(
    connection: Connection, item_ids: Sequence[int], model: str, key_frames: bool = False
) -> StoredVectors:
    """With `key_frames`, a video has a row for each of them after its poster's, so its position repeats."""
    listed = rows_in(connection, _query(model), listings.c.item_id, item_ids)
    found = {row[0]: [row[2:]] for row in listed}
    videos = [row[0] for row in listed if key_frames and row[1] == "video"]
    for item_id, frames in read_key_frames(connection, videos, model).items():
        found[item_id] += [(frame.whole, frame.regions, frame.background) for frame in frames]
    rows = [(at, *picture) for at, item_id in enumerate(item_ids) for picture in found.get(item_id, ())]
    return StoredVectors(*map(list, zip(*rows, strict=True))) if rows else StoredVectors([], [], [], [])


@cache
def _query(model: str) -> Select:
    query = select(*listings.c["item_id", "kind"], _WHOLES.c.vectors, _REGIONS.c.vectors, detections.c.background)
    return query.select_from(
        listings.join(_WHOLES, has_part(_WHOLES, WHOLE, model))
        .join(_REGIONS, has_part(_REGIONS, REGIONS, model))
        .join(detections, CONCEPTS)
    )
