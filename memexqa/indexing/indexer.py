"""Empties the work queues. One process at a time does so, holding a file lock; the others wait for it."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING

from filelock import FileLock
from sqlalchemy import update

from ingest import first_pass
from memexqa.catalog import work
from memexqa.catalog.database import storage_errors
from memexqa.catalog.schema import FileState, files
from memexqa.catalog.settings import read_setting, write_setting
from memexqa.catalog.store import Store
from memexqa.errors import MemexQAError, Unavailable
from memexqa.indexing.assembly import assemble_some
from memexqa.indexing.attaching import attach_sidecars
from memexqa.indexing.forgetting import prune
from memexqa.indexing.hashing import Hasher
from memexqa.indexing.locks import CLUSTERED, INDEXING, is_locked, lock_if_free
from memexqa.indexing.pace import Sparingly
from memexqa.indexing.reading import Reader
from memexqa.indexing.refining import refine_if_due, refined
from memexqa.indexing.scanning import run_scans
from memexqa.indexing.tags import queue_outdated, tag_some
from vqe.models import Model, ModelUnavailable

if TYPE_CHECKING:
    from memexqa.indexing.cluster.crew import Crew

Progress = Callable[[int], None]  # told how many files are left to read

HASHED_AT_ONCE = 64
POLL_SECONDS = 0.1
LEAST_REST_SECONDS = 0.5  # each batch of new items costs every reader a new snapshot

# Locks are not fair, so the indexer passes through QUEUEING on its way to each step, and cannot while somebody waits
# there.
STEPPING, QUEUEING = "step.lock", "queue.lock"


class _Relieved(Exception):
    """A process that has a cluster wants the queues."""


def index(
    store: Store, model: Model, progress: Progress = lambda _: None, quick: bool = False, crew: "Crew | None" = None
) -> float:
    """Returns when no work is left, whichever process did it, with the seconds that this one spent scanning.

    Unless `quick`, it then learns from the library's captions, if enough of them are new.
    """
    counting = Sparingly()
    while True:
        if crew or not is_locked(store, CLUSTERED):
            with lock_if_free(store, INDEXING) as held, suppress(_Relieved):
                if held:
                    return _drain_and_report(store, model, progress, quick, crew)
        with store.database.reading() as connection:
            if not work.has_work(connection):
                return 0
        counting.run(lambda: _report(store, progress))
        time.sleep(5 * POLL_SECONDS)


def is_running(store: Store) -> bool:
    return is_locked(store, INDEXING)


@contextmanager
def pause(store: Store) -> Iterator[None]:
    """Holds the indexer between two of its steps."""
    with storage_errors(store.path), FileLock(store.path / QUEUEING), FileLock(store.path / STEPPING):
        yield


@contextmanager
def _step(store: Store) -> Iterator[None]:
    with storage_errors(store.path):
        with FileLock(store.path / QUEUEING):
            pass
        with FileLock(store.path / STEPPING):
            yield


def _report(store: Store, progress: Progress) -> None:
    with store.database.reading() as connection:
        left = work.count_unread(connection)
    progress(left)


def _drain_and_report(store: Store, model: Model, progress: Progress, quick: bool, crew: "Crew | None") -> float:
    try:
        _note_problem(store, None)
        scanning_seconds = _drain(store, model, progress, crew)
        if not quick and refine_if_due(store.database, model):
            _drain(store, model, progress, crew)
        return scanning_seconds
    except (MemexQAError, ModelUnavailable, ChildProcessError) as error:
        with suppress(Unavailable):  # a full disk cannot take the note either
            _note_problem(store, str(error))
        raise Unavailable(str(error)) from error


def _note_problem(store: Store, problem: str | None) -> None:
    with store.database.writing() as connection:
        if read_setting(connection, "problem") != problem:
            write_setting(connection, "problem", problem)


def _drain(store: Store, model: Model, progress: Progress, crew: "Crew | None") -> float:
    from memexqa.indexing.derived.shelf import LONGEST_TAIL, Shelf  # most commands do without the indexes

    database, version = store.database, f"{first_pass.VERSION}/{model.id}"
    _reread_if_outdated(store, version)
    model = refined(database, model)
    queue_outdated(database, model)
    hasher, reader = _hands(store, model, version, crew)
    shelf, counting, scanning_seconds, next_assembly, busy = Shelf(store, model), Sparingly(), 0.0, 0.0, True
    with closing(reader):
        while busy:
            if not crew and is_locked(store, CLUSTERED):
                raise _Relieved
            with _step(store):
                started = time.monotonic()
                run_scans(database)
                scanning_seconds += time.monotonic() - started
                counting.run(lambda: _report(store, progress))
                attach_sidecars(database)
                hashed = hasher.hash_some(reader.room if crew else min(reader.room, HASHED_AT_ONCE))
                reader.dispatch()
                done = hashed + reader.collect(patient=hashed < HASHED_AT_ONCE) + tag_some(database, model)
                with database.writing() as connection:
                    if not done or time.monotonic() >= next_assembly:
                        started = time.thread_time()
                        done += assemble_some(connection, reader.capacity if crew else None)
                        next_assembly = time.monotonic() + _rest_after(time.thread_time() - started)
                    busy = work.has_work(connection)
            shelf.catch_up(slack=(crew.slack if crew else LONGEST_TAIL // 2) if busy else 0)
            if busy and not done:
                time.sleep(POLL_SECONDS)
    progress(0)
    prune(store)
    return scanning_seconds


def _hands(store: Store, model: Model, version: str, crew: "Crew | None") -> tuple[Hasher, Reader]:
    if crew is None:
        return Hasher(store.database, version), Reader(store, model, version)
    from memexqa.indexing.cluster.first import ClusterHasher, ClusterReader

    crew.brief(model)
    return ClusterHasher(store.database, version, crew), ClusterReader(store, model, version, crew)


def _rest_after(assembly_seconds: float) -> float:
    """Thousands of files called image.jpg are all paired again for each that arrives, so more are let gather."""
    return max(10 * (assembly_seconds - 0.25), LEAST_REST_SECONDS)


def _reread_if_outdated(store: Store, version: str) -> None:
    """Another model or first pass reads every file again. Items stay listed meanwhile."""
    with store.database.writing() as connection:
        if read_setting(connection, "first_pass") != version:
            connection.execute(update(files).values(state=FileState.UNREAD, next_hash=None, problem=None))
            write_setting(connection, "first_pass", version)
