"""Selections that wait to be downloaded. A browser saves only what it gets by a link, and no link holds 10,000 ids."""

import secrets
import threading
import time

from memexqa.errors import NotFound

LIFETIME_SECONDS = 600
MOST = 32


class Selections:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[float, list[str]]] = {}
        self._lock = threading.Lock()

    def keep(self, item_ids: list[str]) -> str:
        with self._lock:
            self._kept[key := secrets.token_hex(12)] = time.monotonic() + LIFETIME_SECONDS, item_ids
            if len(self._kept) > MOST:
                del self._kept[next(iter(self._kept))]
        return key

    def find(self, key: str) -> list[str]:
        deadline, item_ids = self._kept.get(key, (None, []))
        if deadline is None or time.monotonic() > deadline:
            raise NotFound("That download has expired. Select the items again.")
        return item_ids
