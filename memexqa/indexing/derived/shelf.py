"""The segments on disk. Each lies in a folder named for its range of the log, so there is no list to keep in step."""

import hashlib
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, func, select

from memexqa.catalog.changes import latest_change
from memexqa.catalog.database import storage_errors
from memexqa.catalog.schema import changes
from memexqa.catalog.store import Store
from memexqa.indexing.derived.segment import Damaged, Segment
from vqe.models import Model

FORMAT = 4  # raise it when segments or their terms change; they are then built again
LONGEST_TAIL = 256  # changes that a reader indexes in memory; beyond that it writes them down for everyone
LARGEST = 65_536  # items in a segment, so that adding a photo never rebuilds much


class Shelf:
    def __init__(self, store: Store, model: Model) -> None:
        self._store, self._model = store, model
        self._kind = hashlib.sha256(f"{FORMAT}/{model.id}".encode()).hexdigest()[:8]
        self._covered = 0

    def chain(self, latest: int, opened: Sequence[Segment] = ()) -> list[Segment]:
        """Sound segments that cover the log from its start without a gap, as far towards `latest` as they reach."""
        loaded = {(segment.after, segment.through): segment for segment in opened}
        names = (re.fullmatch(rf"{self._kind}-(\d+)-(\d+)", path.name) for path in self._store.index.glob("*"))
        ranges = {(int(name[1]), int(name[2])) for name in names if name} | loaded.keys()
        chain: list[Segment] = []
        for after, through in sorted(ranges, key=lambda span: (span[0], -span[1])):
            if after == watermark(chain) and through <= latest:
                with suppress(Damaged):
                    chain.append(loaded.get((after, through)) or self._load(after, through))
        return chain

    def catch_up(self, slack: int = 0) -> None:
        """Covers the whole log, unless it did at most `slack` changes ago. Removes what is damaged or replaced."""
        from filelock import FileLock

        store = self._store
        with storage_errors(store.index), FileLock(store.path / "index.lock"), store.database.reading() as connection:
            latest = latest_change(connection)
            if slack and latest - self._covered <= slack:
                return
            chain = self.chain(latest)
            while (after := watermark(chain)) < latest:
                count, through = _next_range(connection, after)
                # Joining segments of like size keeps their number logarithmic.
                while chain and len(chain[-1].touched) <= min(2 * count, LARGEST - count):
                    count += len(chain[-1].touched)
                    after = chain.pop().after
                chain.append(self._write(connection, after, through))
            kept = {self._path(segment.after, segment.through) for segment in chain}
            for path in set(store.index.glob("*")) - kept:
                shutil.rmtree(path, ignore_errors=True)
            self._covered = latest

    def _write(self, connection: Connection, after: int, through: int) -> Segment:
        folder, unfinished = self._path(after, through), self._store.index / "unfinished"
        for stale in (folder, unfinished):
            shutil.rmtree(stale, ignore_errors=True)
        unfinished.mkdir(parents=True)
        Segment.build(connection, self._model, after, through, unfinished).save(unfinished)
        unfinished.rename(folder)
        return self._load(after, through)

    def _load(self, after: int, through: int) -> Segment:
        return Segment.load(self._path(after, through), self._model, after, through)

    def _path(self, after: int, through: int) -> Path:
        return self._store.index / f"{self._kind}-{after}-{through}"


def watermark(chain: Sequence[Segment]) -> int:
    return chain[-1].through if chain else 0


def _next_range(connection: Connection, after: int) -> tuple[int, int]:
    """How many changes the next segment takes, and the last of them."""
    taken = select(changes.c.sequence).where(changes.c.sequence > after).order_by(changes.c.sequence).limit(LARGEST)
    sequence = taken.subquery().c.sequence
    count, through = connection.execute(select(func.count(), func.max(sequence))).one()
    return count, through
