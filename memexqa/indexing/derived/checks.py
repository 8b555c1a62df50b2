"""Tells whether a folder of derived files is still as it was written."""

import io
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

CHECKS = "checks.json"


class Damaged(Exception):
    pass


def save_array(path: Path, array: np.ndarray) -> None:
    """Through Python, since NumPy's error for a full disk has no number to tell it by."""
    np.save(buffer := io.BytesIO(), array)
    path.write_bytes(buffer.getbuffer())


def seal(folder: Path) -> None:
    checks = {path.name: [*_stamp(path), _checksum(path, sync=True)] for path in folder.iterdir()}
    (folder / CHECKS).write_text(json.dumps(checks))


def sealed_at(folder: Path) -> int | None:
    with suppress(OSError):
        return (folder / CHECKS).stat().st_mtime_ns
    return None


@contextmanager
def checked(folder: Path) -> Iterator[None]:
    """Around loading it. Only a file whose size or time is not as it was written is read through."""
    try:
        checks = json.loads((folder / CHECKS).read_bytes())
        for name in {*checks, *(path.name for path in folder.iterdir())} - {CHECKS}:
            *stamp, checksum = checks[name]
            if stamp != _stamp(folder / name) and checksum != _checksum(folder / name):
                raise Damaged(name)
        yield
    except (OSError, ValueError, LookupError, TypeError, RuntimeError) as error:
        raise Damaged(folder) from error


def _stamp(path: Path) -> list[int]:
    stat = path.stat()
    return [stat.st_size, stat.st_mtime_ns]


def _checksum(path: Path, sync: bool = False) -> int:
    checksum = 0
    with open(path, "r+b" if sync else "rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
        if sync:
            os.fsync(file.fileno())
    return checksum
