"""The process that does the second pass's errands. It ends when none is left, or with its parent."""

import faulthandler
import logging
import os
import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from sqlalchemy import Connection, Row, delete, select

from ingest.record import Unreadable
from memexqa.catalog import errands, work
from memexqa.catalog.changes import log_changes
from memexqa.catalog.errands import State
from memexqa.catalog.key_frames import frames_of
from memexqa.catalog.schema import contents, files, listings
from memexqa.catalog.schema.second_pass import errands as queue
from memexqa.catalog.store import Store
from memexqa.errors import Unavailable
from memexqa.indexing.background import become_background
from memexqa.indexing.file_rows import PLACED, path_of, version_in
from memexqa.indexing.query_tuning import tune_if_due
from memexqa.indexing.refining import refined
from memexqa.indexing.second.step import Found, Job
from memexqa.indexing.second.supervisor import NO_STORAGE, WORKING
from memexqa.indexing.second.triage import all_steps, hints_of
from memexqa.indexing.second.yielding import wait_for_quiet
from memexqa.indexing.walk import version_of
from vqe.models import Model, ModelUnavailable

STUCK_SECONDS = 3600  # without any progress; the first errand of a step may download its model


class Worker:
    def __init__(self, store: Store, model: Model) -> None:
        self._store, self._database = store, store.database
        self._model = refined(store.database, model)
        self._steps = all_steps(self._model)

    def run(self, steps: Sequence[str], tunes: bool = False) -> None:
        while self._may_go_on():
            if tunes:
                tune_if_due(self._database)
            with self._database.writing() as connection:
                if (errand := errands.next_errand(connection, steps)) is None:
                    return
                content = self._begin(connection, errand)
            if content:
                self._attempt(errand, content, steps[: steps.index(errand.step)])

    def _begin(self, connection: Connection, errand: Row) -> Row | None:
        """A content that is no item's main file any more loses its errand, until it is one again."""
        is_main = (listings.c.item_id == contents.c.item_id) & (listings.c.hash == contents.c.hash)
        content = connection.execute(select(contents).where(contents.c.hash == errand.hash, is_main)).first()
        if content is None:
            connection.execute(delete(queue).where(queue.c.hash == errand.hash, queue.c.step == errand.step))
        else:
            errands.mark(connection, errand, state=State.RUNNING)
        return content

    def _attempt(self, errand: Row, content: Row, earlier_steps: Sequence[str]) -> None:
        try:
            file = self._holder(errand.hash)
            try:
                self._do(errand, content, file, earlier_steps)
            except Unreadable:
                _check_unchanged(file)  # to a decoder, a drive that is pulled out looks like damage
                raise
            return
        except ModelUnavailable as error:
            state, problem = State.WAITING, str(error)
        except Unreadable as error:
            state, problem = State.FAILED, str(error)
        except OSError as error:
            state, problem = State.POSTPONED, error.strerror or str(error)
        with self._database.writing() as connection:
            if state == State.WAITING:
                errands.note_problem(connection, errand.step, problem)
            elif state == State.FAILED:
                log_changes(connection, [content.item_id])  # what was found before the damage is worth triage
            errands.mark(connection, errand, state=state, problem=problem)

    def _do(self, errand: Row, content: Row, file: Row, earlier_steps: Sequence[str]) -> None:
        """A video makes way for the errands of `earlier_steps`, and goes on later."""
        step = self._steps[errand.step]
        pictures = partial(self._pictures, errand, path_of(file), content.facts.kind == "video")
        job = Job(errand.hash, path_of(file), content.facts, errand.through_seconds, pictures)
        fresh = not errand.through_seconds

        def record(found: Found | None, **progress: object) -> bool:
            nonlocal fresh
            _check_unchanged(file)
            with self._database.writing() as connection:
                if not errands.mark(connection, errand, problem=None, **progress):
                    return False
                if fresh:
                    step.drop(connection, [errand.hash])
                if found:
                    found.save(connection)
                log_changes(connection, connection.scalars(select(contents.c.item_id).filter_by(hash=errand.hash)))
                work.reassemble(connection, [errand.hash])
            fresh = False
            return True

        if content.facts.kind == "photo":
            record(next(step.work(job), None), state=State.DONE)
            return
        for found in step.work(job):
            if not (record(found, through_seconds=found.through_seconds) and self._may_go_on(earlier_steps)):
                return
        record(None, state=State.DONE)

    def _holder(self, content_hash: str) -> Row:
        with self._database.reading() as connection:
            holders = connection.execute(PLACED.where(files.c.hash == content_hash)).all()
        for file in holders:
            with suppress(OSError):
                _check_unchanged(file)
                return file
        raise OSError("The file is out of reach.")

    def _pictures(
        self, errand: Row, path: str, is_video: bool, long_side: int
    ) -> Iterator[tuple[tuple[float, float], np.ndarray]]:
        from ingest import shots
        from ingest.media import reading

        if not is_video:
            yield (0, 0), reading.pixels(path, long_side)
            return
        with self._database.reading() as connection:
            frames = frames_of(connection, errand.hash, self._model.id)
        spans = {
            frame.at: (frame.start, frame.end)
            for frame in frames
            if frame.end > errand.through_seconds and errand.step in hints_of(self._model, frame)
        }
        for at, pixels in shots.frames_at(path, spans, long_side):
            yield spans[at], pixels

    def _may_go_on(self, earlier_steps: Sequence[str] = ()) -> bool:
        """Not while new files await their first pass, or one of those steps."""
        faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
        wait_for_quiet(self._store)
        with self._database.reading() as connection:
            return not (work.has_unread(connection) or errands.next_errand(connection, earlier_steps))


def _check_unchanged(file: Row) -> None:
    """What is read must be the bytes that were hashed."""
    if version_of(path_of(file)) != version_in(file):
        raise OSError("The file changed while it was read.")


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
