"""The process behind `ingest.media.worker.Decoder`: pickled requests on standard input, replies on standard output."""

import faulthandler
import os
import pickle
import queue
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, BinaryIO

from ingest.media.limits import MAX_ADDRESS_SPACE_BYTES


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cap_resources()
    # Decoders print to both streams, so the replies move to a descriptor of their own.
    replies, nowhere = os.fdopen(os.dup(1), "wb"), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()

    from ingest.media import reading

    os.dup2(nowhere, 2)  # only now, so that a broken installation still says what is wrong
    _send("ready", replies)
    while True:
        function, arguments, seconds = requests.get()
        # This watchdog needs no GIL, so it ends an orphan even when a decoder hangs holding it.
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            reply = getattr(reading, function)(*arguments)
        except Exception as error:
            reply = error
        faulthandler.cancel_dump_traceback_later()
        _send(reply, replies)
        del reply  # an error's traceback holds the whole file


def _listen(requests: queue.SimpleQueue[Any]) -> None:
    """The pipe closes however the parent ends, and the child ends with it, even in the middle of a file."""
    try:
        with open(0, "rb") as pipe:
            while True:
                requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _send(reply: object, pipe: BinaryIO) -> None:
    pickle.dump(reply, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def cap_resources() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold the owner's photo
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or soft > MAX_ADDRESS_SPACE_BYTES:
            with suppress(ValueError, OSError):  # macOS may refuse
                resource.setrlimit(resource.RLIMIT_AS, (MAX_ADDRESS_SPACE_BYTES, hard))


if __name__ == "__main__":
    main()
