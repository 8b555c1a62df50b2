"""The indexes as of one point in the change log: the segments, less their dead rows, and an exact tail."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
from sqlalchemy import Connection

from memexqa.catalog.changes import latest_change
from memexqa.catalog.store import Store
from memexqa.errors import Unavailable
from memexqa.indexing.derived.gallery import Gallery
from memexqa.indexing.derived.postings.merging import Run, index_of
from memexqa.indexing.derived.postings.part import Part
from memexqa.indexing.derived.segment import Segment
from memexqa.indexing.derived.shelf import LONGEST_TAIL, Shelf, absorb, watermark
from memexqa.indexing.derived.table import Rows, Table
from memexqa.indexing.derived.terms import MODALITIES
from vqe.models import Model


class Snapshot(Table):
    """Arrays here are indexed by item id."""

    def __init__(
        self, segments: Sequence[Segment], merged: Mapping[Run, Part] | None = None, before: "Snapshot | None" = None
    ) -> None:
        super().__init__(segments, before)
        parts = dict(zip(reversed(segments), self.parts, strict=True))
        self.inverted = index_of([(segment.postings, part.live) for segment, part in parts.items()], merged or {})
        known = before._of_parts if before else {}
        self._of_parts: dict[Rows, tuple[np.ndarray, np.ndarray]] = {
            part: known.get(part) or self._pictures_and_lengths(segment, part.live) for segment, part in parts.items()
        }
        self.gallery = Gallery([(segment.pictures, self._of_parts[part][0]) for segment, part in parts.items()])
        old = before.lengths if before else np.empty((0, len(MODALITIES)), np.float32)
        self.lengths: np.ndarray = self._patched(old, {segment: segment.lengths for segment in parts}, np.float32(0))
        self.total_lengths = sum((lengths for _, lengths in self._of_parts.values()), np.zeros(len(MODALITIES)))

    def _pictures_and_lengths(self, segment: Segment, live: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of its pictures are live, and the sums of its live rows' lengths."""
        return self.mask(segment.ids[live])[segment.pictures.items], live.astype(float) @ segment.lengths

    def postings(self, modality: str, term: str) -> tuple[np.ndarray, np.ndarray]:
        """The items that hold a term, and its frequency in each."""
        return self.inverted.postings(modality, term)


class Indexes:
    """Gives a transaction the snapshot that matches it, so that a photo is searchable as soon as it is listed."""

    def __init__(self, store: Store, model: Model) -> None:
        self._shelf, self._model = Shelf(store, model), model
        self._lock = threading.Lock()
        self._chain: list[Segment] = []
        self._tail: list[Segment] = []  # in memory
        self._snapshot = Snapshot([])

    def snapshot(self, connection: Connection) -> Snapshot:
        with self._lock:
            # A transaction's first read fixes what it sees, so under the lock none sees less than the one before.
            latest, before = latest_change(connection), self._snapshot
            if before.sequence != latest:
                chain = self._shelf.chain(latest, self._chain)
                # Later on, a missing merge is one that a writer is about to finish, and searches go on without it.
                unmerged = not self._chain and self._shelf.lacks_merges(chain)
                if not chain or unmerged or latest - watermark(chain) > LONGEST_TAIL:
                    with suppress(Unavailable):  # on a full disk the tail is only longer
                        self._shelf.catch_up()
                    chain = self._shelf.chain(latest, chain)
                follows = before.sequence < latest
                tail = self._tail[:] if follows and watermark(chain) == watermark(self._chain) else []
                if (after := watermark(tail or chain)) < latest:
                    tail.append(Segment.build(connection, self._model, absorb(tail, after, latest - after), latest))
                self._snapshot = Snapshot([*chain, *tail], self._shelf.merged(chain), before if follows else None)
                self._chain, self._tail = chain, tail
            return self._snapshot
