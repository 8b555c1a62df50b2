"""Finds the few groups that a face may belong to, among a million, in 64 bytes a group.

A sketch says on which side of 512 random planes a vector lies, and two sketches differ in a share of their bits that
follows the angle between the vectors (Charikar, 2002). They only shortlist, so a stale one does no harm.
"""

import numpy as np
from sqlalchemy import Connection, Row, select

from ingest.faces import WIDTH
from memexqa.catalog.schema.faces import face_groups

WORDS = 8  # of 64 bits
SHORTLIST = 48


def total_of(group: Row) -> np.ndarray:
    return np.frombuffer(group.total, "<f4")


class Sketches:
    def __init__(self, model: str) -> None:
        self._model = model
        frames = np.random.default_rng(0).normal(size=(WORDS * 64 // WIDTH, WIDTH, WIDTH))
        self._planes = np.hstack(list(np.linalg.qr(frames)[0])).astype(np.float32)  # right angles waste fewer bits
        self._bits = np.zeros((WORDS, 0), np.uint64)  # a column for each group's id
        self._read_to = 0

    def catch_up(self, connection: Connection) -> None:
        """Reads the groups that were made since the last call, by whichever process."""
        new = select(*face_groups.c["id", "total"]).where(face_groups.c.id > self._read_to)
        found = connection.execute(new.where(face_groups.c.model == self._model).order_by(face_groups.c.id))
        for groups in found.partitions(10_000):
            self.put([group.id for group in groups], np.stack([total_of(group) for group in groups]))
            self._read_to = groups[-1].id

    def put(self, ids: list[int], vectors: np.ndarray) -> None:
        if max(ids) >= self._bits.shape[1]:
            self._bits = np.pad(self._bits, ((0, 0), (0, max(ids) * 5 // 4 + 1 - self._bits.shape[1])))
        self._bits[:, ids] = self._sketch(vectors).T

    def shortlist(self, vector: np.ndarray) -> list[int]:
        """Some of the ids may be of no group."""
        differing = np.zeros(self._bits.shape[1], np.uint16)
        for words, word in zip(self._bits, self._sketch(vector[None])[0], strict=True):
            differing += np.bitwise_count(words ^ word)
        if len(differing) <= SHORTLIST:
            return list(range(len(differing)))
        return np.argpartition(differing, SHORTLIST)[:SHORTLIST].tolist()

    def _sketch(self, vectors: np.ndarray) -> np.ndarray:
        return np.packbits(vectors @ self._planes > 0, axis=1).view(np.uint64)
