"""Keeps a worker process running while the second pass has errands."""

import pickle
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress

from sqlalchemy import Row

from memexqa.catalog import errands, work
from memexqa.catalog.store import Store
from memexqa.errors import Unavailable
from memexqa.indexing import indexer, query_tuning
from memexqa.indexing.second import triage
from memexqa.replies import Pass
from vqe.models import Model

WORKING = "second.lock"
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
        triage.restart_outdated(self._store.database, self._model)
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
        if due and not (first_things or self._worker or indexer.is_locked(self._store, WORKING)):
            self._start()
        return untriaged or due or self._worker is not None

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


def finish(store: Store, model: Model, quick: bool, progress: Callable[[list[Pass]], None]) -> None:
    """Returns when the second pass can do no more, whichever process does it."""
    with closing(Supervisor(store, model, quick)) as supervisor:
        supervisor.retry()
        next_round = 0.0
        while (busy := supervisor.tend()) or next_round:
            if busy and time.monotonic() < next_round:
                time.sleep(POLL_SECONDS / 5)
                continue
            with store.database.reading() as connection:
                progress([step for step in errands.read_progress(connection) if step.step in supervisor.steps])
                has_work = work.has_work(connection)
            if has_work:
                indexer.index(store, model, quick=True)
            next_round = time.monotonic() + 10 * POLL_SECONDS if busy or has_work else 0
