"""The background indexer: a process that follows a library's folders for as long as its parent lives."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memexqa.catalog import work
from memexqa.catalog.columns import lies_in
from memexqa.catalog.store import Store
from memexqa.errors import MemexQAError
from memexqa.indexing.background import become_background
from memexqa.indexing.folders import read_folders, rescan_all
from memexqa.indexing.indexer import index
from memexqa.indexing.locks import CLUSTERED, is_locked
from memexqa.indexing.second.supervisor import Supervisor
from memexqa.replies import Folder
from vqe.models import default_model

POLL_SECONDS = 0.2
RETRY_SECONDS = 15
SECOND_CHANCE_SECONDS = 600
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
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=sys.__stderr__, process_group=0) as child:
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
    threading.Thread(target=_keep_watching, args=(store,), daemon=True).start()
    model, next_rescan, next_retry = default_model(), 0.0, 0.0
    second_pass = Supervisor(store, model)
    while True:
        try:
            while is_locked(store, CLUSTERED):
                time.sleep(POLL_SECONDS)
            with store.database.reading() as connection:
                busy = work.has_work(connection)
            if rescanning := time.monotonic() >= next_rescan:
                rescan_all(store)
            if busy or rescanning:
                seconds_scanning = index(store, model)
                if rescanning:
                    next_rescan = time.monotonic() + max(RESCAN_SECONDS, RESCAN_RESTS * seconds_scanning)
            if time.monotonic() >= next_retry:
                second_pass.retry()
                next_retry = time.monotonic() + SECOND_CHANCE_SECONDS
            second_pass.tend()
        except MemexQAError as error:
            log.error("%s", error)
            time.sleep(RETRY_SECONDS)
        time.sleep(POLL_SECONDS)


def _keep_watching(store: Store) -> None:
    """Where the system refuses to watch, rescans carry on alone, and this tries again."""
    while True:
        try:
            _watch(store)
        except (OSError, RuntimeError, ValueError, MemexQAError):
            time.sleep(RESCAN_SECONDS)


def _watch(store: Store) -> None:
    """Turns events into scans, until a folder or a drive comes or goes."""
    from watchfiles import Change, watch

    def matters(_change: Change, path: str) -> bool:
        own = str(store.path)
        return not lies_in(path, own) or any(lies_in(root, own) and lies_in(path, root) for root in roots)

    folders = _folders(store)
    if not (roots := [folder.path for folder in folders if folder.online]):
        return time.sleep(1)
    for events in watch(
        *roots, watch_filter=matters, rust_timeout=1000, yield_on_timeout=True, ignore_permission_denied=True
    ):
        if events:
            # A folder may arrive whole under a name that is known, and nothing inside it sends an event.
            arrived = {path for change, path in events if change == Change.added and os.path.isdir(path)}
            with store.database.writing() as connection:
                work.request_scans(connection, {os.path.dirname(path) for _, path in events}, deep=False)
                work.request_scans(connection, arrived, deep=True)
        if _folders(store) != folders:
            break
    return None


def _folders(store: Store) -> list[Folder]:
    with store.database.reading() as connection:
        return read_folders(connection)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    become_background()
    try:
        follow(Store(Path(sys.argv[1])))
    except Exception:
        log.exception("The indexer failed, and will start again.")
        os._exit(1)
