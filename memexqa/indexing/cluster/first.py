"""The first pass on a cluster. Hashing reads every byte, so it runs there too."""

import queue
from collections.abc import Sequence

from sqlalchemy import Row

from ingest.children import drained
from ingest.first_pass import Outcome
from ingest.media.limits import check_named_size
from ingest.record import Unreadable
from memexqa.catalog.database import Database
from memexqa.catalog.store import Store
from memexqa.indexing.cluster.crew import Crew
from memexqa.indexing.cluster.orders import Hash, Read
from memexqa.indexing.file_rows import path_of, version_in
from memexqa.indexing.hashing import Hashed, Hasher
from memexqa.indexing.reading import Reader
from vqe.models import Model


class ClusterHasher(Hasher):
    def __init__(self, database: Database, version: str, crew: Crew) -> None:
        super().__init__(database, version)
        self._crew, self._answers = crew, queue.SimpleQueue[tuple[Hash, object]]()
        self._asked: set[Hash] = set()
        self._answered: dict[Hash, object] = {}
        self._unanswered = 0

    def hash_some(self, limit: int) -> int:
        """The catalog is asked only when there is news, or room for many more."""
        arrived = list(drained(self._answers))
        self._answered |= arrived
        self._unanswered -= len(arrived)
        return super().hash_some(limit) if arrived or self._unanswered <= limit // 2 else 0

    def _hash_all(self, rows: Sequence[Row]) -> dict[Row, Hashed]:
        """Those whose answers have come. One counts only for the version of the file that the catalog still has."""
        outcomes: dict[Row, Hashed] = {}
        new = {}
        for row in rows:
            order = Hash(path_of(row), version_in(row))
            if order in self._answered:
                self._asked.remove(order)
                digest = self._answered.pop(order)
                outcomes[row] = digest if isinstance(digest, str) else self._hash(row)
            elif order not in self._asked:
                try:
                    check_named_size(row.name, row.size)
                    new[order] = order
                except Unreadable as error:
                    outcomes[row] = error
        self._asked.update(new)
        self._unanswered += len(new)
        self._crew.submit(new, self._answers)
        return outcomes


class ClusterReader(Reader):
    def __init__(self, store: Store, model: Model, version: str, crew: Crew) -> None:
        super().__init__(store, model, version)
        self._crew, self._answers = crew, queue.SimpleQueue[tuple[str, Outcome]]()

    @property
    def capacity(self) -> int:
        return self._crew.capacity

    def collect(self, patient: bool) -> int:
        if not (stored := super().collect(patient)):
            self._crew.check()
        return stored

    def _submit(self, holders: dict[str, Row]) -> None:
        newest_first = sorted(holders.items(), key=lambda holder: -holder[1].priority)
        self._crew.submit({key: Read(path_of(row), version_in(row), key) for key, row in newest_first}, self._answers)

    def _ready(self, wait_seconds: float) -> dict[str, Outcome]:
        return dict(drained(self._answers, wait_seconds))
