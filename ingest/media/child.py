"""The process behind `ingest.media.worker.Decoder`."""

import faulthandler
import os
import sys
from contextlib import suppress

from ingest.children import attend
from ingest.media.limits import MAX_ADDRESS_SPACE_BYTES


def main() -> None:
    cap_resources()
    requests, send = attend()

    from ingest.media import reading

    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)  # only now, so that a broken installation still says what is wrong
    send("ready")
    while True:
        function, arguments, seconds = requests.get()
        # This watchdog needs no GIL, so it ends an orphan even when a decoder hangs holding it.
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            reply = getattr(reading, function)(*arguments)
        except Exception as error:
            reply = error
        faulthandler.cancel_dump_traceback_later()
        send(reply)
        del reply  # an error's traceback holds the whole file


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
