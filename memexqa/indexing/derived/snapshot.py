"""The indexes as of one point in the change log: the segments, less their dead rows, and an exact tail."""

import threading
from collections.abc import Sequence
from contextlib import suppress

import faiss
import numpy as np
from sqlalchemy import Connection

from memexqa.catalog.changes import changed_since, latest_change
from memexqa.catalog.store import Store
from memexqa.catalog.vectors import Recent
from memexqa.errors import Unavailable
from memexqa.indexing.derived.segment import DAY_SECONDS, Segment
from memexqa.indexing.derived.shelf import LONGEST_TAIL, Shelf, watermark
from memexqa.indexing.derived.terms import MODALITIES, term_key
from vqe.models import Model

MOST_FRAMES = 8192  # fetched beyond the items wanted, so that one long video does not crowd the others out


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
        for segment in reversed(segments):
            live = ~superseded[segment.ids]
            superseded[segment.touched] = True
            ids = segment.ids[live]
            self.visible[ids] = True
            for name in ("taken", "guessed", "towns", "lengths"):
                getattr(self, name)[ids] = getattr(segment, name)[live]
            self._live.append((segment, live))
        self.days = self.taken // DAY_SECONDS  # ordinals
        self.recent_vectors: Recent = {}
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

    def nearest(self, vector: np.ndarray, count: int, within: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The `count` items of the mask `within` whose picture, or best frame, is nearest `vector`, and the cosines."""
        ids, products = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
        for segment, live in self._live:
            allowed = (live & within[segment.ids])[segment.owners]
            frames = min(len(segment.owners) - len(segment.ids), MOST_FRAMES)
            if wanted := min(count + frames, int(allowed.sum())):
                selector = faiss.IDSelectorBitmap(bits := np.packbits(allowed, bitorder="little"))
                found, rows = segment.vectors.search(vector[None], wanted, params=faiss.SearchParameters(sel=selector))
                del bits  # FAISS only borrows them, so they had to live until here
                owners = segment.owners[rows[0]]
                best = np.unique(owners, return_index=True)[1] if frames else slice(None)
                ids.append(segment.ids[owners[best]])
                products.append(found[0][best])
        order = np.argsort(-np.concatenate(products), kind="stable")[:count]
        return np.concatenate(ids)[order], np.concatenate(products)[order]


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
                before, self._snapshot = self._snapshot, Snapshot(chain)
                if before.recent_vectors and before.sequence < latest:  # so that indexing does not keep searches cold
                    changed = changed_since(connection, before.sequence)
                    recent = before.recent_vectors.copy()
                    self._snapshot.recent_vectors = {item: recent[item] for item in recent.keys() - changed}
            return self._snapshot
