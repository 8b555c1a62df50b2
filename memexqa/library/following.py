"""The part of `Library` for choosing folders and watching them being indexed."""

import time
from functools import cached_property
from pathlib import Path

from sqlalchemy import Connection

from memexqa.catalog import errands, listing, work
from memexqa.catalog.changes import latest_change
from memexqa.catalog.settings import read_setting
from memexqa.indexing.folders import StrPath, count_skipped, read_folders
from memexqa.indexing.indexer import is_running
from memexqa.indexing.locks import WORKING, is_locked
from memexqa.indexing.pace import Pace
from memexqa.library.core import Core
from memexqa.replies.browsing import Directories, Progress


class Following:
    _core: Core
    _watched: bool

    @property
    def uploads(self) -> Path:
        return self._core.store.uploads

    def progress(self) -> Progress:
        """The time left comes from earlier calls, so it is known once they span a few seconds."""
        with self._core.database.reading() as connection:
            version, deepening = latest_change(connection), errands.count_doable(connection)
            items, pending = listing.count_items(connection), work.count_unread(connection)
            problem, skipped = read_setting(connection, "problem"), count_skipped(connection)
            first_pass = self._is_indexing(connection)
        indexing = first_pass or (deepening > 0 and (self._watched or is_locked(self._core.store, WORKING)))
        reading, second = (
            pace.seconds_left(time.monotonic(), waiting if indexing else 0)
            for pace, waiting in zip(self._paces, (pending, 0 if pending else deepening), strict=True)
        )
        return Progress(
            items=items,
            pending=pending,
            deepening=deepening,
            indexing=indexing,
            problem=problem,
            skipped=skipped,
            seconds_left=reading if pending else second,
            version=version,
        )

    def directories(self, path: StrPath | None = None) -> Directories:
        """What lies in a directory of this computer; by default, the user's home."""
        from memexqa.indexing.choosing import list_directory

        with self._core.database.reading() as connection:
            added = [folder.path for folder in read_folders(connection)]
        return list_directory(path or Path.home(), added)

    def _is_indexing(self, connection: Connection) -> bool:
        return work.has_work(connection) and (self._watched or is_running(self._core.store))

    @cached_property
    def _paces(self) -> tuple[Pace, Pace]:
        return Pace(), Pace()
