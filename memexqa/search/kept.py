"""What searches derive from the whole catalog, kept between them."""

import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")
V = TypeVar("V")

CHEAP_SECONDS = 0.05  # of processor time; what costs less is always up to date
REST = 50  # so that keeping one value fresh takes at most a fiftieth of a core


class unshared_property(cached_property[T]):
    """A cached property of an object that one thread has to itself.

    Python 3.11's holds one lock for all of a class's objects, so that every question would wait for every other.
    """

    def __init__(self, func: Callable[[Any], T]) -> None:
        super().__init__(func)
        self.lock = nullcontext()


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    kept: tuple[Any, Any] | None = None  # a version and its value
    rests_until: float = 0


class Kept:
    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}

    def exact(self, name: str, version: object, read: Callable[[], T]) -> T:
        """Read once for each version, however many threads want it."""
        entry = self._entries.setdefault(name, _Entry())
        with entry.lock:
            return _refreshed(entry, version, read)

    def following(self, name: str, version: V, read: Callable[[tuple[V, T] | None], T]) -> T:
        """As `exact`, but `read` is given the version and the value that were kept last, to start from."""
        return self.exact(name, version, lambda: read(self._entries[name].kept))

    def recent(self, name: str, version: object, read: Callable[[], T]) -> T:
        """In a large library that changes all the time, as while indexing, this may be some seconds behind."""
        entry = self._entries.setdefault(name, _Entry())
        if (
            entry.kept is not None
            and entry.rests_until
            and (entry.lock.locked() or time.monotonic() < entry.rests_until)
        ):
            return entry.kept[1]
        return self.exact(name, version, read)


def _refreshed(entry: _Entry, version: object, read: Callable[[], T]) -> T:
    if entry.kept is None or entry.kept[0] != version:
        started = time.thread_time()
        entry.kept = version, read()
        cost = time.thread_time() - started
        entry.rests_until = time.monotonic() + REST * cost if cost > CHEAP_SECONDS else 0
    return entry.kept[1]
