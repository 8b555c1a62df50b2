"""The indexes as of one point in the change log: the segments, less their dead rows, and an exact tail."""

import threading
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from sqlalchemy import Connection

from memexqa.catalog.changes import latest_change
from memexqa.catalog.store import Store
from memexqa.errors import Unavailable
from memexqa.indexing.derived.gallery import Gallery
from memexqa.indexing.derived.segment import DAY_SECONDS, Segment
from memexqa.indexing.derived.shelf import LONGEST_TAIL, Shelf, watermark
from memexqa.indexing.derived.terms import MODALITIES, term_key
from vqe.models import Model


class Snapshot:
    """Arrays here are indexed by item id."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.sequence = watermark(segments)
        size = 1 + max((int(segment.touched.max(initial=0)) for segment in segments), default=0)
        self.visible = np.zeros(size, bool)
        self.taken, self.towns = np.zeros((2, size), np.int64)
        self.guessed = np.zeros(size, bool)
        self.lengths = np.zeros((size, len(MODALITIES)), np.float32)
        self._live: list[tuple[Segment, np.ndarray]] = []
        superseded = np.zeros(size, bool)
        pictures = []
        for segment in reversed(segments):
            pictures.append((segment.pictures, ~superseded[segment.pictures.items]))
            live = ~superseded[segment.ids]
            superseded[segment.touched] = True
            ids = segment.ids[live]
            self.visible[ids] = True
            for name in ("taken", "guessed", "towns", "lengths"):
                getattr(self, name)[ids] = getattr(segment, name)[live]
            self._live.append((segment, live))
        self.days = self.taken // DAY_SECONDS  # ordinals
        self.gallery = Gallery(pictures)
        self.count = int(self.visible.sum())
        self.total_lengths = self.lengths.sum(axis=0, dtype=np.float64)

    def postings(self, modality: str, term: str) -> tuple[np.ndarray, np.ndarray]:
        """The items that hold a term, and its frequency in each."""
        key, ids, frequencies = term_key(modality, term), [np.empty(0, np.int64)], [np.empty(0, np.float32)]
        for segment, live in self._live:
            rows, found = segment.postings(key)
            ids.append(segment.ids[rows[live[rows]]])
            frequencies.append(found[live[rows]])
        return np.concatenate(ids), np.concatenate(frequencies)


class Indexes:
    """Gives a transaction the snapshot that matches it, so that a photo is searchable as soon as it is listed."""

    def __init__(self, store: Store, model: Model) -> None:
        self._shelf, self._model = Shelf(store, model), model
        self._lock = threading.Lock()
        self._chain: list[Segment] = []
        self._snapshot = Snapshot([])

    def snapshot(self, connection: Connection) -> Snapshot:
        latest = latest_change(connection)
        with self._lock:
            if self._snapshot.sequence != latest:
                chain = self._shelf.chain(latest, self._chain)
                if not chain or latest - watermark(chain) > LONGEST_TAIL:
                    with suppress(Unavailable):  # on a full disk the tail is only longer
                        self._shelf.catch_up()
                    chain = self._shelf.chain(latest, chain)
                self._chain = chain
                if watermark(chain) < latest:
                    chain = [*chain, Segment.build(connection, self._model, watermark(chain), latest)]
                self._snapshot = Snapshot(chain)
            return self._snapshot
