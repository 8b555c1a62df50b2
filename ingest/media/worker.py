"""Decode in a child process, so that a file which crashes or hangs a decoder costs only that file."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any, Self

from ingest.media import Decoded
from ingest.record import Unreadable

_START_SECONDS = 120
_GRACE_SECONDS = 2  # after which a child that nobody killed ends itself
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_ENDED = object()


class DecoderDied(Unreadable):
    """The decoding process crashed on a file, or took too long over it."""


class Decoder:
    """`ingest.media.read` and `preview`, run in a child process. For one thread at a time.

    The child starts on first use and serves until it dies or is closed; the next call then starts another.
    """

    def __init__(self, timeout_seconds: float = 120) -> None:
        self.timeout_seconds = timeout_seconds
        self._child: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()

    @property
    def pid(self) -> int | None:
        """The child's process id, if one is started."""
        return self._child.pid if self._child else None

    def read(self, path: str) -> Decoded:
        return self._call("read", os.path.abspath(path))

    def preview(self, path: str, long_side: int) -> bytes:
        return self._call("preview", os.path.abspath(path), long_side)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()
            with suppress(OSError):
                _pipe(child.stdin).close()
            with suppress(subprocess.TimeoutExpired):  # a process stuck on a dead drive outlasts any signal
                child.wait(_GRACE_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, function: str, *arguments: object) -> Any:
        try:
            child = self._child if self._child and self._child.poll() is None else self._start()
            pickle.dump((function, arguments, self.timeout_seconds + _GRACE_SECONDS), _pipe(child.stdin))
            _pipe(child.stdin).flush()
            reply = self._replies.get(timeout=self.timeout_seconds)
            if reply is _ENDED:
                raise DecoderDied("The decoder crashed on this file, which is probably damaged.")
        except BaseException as error:
            self.close()  # after Ctrl-C too, or this file's reply would answer the next call
            if isinstance(error, queue.Empty):
                raise DecoderDied(f"Decoding it took longer than {self.timeout_seconds:g} seconds.") from None
            raise
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _start(self) -> subprocess.Popen[bytes]:
        self.close()
        # -P keeps the working folder, which may hold anything, off the import path.
        self._child = child = subprocess.Popen(
            [sys.executable, "-P", "-m", "ingest.media.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
            process_group=0,  # out of reach of the terminal's Ctrl-C, even while it starts
        )
        self._replies = queue.SimpleQueue()
        threading.Thread(target=_collect, args=(_pipe(child.stdout), self._replies), daemon=True).start()
        with suppress(queue.Empty):
            if self._replies.get(timeout=_START_SECONDS) is not _ENDED:
                return child
        raise ChildProcessError("The decoding process did not start.")  # no fault of the file's, so not Unreadable


def _collect(pipe: IO[bytes], replies: queue.SimpleQueue[Any]) -> None:
    """Reading in a thread gives the caller a timeout on every system."""
    try:
        with pipe, suppress(EOFError, pickle.UnpicklingError):
            while True:
                replies.put(pickle.load(pipe))
    finally:
        replies.put(_ENDED)


def _pipe(pipe: IO[bytes] | None) -> IO[bytes]:
    assert pipe is not None
    return pipe
