"""Lets the second pass stand back while somebody searches or asks, in whichever process."""

import time
from contextlib import suppress

from memexqa.catalog.store import Store

ASKED = "asked"  # an empty file, whose time is that of the last question
QUIET_SECONDS = 2.0
MOST_SECONDS = 10.0  # so that a program which never stops asking only slows it


def note_question(store: Store) -> None:
    with suppress(OSError):
        (store.path / ASKED).touch()


def wait_for_quiet(store: Store) -> None:
    deadline = time.monotonic() + MOST_SECONDS
    with suppress(FileNotFoundError):
        while abs(time.time() - (store.path / ASKED).stat().st_mtime) < QUIET_SECONDS and time.monotonic() < deadline:
            time.sleep(0.1)
