"""Keeps a worker process running while the second pass has errands."""

import pickle
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress

from sqlalchemy import Connection, Row

from memexqa.catalog import errands, work
from memexqa.catalog.store import Store
from memexqa.errors import Unavailable
from memexqa.indexing import indexer, query_tuning
from memexqa.indexing.locks import CLUSTERED, WORKING, is_locked
from memexqa.indexing.pace import Sparingly
from memexqa.indexing.second import triage
from memexqa.indexing.second.steps import restart_outdated
from memexqa.replies import Pass
from vqe.models import Model

NO_STORAGE = 75  # the worker's exit status when it cannot write to the library
CRASHES = 5  # after so many, the fault is taken to be the step's and not the files'
BETWEEN_ERRANDS = ""
POLL_SECONDS = 0.1


class Supervisor:
    def __init__(self, store: Store, model: Model, quick: bool = False) -> None:
        """If `quick`, it only cuts videos into shots."""
        self._store, self._model, self._quick = store, model, quick
        self.steps = errands.STEPS[:1] if quick else errands.STEPS
        self._worker: subprocess.Popen[bytes] | None = None
        self._crashes: dict[str, list[Row | None]] = defaultdict(list)  # by step, the errand that each was blamed on

    def retry(self) -> None:
        """Gives another chance to files that were out of reach, and to models that did not load."""
        restart_outdated(self._store.database, self._model)
        self._crashes.clear()
        with self._store.database.writing() as connection:
            errands.retry(connection)

    def tend(self) -> bool:
        """Whether work is left that can be done now. Call it again and again."""
        if self._worker and (status := self._worker.poll()) is not None:
            self.close()
            if status:
                self._blame(status)
        with self._store.database.reading() as connection:
            untriaged, due = triage.is_due(connection), errands.next_errand(connection, self.steps) is not None
            due = due or (self._tunes and query_tuning.is_due(connection))
            first_things = work.has_unread(connection)
        if untriaged:
            with self._store.database.writing() as connection:
                triage.triage_some(connection, self._model)
        return self._see_to(due and not first_things) or untriaged or due

    def finish(self, progress: Callable[[list[Pass]], None]) -> None:
        """Returns when the second pass can do no more, whichever process does it."""
        with closing(self):
            self.retry()
            next_round, counting = 0.0, Sparingly()
            while (busy := self.tend()) or next_round:
                if busy and time.monotonic() < next_round:
                    time.sleep(POLL_SECONDS / 5)
                    continue
                with self._store.database.reading() as connection:
                    counting.run(lambda: progress(self._progress(connection)), anyway=not busy)
                    has_work = work.has_work(connection)
                if has_work:
                    self._index()
                next_round = time.monotonic() + 10 * POLL_SECONDS if busy or has_work else 0

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.kill()
            with suppress(BrokenPipeError):
                worker.communicate()

    @property
    def _tunes(self) -> bool:
        """Whether the worker also learns from the owner's clicks, which keeps torch out of this process."""
        return not (self._quick or self._crashes[BETWEEN_ERRANDS])

    def _progress(self, connection: Connection) -> list[Pass]:
        return [step for step in errands.read_progress(connection) if step.step in self.steps]

    def _index(self) -> None:
        """Lists what the errands changed, and reads new files."""
        indexer.index(self._store, self._model, quick=True)

    def _see_to(self, due: bool) -> bool:
        """Has errands begun, if any are `due`. Returns whether some are under way."""
        if due and not (self._worker or is_locked(self._store, WORKING) or is_locked(self._store, CLUSTERED)):
            self._start()
        return self._worker is not None

    def _start(self) -> None:
        command = [sys.executable, "-P", "-m", "memexqa.indexing.second.worker"]
        self._worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=sys.__stderr__, process_group=0)
        assert self._worker.stdin
        with suppress(BrokenPipeError):  # its exit status will tell
            for message in (sys.path, (str(self._store.path), self._model, self.steps, self._tunes)):
                pickle.dump(message, self._worker.stdin)
            self._worker.stdin.flush()

    def _blame(self, status: int) -> None:
        if status == NO_STORAGE:
            raise Unavailable("The second pass cannot write to the library. Is its disk full, or is it kept locked?")
        with self._store.database.writing() as connection:
            errand = errands.blame_running(connection, self.steps)
            for step in [errand.step] if errand else [BETWEEN_ERRANDS, *self.steps]:
                self._crashes[step].append(errand)
                if len(self._crashes[step]) >= CRASHES and step in self.steps:
                    errands.note_problem(connection, step, f"Its process keeps ending with status {status}.")
                    for blamed in filter(None, self._crashes[step]):
                        errands.pardon(connection, blamed)
