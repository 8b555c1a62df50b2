"""Decode in a child process, so that a file which crashes or hangs a decoder costs only that file."""

import os
import queue
from contextlib import suppress
from typing import Any, Self

from ingest.children import ENDED, GRACE_SECONDS, Child
from ingest.media import Decoded
from ingest.record import Unreadable

_START_SECONDS = 120


class DecoderDied(Unreadable):
    """The decoding process crashed on a file, or took too long over it."""


class Decoder:
    """`ingest.media.read` and `preview`, run in a child process. For one thread at a time.

    The child starts on first use and serves until it dies or is closed; the next call then starts another.
    """

    def __init__(self, timeout_seconds: float = 120) -> None:
        self.timeout_seconds = timeout_seconds
        self._child: Child | None = None

    @property
    def pid(self) -> int | None:
        """The child's process id, if one is started."""
        return self._child.process.pid if self._child else None

    def read(self, path: str) -> Decoded:
        return self._call("read", os.path.abspath(path))

    def preview(self, path: str, long_side: int) -> bytes:
        return self._call("preview", os.path.abspath(path), long_side)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, function: str, *arguments: object) -> Any:
        try:
            child = self._child if self._child and self._child.process.poll() is None else self._start()
            child.send((function, arguments, self.timeout_seconds + GRACE_SECONDS))  # by when it ends itself
            reply = child.replies.get(timeout=self.timeout_seconds)
            if reply is ENDED:
                raise DecoderDied("The decoder crashed on this file, which is probably damaged.")
        except BaseException as error:
            self.close()  # after Ctrl-C too, or this file's reply would answer the next call
            if isinstance(error, queue.Empty):
                raise DecoderDied(f"Decoding it took longer than {self.timeout_seconds:g} seconds.") from None
            raise
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _start(self) -> Child:
        self.close()
        self._child = child = Child("ingest.media.child", threads=1)
        with suppress(queue.Empty):
            if child.replies.get(timeout=_START_SECONDS) is not ENDED:
                return child
        raise ChildProcessError("The decoding process did not start.")  # no fault of the file's, so not Unreadable
