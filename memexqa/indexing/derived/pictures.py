"""A segment's copy of its pictures' vectors, packed as in the catalog. A search reads it without SQL."""

import mmap
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import numpy as np
from sqlalchemy import Connection

from memexqa.catalog.database import chunks
from memexqa.catalog.vectors import read_vectors
from memexqa.indexing.derived.sketch import Sketch
from vqe.models import Model
from vqe.vectors import PARTS, packed_sizes, whole_cosines

FILES = ("items.bin", "wholes.bin", "backgrounds.bin", "regions.bin")
SKETCHED_FROM = 4096  # pictures; to scan fewer exactly takes a millisecond
FEW = 1024  # that pass a filter, and are quicker to score than the sketch is to scan

Buffer = bytes | mmap.mmap


class SegmentPictures:
    """A row for each picture, by ascending item. A video has its poster and then its key frames."""

    def __init__(self, width: int, items: Buffer, wholes: Buffer, backgrounds: Buffer, regions: Buffer) -> None:
        whole_size, regions_size = packed_sizes(width)
        self.items = np.frombuffer(items, np.int64)
        self.wholes = np.frombuffer(wholes, np.uint8).reshape(len(self.items), whole_size)
        self.backgrounds = np.frombuffer(backgrounds, "<f2").reshape(len(self.items), PARTS)
        self.regions = np.frombuffer(regions, np.uint8).reshape(len(self.items), regions_size)
        self._mapped_regions = regions
        _advise(regions, "MADV_RANDOM")  # no reading ahead
        self.sketch: Sketch | None = None

    @classmethod
    def build(cls, connection: Connection, model: Model, item_ids: Sequence[int], folder: Path | None) -> Self:
        """Streamed into `folder`, or else held in memory. An item that another model read is left out."""
        batches = _batches(connection, model, sorted(item_ids))
        if folder is None:
            return cls(model.width, *map(b"".join, zip([b""] * len(FILES), *batches, strict=True)))
        with ExitStack() as stack:
            files = [stack.enter_context(open(folder / name, "wb")) for name in FILES]
            for batch in batches:
                for file, data in zip(files, batch, strict=True):
                    file.write(data)
        pictures = cls(model.width, *(_mapped(folder / name) for name in FILES))
        if len(pictures.items) >= SKETCHED_FROM:
            pictures.sketch = Sketch.learn(pictures.wholes, model.bank().detectors)
            pictures.sketch.save(folder)
        return pictures

    @classmethod
    def load(cls, folder: Path, width: int) -> Self:
        pictures = cls(width, *(_mapped(folder / name) for name in FILES))
        if len(pictures.items) >= SKETCHED_FROM:
            pictures.sketch = Sketch.load(folder)
        return pictures

    def rows_of(self, item_ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of those of some items that are here, and for each row its item's position among them."""
        first, end = np.searchsorted(self.items, item_ids), np.searchsorted(self.items, item_ids, "right")
        positions = np.repeat(np.arange(len(item_ids)), counts := end - first)
        return np.arange(len(positions)) + (end - np.cumsum(counts))[positions], positions

    def expect_regions(self, rows: np.ndarray) -> None:
        """Has the disk fetch them all at once, if they are not in the system's cache, and not one after another."""
        size = self.regions.shape[1]
        for start in (rows * size).tolist():
            _advise(self._mapped_regions, "MADV_WILLNEED", start - start % mmap.PAGESIZE, size + start % mmap.PAGESIZE)

    def release_regions(self) -> None:
        """The system maps far more than was read, and would soon count gigabytes of its own cache as ours."""
        _advise(self._mapped_regions, "MADV_DONTNEED")

    def cosines(self, rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
        return whole_cosines(self.wholes.take(rows, axis=0), vector)

    def roughly_nearest(
        self, vector: np.ndarray, count: int, allowed: np.ndarray, passing: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """At least the `count` nearest of the `passing` rows of the mask `allowed`, and their rough cosines."""
        if self.sketch and passing > FEW:
            rows, cosines = self.sketch.nearest(
                vector, min(count, passing), allowed if passing < len(allowed) else None
            )
            if len(rows) == min(count, passing):  # FAISS leaves out what ties with its lowest possible score
                return rows, cosines
        return (rows := np.flatnonzero(allowed)), self.cosines(rows, vector)


def _batches(connection: Connection, model: Model, item_ids: list[int]) -> Iterator[list[bytes]]:
    for some in chunks(item_ids, 1024):
        stored = read_vectors(connection, some, model.id, key_frames=True)
        items = np.array(some, np.int64)[np.array(stored.positions, int)]
        yield [items.tobytes(), *map(b"".join, (stored.wholes, stored.packed_backgrounds, stored.regions))]


def _mapped(path: Path) -> Buffer:
    with open(path, "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b""


def _advise(buffer: Buffer, advice: str, *span: int) -> None:
    if isinstance(buffer, mmap.mmap) and hasattr(mmap, advice):  # Windows takes none
        buffer.madvise(getattr(mmap, advice), *span)
