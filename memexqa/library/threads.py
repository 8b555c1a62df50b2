"""Keeps BLAS to one thread while a search or a question runs, and leaves the caller's program as it was."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock, _limit, _holders = threading.Lock(), ExitStack(), set[object]()
_libraries = cache(ThreadpoolController)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The matrices are small, and BLAS threads that spin after each product slow the text tower by half."""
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
