"""Watching a queue: how often to count it, and how long it will take, judged by how it has been shrinking."""

import threading
import time
from collections import deque
from collections.abc import Callable
from itertools import pairwise

WINDOW_SECONDS = 120
SHORTEST_SECONDS = 3  # of watching, before a pace means anything
RESTS, CHEAP_SECONDS = 30, 0.1


class Sparingly:
    """Counting a queue of millions takes seconds, so a slow count is followed by RESTS times as long without one."""

    def __init__(self) -> None:
        self._next = 0.0

    def run(self, count: Callable[[], None], anyway: bool = False) -> None:
        if (started := time.monotonic()) >= self._next or anyway:
            count()
            self._next = started + RESTS * (time.monotonic() - started - CHEAP_SECONDS)


class Pace:
    def __init__(self) -> None:
        self._seen: deque[tuple[float, int]] = deque()
        self._lock = threading.Lock()

    def seconds_left(self, now: float, waiting: int) -> int | None:
        """Notes the queue's length. Times when it grew are left out: a scan hid what was done in them."""
        with self._lock:
            if not waiting:
                self._seen.clear()
                return None
            # Until it first moves, the time goes on loading models.
            if len(self._seen) == 1 and waiting >= self._seen[0][1]:
                self._seen.clear()
            self._seen.append((now, waiting))
            while len(self._seen) > 2 and self._seen[1][0] < now - WINDOW_SECONDS:
                self._seen.popleft()
            steps = [(t1 - t0, n0 - n1) for (t0, n0), (t1, n1) in pairwise(self._seen) if n1 <= n0]
        seconds, done = sum(step[0] for step in steps), sum(step[1] for step in steps)
        return round(waiting * seconds / done) if done and seconds >= SHORTEST_SECONDS else None
