"""What the indexer's process and the second pass's have in common."""

import os
import sys
import threading


def become_background() -> None:
    """From now on this process lets questions come first, and ends when its parent's pipe closes."""
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)


def _end_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)  # every write is a transaction, so any moment will do
