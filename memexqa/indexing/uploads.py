"""Takes in files that are sent to the library, rather than found in a folder."""

import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection, Row

from ingest.formats import MEDIA_SUFFIXES
from memexqa.catalog import work
from memexqa.catalog.database import storage_errors
from memexqa.catalog.listing import item_holding
from memexqa.catalog.schema import FileState, files
from memexqa.catalog.settings import read_setting
from memexqa.catalog.store import Store
from memexqa.errors import BadInput, Unavailable
from memexqa.indexing.file_rows import PLACED, drop_files, file_at, path_of, version_in
from memexqa.indexing.folders import follow_uploads
from memexqa.indexing.walk import version_of

LONGEST_STEM_BYTES = 150
POLL_SECONDS = 0.05
INCOMING, ABANDONED_SECONDS = ".incoming-", 24 * 3600


def receive(store: Store, name: str, stream: BinaryIO) -> tuple[str, Path | None]:
    """The content's hash, and where it now lies safely on disk; None if a reachable file holds it already."""
    stem, suffix = os.path.splitext(re.split(r"[/\\]", name)[-1])
    if suffix.lower() not in MEDIA_SUFFIXES:
        raise BadInput(f"{name[:80]!r} is not named as a photo or a video, such as IMG_0001.jpg.")
    stem = re.sub(r'[\x00-\x1f<>:"|?*\ud800-\udfff]', "_", stem).lstrip(". ") or "upload"
    stem = stem.encode()[:LONGEST_STEM_BYTES].decode(errors="ignore")
    with storage_errors(store.uploads):
        store.uploads.mkdir(exist_ok=True)
        _clear_abandoned(store.uploads)
        with tempfile.TemporaryDirectory(prefix=INCOMING, dir=store.uploads) as incoming:
            digest, unfinished = hashlib.sha256(), Path(incoming, "upload")
            with open(unfinished, "wb") as file:
                while block := stream.read(1 << 20):
                    digest.update(block)
                    file.write(block)
                file.flush()
                os.fsync(file.fileno())
            key = digest.hexdigest()
            with store.database.writing() as connection:
                holders = connection.execute(PLACED.where(files.c.hash == key, files.c.state == FileState.READ)).all()
                if item_holding(connection, key) and any(map(_is_as_read, holders)):
                    return key, None
                # A folder for each content keeps the file's own name, which dates it and pairs it with others.
                path = store.uploads / f"{int(key[:2], 16):03}" / str(int(key[2:22], 16)) / f"{stem}{suffix}"
                path.parent.mkdir(parents=True, exist_ok=True)
                unfinished.replace(path)
                _sync_folders(path)
                follow_uploads(store, connection)
                work.request_scans(connection, [str(path.parent)], deep=False, urgent=True)
    return key, path


@contextmanager
def when_read(store: Store, content_hash: str, path: Path | None, seconds: float) -> Iterator[tuple[Connection, int]]:
    """Waits for the indexer to list an upload, and yields its item. One that proves unreadable is not kept."""
    deadline = time.monotonic() + seconds
    while True:
        with store.database.reading() as connection:
            row = file_at(connection, str(path)) if path else None
            settled = path is None or (
                row and row.state == FileState.READ and not work.is_queued(connection, content_hash)
            )
            if settled and (item_id := item_holding(connection, content_hash)):
                yield connection, item_id
                return
            problem = read_setting(connection, "problem")
        if path and row and row.state == FileState.BROKEN:
            with store.database.writing() as connection, suppress(OSError):
                drop_files(connection, [row])
                path.unlink()
                path.parent.rmdir()
            raise BadInput(f"{path.name} cannot be read: {row.problem}")
        if problem or time.monotonic() > deadline:
            raise Unavailable(f"The file is stored, and will be read later. {problem or 'The indexer is busy.'}")
        time.sleep(POLL_SECONDS)


def _clear_abandoned(uploads: Path) -> None:
    """What a process that was killed left half received."""
    for folder in uploads.glob(f"{INCOMING}*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(folder)


def _is_as_read(row: Row) -> bool:
    """The sender may delete its own copy next, so the catalog's word is not enough."""
    try:
        return version_of(path_of(row)) == version_in(row)
    except OSError:
        return False


def _sync_folders(path: Path) -> None:
    """A new name survives a power cut only once its folders are written out. Windows does not open folders."""
    for folder in path.parents[:4] if os.name == "posix" else ():
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
