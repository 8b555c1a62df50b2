"""The process that does the second pass's errands. It ends when none is left, or with its parent."""

import faulthandler
import logging
import os
import pickle
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from memexqa.catalog import errands, work
from memexqa.catalog.store import Store
from memexqa.errors import Unavailable
from memexqa.indexing.background import become_background
from memexqa.indexing.locks import CLUSTERED, WORKING, is_locked
from memexqa.indexing.query_tuning import tune_if_due
from memexqa.indexing.second.ledger import Assignment, Ledger
from memexqa.indexing.second.step import STUCK_SECONDS
from memexqa.indexing.second.supervisor import NO_STORAGE
from memexqa.indexing.second.yielding import wait_for_quiet
from vqe.models import Model


class Worker:
    def __init__(self, store: Store, model: Model) -> None:
        self._store, self._database = store, store.database
        self._ledger = Ledger(store.database, model)

    def run(self, steps: Sequence[str], tunes: bool = False) -> None:
        while self._may_go_on():
            if tunes:
                tune_if_due(self._database)
            with self._database.writing() as connection:
                if (errand := errands.next_errand(connection, steps)) is None:
                    return
                errands.mark(connection, errand, state=errands.State.RUNNING)
                assignments = self._ledger.assign(connection, [errand])
            for assignment in assignments:
                self._do(assignment, steps[: steps.index(errand.step)])

    def _do(self, assignment: Assignment, earlier_steps: Sequence[str]) -> None:
        """A video makes way for the errands of `earlier_steps`, and goes on later."""
        for report in self._ledger.steps[assignment.errand.step].reports(assignment.job):
            with self._database.writing() as connection:
                self._ledger.record(connection, [(assignment, report)])
                work.reassemble(connection, [assignment.errand.hash])  # so that the indexer follows the log
            if not (assignment.open and self._may_go_on(earlier_steps)):
                return

    def _may_go_on(self, earlier_steps: Sequence[str] = ()) -> bool:
        """Not while new files await their first pass, or one of those steps, or a cluster takes over."""
        faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
        wait_for_quiet(self._store)
        with self._database.reading() as connection:
            first_things = work.has_unread(connection) or errands.next_errand(connection, earlier_steps)
        return not (first_things or is_locked(self._store, CLUSTERED))


def main() -> None:
    logging.basicConfig(format="%(message)s")
    sys.path[:] = pickle.load(sys.stdin.buffer)  # where the model's own module is found
    library, model, *orders = pickle.load(sys.stdin.buffer)
    become_background()
    status = 0
    try:
        with suppress(Timeout), FileLock(Path(library) / WORKING, timeout=1):
            Worker(Store(Path(library)), model).run(*orders)
    except Unavailable:
        status = NO_STORAGE
    except Exception:
        logging.exception("The second pass failed on a file.")
        status = 1
    os._exit(status)  # without waiting for the thread that reads standard input


if __name__ == "__main__":
    main()
