"""One immutable piece of the indexes: the items whose latest change lies in a range of the log."""

from array import array
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from sqlalchemy import Connection, select

from memexqa.catalog.listing import CONCEPTS, VISIBLE
from memexqa.catalog.passages import read_passages
from memexqa.catalog.schema import changes, detections, listings
from memexqa.indexing.derived.checks import checked, save_array, seal
from memexqa.indexing.derived.columns import Columns
from memexqa.indexing.derived.pictures import SegmentPictures
from memexqa.indexing.derived.postings.collecting import Collector
from memexqa.indexing.derived.postings.part import Part
from memexqa.indexing.derived.terms import TEXT_COLUMNS, terms_of
from vqe.models import Model

ARRAYS = ("touched", "ids", "lengths")


@dataclass(frozen=True, eq=False)
class Segment:
    after: int  # the range is after < sequence <= through
    through: int
    pictures: SegmentPictures
    touched: np.ndarray  # every item changed in the range, removed ones too: its rows in older segments are dead
    ids: np.ndarray  # each row's item
    columns: Columns
    lengths: np.ndarray  # [rows, modalities]: the sum of the row's frequencies
    postings: Part

    @classmethod
    def build(cls, connection: Connection, model: Model, after: int, through: int, folder: Path | None = None) -> Self:
        """Given the `folder` that it will be saved in, the pictures go there at once, and never fill memory."""
        in_range = (changes.c.sequence > after) & (changes.c.sequence <= through)
        columns = listings.c["item_id", "hash", "people"]
        joined = changes.join(listings, listings.c.item_id == changes.c.item_id).outerjoin(detections, CONCEPTS)
        query = select(*columns, *listings.c[*TEXT_COLUMNS], detections.c.scores)
        query = query.select_from(joined).where(in_range, VISIBLE)
        ids, collector = array("q"), Collector()
        for chunk in connection.execute(query).partitions(1024):
            passages = read_passages(connection, [row.item_id for row in chunk])
            for row in chunk:
                collector.add(terms_of(row, row.scores or {}, passages.get(row.item_id, ())))
                ids.append(row.item_id)
        postings, lengths = collector.finish(np.array(ids))
        return cls(
            after,
            through,
            SegmentPictures.build(connection, model, ids, folder),
            touched=np.array(connection.scalars(select(changes.c.item_id).where(in_range)).all(), np.int64),
            ids=np.array(ids),
            columns=Columns.read(connection, ids),
            lengths=lengths,
            postings=postings,
        )

    def save(self, folder: Path) -> None:
        for name in ARRAYS:
            save_array(folder / f"{name}.npy", getattr(self, name))
        self.postings.save(folder)
        self.columns.save(folder)
        seal(folder)

    @classmethod
    def load(cls, folder: Path, model: Model, after: int, through: int) -> Self:
        """Memory-mapped."""
        with checked(folder):
            arrays = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in ARRAYS}
            return cls(
                after,
                through,
                SegmentPictures.load(folder, model.width),
                postings=Part.load(folder),
                columns=Columns.load(folder),
                **arrays,
            )
