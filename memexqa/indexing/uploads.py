"""Takes in files that are sent to the library, rather than found in a folder."""

import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal

from sqlalchemy import Connection, Row

from ingest.formats import MEDIA_SUFFIXES
from memexqa.catalog import work
from memexqa.catalog.database import rows_in, storage_errors, sync_folder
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
INCOMING, ABANDONED_SECONDS = ".incoming-", 7 * 24 * 3600
UNFIT_FOR_NAME = re.compile(r'[\x00-\x1f<>:"|?*\\\ud800-\udfff]')  # on one system or another


def receive(store: Store, name: str, stream: BinaryIO) -> tuple[str, Path | None]:
    """The content's hash, and where it now lies safely on disk; None if a reachable file holds it already."""
    name = safe_name(name)
    with storage_errors(store.uploads):
        prepare(store)
        with tempfile.TemporaryDirectory(prefix=INCOMING, dir=store.uploads) as incoming:
            digest, unfinished = hashlib.sha256(), Path(incoming, "upload")
            with durably(unfinished, "wb") as file:
                while block := stream.read(1 << 20):
                    digest.update(block)
                    file.write(block)
            return digest.hexdigest(), keep(store, unfinished, digest.hexdigest(), name)


def safe_name(name: str) -> str:
    stem, suffix = os.path.splitext(re.split(r"[/\\]", name)[-1])
    if suffix.lower() not in MEDIA_SUFFIXES:
        raise BadInput(f"{name[:80]!r} is not named as a photo or a video, such as IMG_0001.jpg.")
    stem = UNFIT_FOR_NAME.sub("_", stem).lstrip(". ") or "upload"
    return stem.encode()[:LONGEST_STEM_BYTES].decode(errors="ignore") + suffix


def keep(store: Store, arrived: Path, content_hash: str, name: str) -> Path | None:
    """Moves a whole file among the uploads and queues it, unless the library holds its content already."""
    with store.database.writing() as connection:
        if held(connection, [content_hash]):
            return None
        # A folder for each content keeps the file's own name, which dates it and pairs it with others.
        path = store.uploads / f"{int(content_hash[:2], 16):03}" / str(int(content_hash[2:22], 16)) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        arrived.replace(path)
        sync_folders(path)
        follow_uploads(store, connection)
        work.request_scans(connection, [str(path.parent)], deep=False, urgent=True)
    return path


def held(connection: Connection, hashes: Iterable[str]) -> set[str]:
    """Those that a listed file holds now."""
    holders = rows_in(connection, PLACED, files.c.hash, hashes)
    there = {row.hash for row in holders if row.state == FileState.READ and _is_as_read(row)}
    return {content_hash for content_hash in there if item_holding(connection, content_hash)}


@contextmanager
def durably(path: Path, mode: Literal["wb", "ab"]) -> Iterator[BinaryIO]:
    with open(path, mode) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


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


def prepare(store: Store) -> None:
    """Makes the folder of uploads, and clears it of what was left half received long ago."""
    store.uploads.mkdir(exist_ok=True)
    for folder in store.uploads.glob(f"{INCOMING}*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(folder)


def _is_as_read(row: Row) -> bool:
    """The sender may delete its own copy next, so the catalog's word is not enough."""
    try:
        return version_of(path_of(row)) == version_in(row)
    except OSError:
        return False


def sync_folders(path: Path) -> None:
    for folder in path.parents[:4]:
        sync_folder(folder)
