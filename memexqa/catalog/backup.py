"""A backup is one ZIP file: a consistent copy of the catalog, and the uploads. All else in a library is derived."""

import os
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from sqlalchemy import delete

from memexqa.catalog.changes import start_new_history
from memexqa.catalog.database import Database, storage_errors
from memexqa.catalog.schema import tokens
from memexqa.catalog.store import CATALOG, MARKER, Store, prepare
from memexqa.catalog.upgrade import stored_format
from memexqa.errors import BadInput, Unavailable

PARTS = (CATALOG, f"{CATALOG}-wal", f"{CATALOG}-shm", "uploads", "thumbnails", "index")


def backup(store: Store, destination: Path) -> None:
    if destination.exists():
        raise BadInput(f"{destination} exists already. Choose another name.")
    try:
        # Beside the destination, so that it appears whole or not at all.
        with storage_errors(destination), tempfile.TemporaryDirectory(prefix=".", dir=destination.parent) as scratch:
            store.database.copy_to(copy := Path(scratch, CATALOG))
            with open(unfinished := Path(scratch, "backup"), "wb") as file:
                with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
                    archive.write(copy, CATALOG)
                    for upload in store.uploads.rglob("*"):
                        name = upload.relative_to(store.path)
                        if upload.is_file() and not name.parts[1].startswith("."):  # that one is still arriving
                            archive.write(upload, name)
                file.flush()
                os.fsync(file.fileno())
            unfinished.chmod(0o600)
            unfinished.rename(destination)
    except OSError as error:
        raise BadInput(f"Cannot write {destination}: {error.strerror}.") from error


def restore(source: Path, library: Path) -> Path | None:
    """Returns where the library that was there is set aside. It is touched only once the backup has proved sound."""
    prepare(library)
    _refuse_if_open(library / CATALOG)
    with storage_errors(library), tempfile.TemporaryDirectory(prefix=".", dir=library) as scratch:
        _unpack(source, Path(scratch))
        _keep_signed_out(library / CATALOG, Path(scratch, CATALOG))
        aside = None
        if present := [name for name in PARTS if (library / name).exists()]:
            aside = Path(tempfile.mkdtemp(prefix=time.strftime("before-restore-%Y%m%d-%H%M%S-"), dir=library))
            (aside / MARKER).touch()
            for name in present:
                (library / name).rename(aside / name)
        for name in reversed(PARTS):
            if Path(scratch, name).exists():
                Path(scratch, name).rename(library / name)
    return aside


def _keep_signed_out(present: Path, restored: Path) -> None:
    """A device that was signed out after the backup, such as a lost phone, must not get back in."""
    try:
        with closing(sqlite3.connect(f"{present.as_uri()}?mode=rw", uri=True)) as connection:
            valid = [digest for (digest,) in connection.execute("SELECT digest FROM tokens")]
    except sqlite3.DatabaseError:  # missing or damaged, so the backup is all that is known
        return
    with closing(Database(restored)) as database, database.writing() as connection:
        connection.execute(delete(tokens).where(tokens.c.digest.not_in(valid)))


def _refuse_if_open(catalog: Path) -> None:
    """In WAL mode every connection holds a shared lock for as long as it is open."""
    try:
        with closing(sqlite3.connect(f"{catalog.as_uri()}?mode=rw", uri=True, timeout=2)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.DatabaseError as error:  # one that is missing or damaged is just what a restore is for
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise Unavailable("The library is in use. Stop `memexqa serve` and `memexqa add`, then restore.") from error


def _unpack(source: Path, folder: Path) -> None:
    try:
        with storage_errors(folder), zipfile.ZipFile(source) as archive:
            members = [archive.getinfo(CATALOG), *(m for m in archive.infolist() if m.filename.startswith("uploads/"))]
            for member in members:
                modified = time.mktime((*member.date_time, 0, 0, -1))  # an undated upload is dated by it
                os.utime(archive.extract(member, folder), (modified, modified))
        with closing(sqlite3.connect(folder / CATALOG)) as connection:
            if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise sqlite3.DatabaseError
            connection.execute("PRAGMA journal_mode = WAL")
        with closing(Database(folder / CATALOG)) as database:
            if stored_format(database) is None:
                raise sqlite3.DatabaseError
            with database.writing() as restored:
                start_new_history(restored)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, sqlite3.DatabaseError) as error:
        raise BadInput(f"{source} is not a MemexQA backup, or it is damaged. The library is untouched.") from error
    except OSError as error:
        raise BadInput(f"Cannot read {source}: {error.strerror}.") from error
