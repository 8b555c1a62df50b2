"""How many threads the models and the matrix products take."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

CORES = "MEMEXQA_CORES"  # set for a cluster's worker, which may share its machine with others

_lock, _limit, _holders = threading.Lock(), ExitStack(), set[object]()
_libraries = cache(ThreadpoolController)


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, int(os.environ.get(CORES, cores)))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The matrices are small, and BLAS threads that spin after each product take the cores from the models.

    The last of overlapping holders leaves the caller's program as it was.
    """
    with _lock:
        if not _holders:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _holders.add(holder := object())
    try:
        yield
    finally:
        with _lock:
            _holders.remove(holder)
            if not _holders:
                _limit.close()
