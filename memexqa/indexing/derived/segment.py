"""One immutable piece of the indexes: the items whose latest change lies in a range of the log."""

import json
import os
import zlib
from array import array
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Self

import numpy as np
from sqlalchemy import Connection, select

from memexqa.catalog.listing import CONCEPTS, VISIBLE
from memexqa.catalog.passages import read_passages
from memexqa.catalog.schema import changes, detections, listings
from memexqa.indexing.derived.pictures import SegmentPictures
from memexqa.indexing.derived.terms import MODALITIES, TEXT_COLUMNS, term_key, terms_of
from memexqa.indexing.timeline import GUESSED
from vqe.models import Model

CHECKS = "checks.json"
ARRAYS = ("touched", "ids", "taken", "guessed", "towns", "lengths", "terms", "starts", "rows", "frequencies")
SECOND, DAY_SECONDS = timedelta(seconds=1), 86_400


class Damaged(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Segment:
    after: int  # the range is after < sequence <= through
    through: int
    pictures: SegmentPictures
    touched: np.ndarray  # every item changed in the range, removed ones too: its rows in older segments are dead
    ids: np.ndarray  # each row's item
    taken: np.ndarray  # each row's time, in seconds from the start of day 0 as date.toordinal counts
    guessed: np.ndarray  # whether that is only its file's modification time
    towns: np.ndarray  # a key for its place
    lengths: np.ndarray  # [rows, modalities]: the sum of the row's frequencies
    terms: np.ndarray  # sorted keys; term n's postings are starts[n]:starts[n + 1] of rows and frequencies
    starts: np.ndarray
    rows: np.ndarray
    frequencies: np.ndarray

    @classmethod
    def build(cls, connection: Connection, model: Model, after: int, through: int, folder: Path | None = None) -> Self:
        """Given the `folder` that it will be saved in, the pictures go there at once, and never fill memory."""
        in_range = (changes.c.sequence > after) & (changes.c.sequence <= through)
        columns = listings.c[
            "item_id", "hash", "kind", "taken_at", "date_source", "city", "region", "country", "people"
        ]
        joined = changes.join(listings, listings.c.item_id == changes.c.item_id).outerjoin(detections, CONCEPTS)
        query = select(*columns, *listings.c[*TEXT_COLUMNS], detections.c.scores)
        query = query.select_from(joined).where(in_range, VISIBLE)
        ids, keys, rows, frequencies, lengths = array("q"), array("q"), array("I"), array("f"), array("f")
        taken, guessed, towns = array("q"), array("b"), array("q")
        for chunk in connection.execute(query).partitions(1024):
            passages = read_passages(connection, [row.item_id for row in chunk])
            for row in chunk:
                for modality, terms in terms_of(row, row.scores or {}, passages.get(row.item_id, ())).items():
                    keys.extend([term_key(modality, term) for term in terms])
                    rows.extend([len(ids)] * len(terms))
                    frequencies.extend(terms.values())
                    lengths.append(sum(terms.values()))
                ids.append(row.item_id)
                taken.append((row.taken_at - datetime.min) // SECOND + DAY_SECONDS)
                guessed.append(row.date_source == GUESSED)
                towns.append(term_key("place", f"{row.city}/{row.region}/{row.country}"))
        order = np.argsort(keys, kind="stable")
        distinct, starts = np.unique(np.array(keys)[order], return_index=True)
        return cls(
            after,
            through,
            SegmentPictures.build(connection, model, ids, folder),
            touched=np.array(connection.scalars(select(changes.c.item_id).where(in_range)).all(), np.int64),
            ids=np.array(ids),
            taken=np.array(taken),
            guessed=np.array(guessed, bool),
            towns=np.array(towns),
            lengths=np.array(lengths).reshape(-1, len(MODALITIES)),
            terms=distinct,
            starts=np.append(starts, len(keys)),
            rows=np.array(rows)[order],
            frequencies=np.array(frequencies)[order],
        )

    def postings(self, key: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows that hold a term, and its frequency in each."""
        at = int(np.searchsorted(self.terms, key))
        start, end = self.starts[at : at + 2] if at < len(self.terms) and self.terms[at] == key else (0, 0)
        return self.rows[start:end], self.frequencies[start:end]

    def save(self, folder: Path) -> None:
        for name in ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name))
        checks = {path.name: [*_stamp(path), _checksum(path, sync=True)] for path in folder.iterdir()}
        (folder / CHECKS).write_text(json.dumps(checks))

    @classmethod
    def load(cls, folder: Path, model: Model, after: int, through: int) -> Self:
        """Memory-mapped. Only a file whose size or time is not as it was written is read through, to check it."""
        try:
            checks = json.loads((folder / CHECKS).read_bytes())
            for name in {*checks, *(path.name for path in folder.iterdir())} - {CHECKS}:
                *stamp, checksum = checks[name]
                if stamp != _stamp(folder / name) and checksum != _checksum(folder / name):
                    raise Damaged(name)
            arrays = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in ARRAYS}
            return cls(after, through, SegmentPictures.load(folder, model.width), **arrays)
        except (OSError, ValueError, LookupError, TypeError, RuntimeError) as error:
            raise Damaged(folder) from error


def _stamp(path: Path) -> list[int]:
    stat = path.stat()
    return [stat.st_size, stat.st_mtime_ns]


def _checksum(path: Path, sync: bool = False) -> int:
    checksum = 0
    with open(path, "r+b" if sync else "rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
        if sync:
            os.fsync(file.fileno())
    return checksum
