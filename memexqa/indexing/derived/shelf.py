"""The segments on disk. Each lies in a folder named for its range of the log, so there is no list to keep in step."""

import hashlib
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import Connection, func, select

from memexqa.catalog.changes import latest_change
from memexqa.catalog.database import storage_errors
from memexqa.catalog.schema import changes
from memexqa.catalog.store import Store
from memexqa.indexing.derived.checks import Damaged, sealed_at
from memexqa.indexing.derived.postings.merging import Run, load_merged, runs, write_merged
from memexqa.indexing.derived.postings.part import Part
from memexqa.indexing.derived.segment import Segment
from vqe.models import Model

FORMAT = 6  # raise it when segments or their terms change; they are then built again
LONGEST_TAIL = 256  # changes that a reader indexes in memory; beyond that it writes them down for everyone
LARGEST = 65_536  # items in a segment, so that adding a photo never rebuilds much
OPEN_FILES = 10_240  # the most that macOS allows


class Shelf:
    def __init__(self, store: Store, model: Model) -> None:
        _allow_open_files()
        self._store, self._model = store, model
        self._kind = hashlib.sha256(f"{FORMAT}/{model.id}".encode()).hexdigest()[:8]
        self._covered = 0
        self._merged: dict[Run, Part] = {}
        self._sealed: WeakKeyDictionary[Segment, int | None] = WeakKeyDictionary()

    def chain(self, latest: int, opened: Sequence[Segment] = ()) -> list[Segment]:
        """Sound segments that cover the log from its start without a gap, as far towards `latest` as they reach."""
        loaded = {(segment.after, segment.through): segment for segment in opened if not self._is_replaced(segment)}
        names = (re.fullmatch(rf"{self._kind}-(\d+)-(\d+)", path.name) for path in self._store.index.glob("*"))
        ranges = {(int(name[1]), int(name[2])) for name in names if name} | loaded.keys()
        chain: list[Segment] = []
        for after, through in sorted(ranges, key=lambda span: (span[0], -span[1])):
            if after == watermark(chain) and through <= latest:
                with suppress(Damaged):
                    chain.append(loaded.get((after, through)) or self._load(after, through))
        return chain

    def merged(self, chain: Sequence[Segment]) -> dict[Run, Part]:
        """The merged postings that `chain` should have, as far as they are there and sound."""
        found = {}
        for run, folder in self._merges(chain).items():
            with suppress(Damaged):
                found[run] = self._merged.get(run) or load_merged(run, folder)
        self._merged = found
        return found

    def lacks_merges(self, chain: Sequence[Segment]) -> bool:
        return len(self.merged(chain)) < len(self._merges(chain))

    def catch_up(self, slack: int = 0, erase: bool = False) -> None:
        """Covers the whole log, unless it did at most `slack` changes ago. Removes what is damaged or replaced.

        With `erase`, nothing is left of the items that are gone.
        """
        from filelock import FileLock

        store = self._store
        with storage_errors(store.index), FileLock(store.path / "index.lock"), store.database.reading() as connection:
            latest = latest_change(connection)
            if slack and latest - self._covered <= slack:
                return
            chain = self.chain(latest)
            while (after := watermark(chain)) < latest:
                count, through = _next_range(connection, after)
                chain.append(self._write(connection, absorb(chain, after, count), through))
            for at in _wasteful(chain, erase):
                chain[at] = self._write(connection, chain[at].after, chain[at].through)
            merges, merged = self._merges(chain), self.merged(chain)
            kept = {self._path(segment.after, segment.through) for segment in chain} | set(merges.values())
            for path in set(store.index.glob("*")) - kept:
                shutil.rmtree(path, ignore_errors=True)
            for run in merges.keys() - merged.keys():
                self._publish(merges[run], partial(write_merged, run))
            self._covered = latest

    def _write(self, connection: Connection, after: int, through: int) -> Segment:
        def fill(folder: Path) -> None:
            Segment.build(connection, self._model, after, through, folder).save(folder)

        self._publish(self._path(after, through), fill)
        return self._load(after, through)

    def _publish(self, folder: Path, fill: Callable[[Path], None]) -> None:
        unfinished = self._store.index / "unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        try:
            fill(unfinished)
        except BaseException:
            shutil.rmtree(unfinished, ignore_errors=True)  # or it would keep the last of a full disk from the catalog
            raise
        shutil.rmtree(folder, ignore_errors=True)
        unfinished.rename(folder)

    def _merges(self, chain: Sequence[Segment]) -> dict[Run, Path]:
        """The small segments at the end are left out, as they are soon replaced."""
        settled = max((n + 1 for n, segment in enumerate(chain) if len(segment.touched) > LARGEST // 2), default=0)
        segments = {segment.postings: segment for segment in chain[:settled]}
        return {
            run: self._path(segments[run[0]].after, segments[run[-1]].through).with_suffix(".merged")
            for run in runs(segments)
            if len(run) > 1
        }

    def _load(self, after: int, through: int) -> Segment:
        sealed = sealed_at(folder := self._path(after, through))
        segment = Segment.load(folder, self._model, after, through)
        if sealed_at(folder) != sealed:  # written again meanwhile, so its files may not belong together
            raise Damaged(folder)
        self._sealed[segment] = sealed
        return segment

    def _is_replaced(self, segment: Segment) -> bool:
        """To hold on to one that was written again would keep its files' room on the disk."""
        return sealed_at(self._path(segment.after, segment.through)) not in (None, self._sealed.get(segment))

    def _path(self, after: int, through: int) -> Path:
        return self._store.index / f"{self._kind}-{after}-{through}"


def watermark(chain: Sequence[Segment]) -> int:
    return chain[-1].through if chain else 0


def absorb(chain: list[Segment], after: int, count: int) -> int:
    """Takes off `chain` the segments that the next one, of `count` changes, replaces. Returns where it then starts.

    Joining segments of like size keeps their number logarithmic.
    """
    while chain and len(chain[-1].touched) <= min(2 * count, LARGEST - count):
        count += len(chain[-1].touched)
        after = chain.pop().after
    return after


def _allow_open_files() -> None:
    """A mapped segment holds twenty files open, and a process starts with a limit of 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < (wanted := OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _wasteful(chain: Sequence[Segment], erase: bool) -> list[int]:
    """Which segments are mostly dead rows or, with `erase`, hold an item that no later one does."""
    size = 1 + max((int(segment.touched.max(initial=0)) for segment in chain), default=0)
    superseded, present = np.zeros((2, size), bool)
    found = []
    for at, segment in reversed(list(enumerate(chain))):
        dead = superseded[segment.ids]
        present[segment.ids[~dead]] = superseded[segment.touched] = True
        if 2 * dead.sum() > len(dead) or (erase and not present[segment.ids].all()):
            found.append(at)
    return found


def _next_range(connection: Connection, after: int) -> tuple[int, int]:
    """How many changes the next segment takes, and the last of them."""
    taken = select(changes.c.sequence).where(changes.c.sequence > after).order_by(changes.c.sequence).limit(LARGEST)
    sequence = taken.subquery().c.sequence
    count, through = connection.execute(select(func.count(), func.max(sequence))).one()
    return count, through
