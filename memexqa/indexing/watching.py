"""The background indexer: a process that follows a library's folders for as long as its parent lives."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from memexqa.catalog import work
from memexqa.catalog.columns import lies_in
from memexqa.catalog.store import Store
from memexqa.errors import MemexQAError
from memexqa.indexing.folders import read_folders, rescan_all
from memexqa.indexing.indexer import index
from vqe.models import default_model

POLL_SECONDS = 0.2
RETRY_SECONDS = 15
# Some drives send no events. Rescanning takes at most a fiftieth of the time, however large the folders are.
RESCAN_SECONDS, RESCAN_RESTS = 10, 50

log = logging.getLogger(__name__)


@contextmanager
def background_indexer(library: Path) -> Iterator[None]:
    """Starts the process, and starts it again if it dies."""
    stop = threading.Event()

    def supervise() -> None:
        while not stop.is_set():
            command = [sys.executable, "-P", "-m", __name__, str(library)]
            with subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=sys.__stderr__, start_new_session=True
            ) as child:
                while child.poll() is None and not stop.wait(POLL_SECONDS):
                    pass
                child.kill()
            stop.wait(2)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stop.set()
        supervisor.join()


def follow(store: Store) -> None:
    model, next_rescan, watched, stop_watching = default_model(), 0.0, list[str](), threading.Event()
    while True:
        try:
            with store.database.reading() as connection:
                roots = [folder.path for folder in read_folders(connection) if folder.online]
                busy = work.has_work(connection)
            if roots != watched or (stop_watching.is_set() and time.monotonic() >= next_rescan):
                stop_watching.set()
                watched, stop_watching = roots, threading.Event()
                threading.Thread(target=_watch, args=(store, roots, stop_watching), daemon=True).start()
            if rescanning := time.monotonic() >= next_rescan:
                rescan_all(store)
            if busy or rescanning:
                seconds_scanning = index(store, model)
                if rescanning:
                    next_rescan = time.monotonic() + max(RESCAN_SECONDS, RESCAN_RESTS * seconds_scanning)
        except MemexQAError as error:
            log.error("%s", error)
            time.sleep(RETRY_SECONDS)
        time.sleep(POLL_SECONDS)


def _watch(store: Store, roots: list[str], stop: threading.Event) -> None:
    """Turns events into scans. Where the system refuses to watch, rescans carry on alone and this is tried again."""
    from watchfiles import watch

    def is_outside_library(_change: object, path: str) -> bool:
        return not lies_in(path, str(store.path)) or any(
            lies_in(root, str(store.path)) for root in roots if lies_in(path, root)
        )

    with suppress(OSError, RuntimeError, ValueError, MemexQAError):
        for events in watch(*roots, watch_filter=is_outside_library, stop_event=stop, ignore_permission_denied=True):
            with store.database.writing() as connection:
                work.request_scans(connection, {os.path.dirname(path) for _, path in events}, deep=False)
    stop.set()


def _end_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)  # every write is a transaction, so any moment will do


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # questions come first
    try:
        follow(Store(Path(sys.argv[1])))
    except Exception:
        log.exception("The indexer failed, and will start again.")
        os._exit(1)
