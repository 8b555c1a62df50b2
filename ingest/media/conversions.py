"""Runs `ingest.media.playable` in child processes, so that no video can bring down a server."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator

from ingest.record import Unreadable

AT_ONCE = 3
BLOCK_BYTES = 1 << 16


class Conversions:
    """A further one ends the oldest, which most often is a video that its viewer has left or skipped through."""

    def __init__(self) -> None:
        self._children: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()

    def stream(self, path: str, start_seconds: float, form: str) -> Iterator[bytes]:
        """The child gets only as far ahead as the pipe lets it, and ends when the reading does."""
        # -P keeps the working folder, which may hold anything, off the import path.
        command = [sys.executable, "-P", "-m", "ingest.media.playable", path, str(start_seconds), form]
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as child:
            assert child.stdout is not None
            with self._lock:
                self._children.append(child)
                for oldest in self._children[:-AT_ONCE]:
                    oldest.kill()
            try:
                if not (block := os.read(child.stdout.fileno(), BLOCK_BYTES)):
                    raise Unreadable("None of its frames from that moment can be decoded.")
                while block:
                    yield block
                    block = os.read(child.stdout.fileno(), BLOCK_BYTES)
            finally:
                child.kill()
                with self._lock:
                    self._children.remove(child)

    def close(self) -> None:
        with self._lock:
            for child in self._children:
                child.kill()
