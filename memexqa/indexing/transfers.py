"""Uploads that arrive in parts. Each is a folder named for the file's checksum, so it outlasts both ends' restarts."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from filelock import FileLock

from memexqa.catalog.database import storage_errors
from memexqa.catalog.store import Store
from memexqa.errors import BadInput, NotFound, Unavailable
from memexqa.indexing import uploads
from memexqa.indexing.hashing import hash_file
from memexqa.replies.phones import WrongOffset

_SHA256 = re.compile("[0-9a-f]{64}")
_ABOUT, _BYTES = "about.json", "bytes"


class State(NamedTuple):
    size: int
    offset: int
    path: Path | None = None  # where the finished file lies, if it is new


def checked_sum(checksum: str) -> str:
    if not _SHA256.fullmatch(checksum.lower()):
        raise BadInput(f"{checksum[:80]!r} is not a SHA-256 checksum: that is 64 hexadecimal digits.")
    return checksum.lower()


def begin(store: Store, checksum: str, name: str, size: int) -> State:
    if size < 1:
        raise BadInput("The file is empty.")
    about = json.dumps({"name": uploads.safe_name(name), "size": size})
    with _turn(store, checksum) as folder:
        uploads.prepare(store)
        if not (folder / _BYTES).exists() or _about(folder)["size"] != size:
            if size > shutil.disk_usage(store.uploads).free:
                raise Unavailable("The disk that holds the library has no room for this file.")
            folder.mkdir(exist_ok=True)
            (folder / _BYTES).unlink(missing_ok=True)
            with uploads.durably(folder / _ABOUT, "wb") as file:
                file.write(about.encode())
            (folder / _BYTES).touch()  # last, since it is what says that the transfer has begun
            uploads.sync_folders(folder / _BYTES)
        return _settle(store, folder, checksum)


def append(store: Store, checksum: str, offset: int, part: BinaryIO) -> State:
    with _turn(store, checksum) as folder:
        stored, size = _stored(folder), _about(folder)["size"]
        if offset != stored:
            raise WrongOffset(f"The library has {stored} bytes of this file. Send the part that starts there.")
        with uploads.durably(folder / _BYTES, "ab") as file:
            shutil.copyfileobj(part, file)
            if file.tell() > size:
                file.truncate(stored)
                raise BadInput(f"This part runs past the {size} bytes that the file was said to have.")
        os.utime(folder)  # it is not abandoned
        return _settle(store, folder, checksum)


def cancel(store: Store, checksum: str) -> None:
    with _turn(store, checksum) as folder:
        _stored(folder)
        shutil.rmtree(folder)


@contextmanager
def _turn(store: Store, checksum: str) -> Iterator[Path]:
    """The transfer's folder. A retry may arrive while its first try is still being written."""
    if not _SHA256.fullmatch(checksum):
        raise NotFound(f"No upload has the id {checksum[:80]!r}.")
    with storage_errors(store.uploads), FileLock(store.path / f"transfer-{checksum[0]}.lock"):
        yield store.uploads / f"{uploads.INCOMING}{checksum}"


def _about(folder: Path) -> dict:
    return json.loads((folder / _ABOUT).read_bytes())


def _stored(folder: Path) -> int:
    try:
        return (folder / _BYTES).stat().st_size
    except FileNotFoundError:
        raise NotFound("No such upload is under way. Begin it again: the reply says if it has arrived.") from None


def _settle(store: Store, folder: Path, checksum: str) -> State:
    """Once every byte is there, the file joins the uploads."""
    stored, about = _stored(folder), _about(folder)
    if stored < about["size"]:
        return State(about["size"], stored)
    if hash_file(folder / _BYTES) != checksum:
        shutil.rmtree(folder)
        raise BadInput("The bytes that arrived do not have the file's checksum. Begin the upload again.")
    path = uploads.keep(store, folder / _BYTES, checksum, about["name"])
    shutil.rmtree(folder)
    return State(stored, stored, path)
