"""How much a client may send. docs/api.md states the same figures."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import TooManyRequests

from memexqa.errors import NotFound

JSON_BYTES = 2**20
PART_BYTES = 64 * 2**20
UPLOAD_BYTES = 16 * 2**30
RESULTS = 1000
TILES = 5000
SELECTION = 10_000
WRONG_CODES_PER_MINUTE = 10


class GuessLimit:
    """Slows the guessing of one-time codes. All clients share it, since a guesser can change address."""

    def __init__(self) -> None:
        self._failures: deque[float] = deque(maxlen=WRONG_CODES_PER_MINUTE)
        self._lock = threading.Lock()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Counts a `NotFound` as a wrong guess. Attempts take turns, so that parallel ones are all counted."""
        with self._lock:
            if len(self._failures) == WRONG_CODES_PER_MINUTE:
                wait_seconds = self._failures[0] + 60 - time.monotonic()
                if wait_seconds > 0:
                    raise TooManyRequests(
                        "Too many wrong codes. Try again in a minute.", retry_after=int(wait_seconds) + 1
                    )
            try:
                yield
            except NotFound:
                self._failures.append(time.monotonic())
                raise
