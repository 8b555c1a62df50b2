"""A child process that takes pickled requests on standard input and replies on standard output: both ends of it."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import IO, Any, TypeVar

T = TypeVar("T")

ENDED = object()  # the last of a child's replies
GRACE_SECONDS = 2
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Child:
    def __init__(self, module: str, threads: int, environment: Mapping[str, str] | None = None) -> None:
        # -P keeps the working folder, which may hold anything, off the import path.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **dict.fromkeys(_THREAD_LIMITS, str(threads)), **(environment or {})},
            process_group=0,  # out of reach of the terminal's Ctrl-C, even while it starts
        )
        assert self.process.stdin and self.process.stdout
        self._requests = self.process.stdin
        self.replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._collect, args=(self.process.stdout,), daemon=True).start()

    def send(self, request: object) -> None:
        with suppress(BrokenPipeError):  # the end of its replies will tell
            _write(request, self._requests)

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError):
            self._requests.close()
        with suppress(subprocess.TimeoutExpired):  # a process stuck on a dead drive outlasts any signal
            self.process.wait(GRACE_SECONDS)

    def _collect(self, pipe: IO[bytes]) -> None:
        """Reading in a thread gives the caller a timeout on every system."""
        try:
            with pipe, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    self.replies.put(pickle.load(pipe))
        finally:
            self.replies.put(ENDED)


def drained(replies: queue.SimpleQueue[T], wait_seconds: float = 0) -> Iterator[T]:
    """Those that are ready, after waiting at most so long for the first."""
    with suppress(queue.Empty):
        yield replies.get(timeout=wait_seconds)
        while True:
            yield replies.get_nowait()


def attend() -> tuple[queue.SimpleQueue[Any], Callable[[object], None]]:
    """In the child: its requests, and a function by which any thread replies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Decoders print to both streams, so the replies move to a descriptor of their own.
    replies, replying = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()

    def reply(message: object) -> None:
        with replying:
            _write(message, replies)

    return requests, reply


def _listen(requests: queue.SimpleQueue[Any]) -> None:
    """The pipe closes however the parent ends, and the child ends with it, even in the middle of a file."""
    try:
        with open(0, "rb") as pipe:
            while True:
                requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _write(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()
