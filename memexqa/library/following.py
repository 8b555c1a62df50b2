"""The part of `Library` for choosing folders and watching them being indexed."""

import time
from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path

from memexqa.catalog import errands
from memexqa.catalog.changes import latest_change
from memexqa.indexing.folders import StrPath, read_folders
from memexqa.indexing.indexer import is_locked
from memexqa.indexing.pace import Pace
from memexqa.indexing.second.supervisor import WORKING
from memexqa.library.core import Core
from memexqa.replies import Status
from memexqa.replies.browsing import Directories, Progress


class Following(ABC):
    _core: Core
    _watched: bool

    @abstractmethod
    def status(self) -> Status: ...

    def progress(self) -> Progress:
        """The time left comes from earlier calls, so it is known once they span a few seconds."""
        status = self.status()
        with self._core.database.reading() as connection:
            version, deepening = latest_change(connection), errands.count_doable(connection)
        indexing = status.indexing or (deepening > 0 and (self._watched or is_locked(self._core.store, WORKING)))
        reading, second = (
            pace.seconds_left(time.monotonic(), waiting if indexing else 0)
            for pace, waiting in zip(self._paces, (status.pending, 0 if status.pending else deepening), strict=True)
        )
        return Progress(
            items=status.items,
            pending=status.pending,
            deepening=deepening,
            indexing=indexing,
            problem=status.problem,
            skipped=len(status.skipped),
            seconds_left=reading if status.pending else second,
            version=version,
        )

    def directories(self, path: StrPath | None = None) -> Directories:
        """What lies in a directory of this computer; by default, the user's home."""
        from memexqa.indexing.choosing import list_directory

        with self._core.database.reading() as connection:
            added = [folder.path for folder in read_folders(connection)]
        return list_directory(path or Path.home(), added)

    @cached_property
    def _paces(self) -> tuple[Pace, Pace]:
        return Pace(), Pace()
