"""The file locks by which a library's processes take turns. The system frees a lock when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from memexqa.catalog.database import storage_errors
from memexqa.catalog.store import Store

INDEXING, WORKING = "indexer.lock", "second.lock"  # held through the first pass, and through the second
CLUSTERED = "cluster.lock"  # held by an `add` that has a cluster. Other processes then leave both passes to it


def is_locked(store: Store, name: str) -> bool:
    with lock_if_free(store, name) as held:
        return not held


@contextmanager
def lock_if_free(store: Store, name: str, wait_seconds: float = 0) -> Iterator[bool]:
    lock = FileLock(store.path / name)
    with storage_errors(store.path), suppress(Timeout):
        lock.acquire(timeout=wait_seconds)
    try:
        yield lock.is_locked
    finally:
        lock.release()
