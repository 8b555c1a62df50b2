"""The second pass on a cluster."""

import queue
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from ingest.children import drained
from memexqa.catalog import errands
from memexqa.catalog.store import Store
from memexqa.indexing import indexer
from memexqa.indexing.cluster.crew import Crew
from memexqa.indexing.cluster.orders import Crashed, Errand, Withdrawn
from memexqa.indexing.derived.shelf import Shelf
from memexqa.indexing.file_rows import version_in
from memexqa.indexing.locks import WORKING, lock_if_free
from memexqa.indexing.second.faces import Faces
from memexqa.indexing.second.ledger import Assignment, Ledger
from memexqa.indexing.second.step import Report
from memexqa.indexing.second.supervisor import Supervisor
from memexqa.replies import Pass
from vqe.models import Model, ModelUnavailable

SAVED_AT_ONCE = 200
GATHER_SECONDS = 0.1

Answer = Report | OSError | Crashed | Withdrawn


class Dispatcher(Supervisor):
    """Has the crew do the errands, in place of a process of its own."""

    def __init__(self, store: Store, model: Model, quick: bool, crew: Crew) -> None:
        super().__init__(store, model, quick)
        self._crew, self._answers = crew, queue.SimpleQueue[tuple[Assignment, Answer]]()
        self._held = ExitStack()
        self._shelf = Shelf(store, model)
        self._ledger: Ledger | None = None
        self._open: set[tuple[str, str]] = set()  # hash and step
        self._ready: deque[tuple[Assignment, Answer]] = deque()
        self._faces: dict[Assignment, Answer | None] = {}  # in the order of the queue

    def finish(self, progress: Callable[[list[Pass]], None]) -> None:
        super().finish(progress)
        self._shelf.catch_up()

    def close(self) -> None:
        self._held.close()

    @property
    def _tunes(self) -> bool:
        return False

    def _index(self) -> None:
        indexer.index(self._store, self._model, quick=True, crew=self._crew)

    def _see_to(self, due: bool) -> bool:
        if due and self._ledger is None:
            self._take_over()
        if self._ledger is None:
            return False
        if due and len(self._open) <= self._crew.capacity // 2:
            self._dispatch(self._ledger)
        if self._open:
            self._collect(self._ledger)
        return bool(self._open)

    def _take_over(self) -> None:
        """Once this computer's own process has stopped, which it does after the few seconds of work in hand."""
        self._held.close()
        if self._held.enter_context(lock_if_free(self._store, WORKING)):
            with self._store.database.writing() as connection:
                errands.set_aside_running(connection)
            self._ledger = Ledger(self._store.database, self._model)

    def _dispatch(self, ledger: Ledger) -> None:
        with self._store.database.writing() as connection:
            queued = errands.next_errands(connection, self.steps, self._crew.capacity)
            new = [errand for errand in queued if (errand.hash, errand.step) not in self._open]
            assignments = ledger.assign(connection, new[: self._crew.capacity - len(self._open)])
        orders = {}
        for each in assignments:
            orders[each] = Errand(each.job.path, version_in(each.file), each.errand.hash, each.errand.step, each.job)
            self._open.add((each.errand.hash, each.errand.step))
            if each.errand.step == Faces.name:
                self._faces[each] = None
        self._crew.brief(ledger.model)
        self._crew.submit(orders, self._answers)

    def _collect(self, ledger: Ledger) -> None:
        if not self._ready:
            time.sleep(GATHER_SECONDS)
        for assignment, answer in drained(self._answers):
            if assignment in self._faces:
                self._faces[assignment] = answer
            else:
                self._ready.append((assignment, answer))
        # Groups depend on the order in which faces arrive, so they are stored in that of a local run.
        for assignment, held_back in list(self._faces.items()):
            if held_back is None:
                break
            self._ready.append((assignment, held_back))
            del self._faces[assignment]
        if not self._ready:
            return self._crew.check()
        return self._store_some(ledger)

    def _store_some(self, ledger: Ledger) -> None:
        some = [self._ready.popleft() for _ in range(min(len(self._ready), SAVED_AT_ONCE))]
        reports = [(assignment, _report(answer)) for assignment, answer in some if isinstance(answer, Report | OSError)]
        with self._store.database.writing() as connection:
            ledger.record(connection, reports)
        for assignment, answer in some:
            if isinstance(answer, Crashed) and assignment.errand.step not in self._stuck():
                with self._store.database.writing() as connection:
                    errands.mark(connection, assignment.errand, state=errands.State.RUNNING)
                self._blame(answer.status)
            if not isinstance(answer, Report) or answer.last:
                self._open.remove((assignment.errand.hash, assignment.errand.step))
        if stuck := self._stuck():
            self._crew.withdraw(stuck)
        self._shelf.catch_up(self._crew.slack)

    def _stuck(self) -> dict[str, str]:
        with self._store.database.reading() as connection:
            return errands.problems(connection)


def _report(answer: Report | OSError) -> Report:
    if isinstance(answer, OSError):
        return Report(fault=answer)
    if isinstance(answer.fault, ModelUnavailable):
        return replace(answer, fault=ModelUnavailable(f"On a worker of the cluster: {answer.fault}"))
    return answer
