"""A backup is one ZIP file: the uploads, and a consistent copy of the catalog. All else in a library is derived.

The copy is an SQLite file whichever database it came from, and can be restored to either.
"""

import os
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from sqlalchemy import delete

from memexqa.catalog import postgresql
from memexqa.catalog.address import Address, read_address
from memexqa.catalog.changes import start_new_history
from memexqa.catalog.copying import copy_to_file, snapshot
from memexqa.catalog.database import storage_errors
from memexqa.catalog.formats import stored_format
from memexqa.catalog.opening import refuse_copy, require_own
from memexqa.catalog.schema import tokens
from memexqa.catalog.sqlite import CATALOG, SUFFIXES, SQLite, refuse_if_open
from memexqa.catalog.store import INDEX, MARKER, Store, prepare
from memexqa.errors import BadInput

PARTS = (*(CATALOG + suffix for suffix in SUFFIXES), "uploads", "thumbnails", INDEX)


def backup(store: Store, destination: Path) -> None:
    if destination.exists():
        raise BadInput(f"{destination} exists already. Choose another name.")
    try:
        # Beside the destination, so that it appears whole or not at all.
        with storage_errors(destination), tempfile.TemporaryDirectory(prefix=".", dir=destination.parent) as scratch:
            snapshot(store.database, copy := Path(scratch, CATALOG))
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
    refuse_if_open(library / CATALOG)
    with storage_errors(library), tempfile.TemporaryDirectory(prefix=".", dir=library) as scratch:
        _unpack(source, Path(scratch))
        if address := read_address(library):
            aside = _restore_on_server(address, library, Path(scratch, CATALOG))
        else:
            aside = None
            _keep_signed_out(library / CATALOG, Path(scratch, CATALOG))
        for name in PARTS:
            if (library / name).exists() and not (address and name.startswith(CATALOG)):
                aside = aside or _new_aside(library)
                (library / name).rename(aside / name)
        for name in reversed(PARTS):
            if Path(scratch, name).exists():
                Path(scratch, name).rename(library / name)
    return aside


def _restore_on_server(address: Address, library: Path, restored: Path) -> Path | None:
    """Replaces the catalog in one transaction. Returns the folder in which the present one is kept, as a file."""
    from memexqa.catalog.moving import replace_catalog

    aside = None
    with closing(postgresql.connect(address, library)) as server, server.alone() as connection:
        if not server.is_empty(connection):
            require_own(server, connection, address)
            refuse_copy(server, connection, address, library)
            copy_to_file(connection, present := restored.with_name("present.sqlite"))
            _keep_signed_out(present, restored)
            present.rename((aside := _new_aside(library)) / CATALOG)
        shutil.rmtree(library / INDEX, ignore_errors=True)  # first, since it would not fit the other catalog
        with closing(SQLite(restored)) as database, database.reading() as source:
            replace_catalog(source, server, connection, address.key)
    restored.unlink()
    return aside


def _new_aside(library: Path) -> Path:
    aside = Path(tempfile.mkdtemp(prefix=time.strftime("before-restore-%Y%m%d-%H%M%S-"), dir=library))
    (aside / MARKER).touch()
    return aside


def _keep_signed_out(present: Path, restored: Path) -> None:
    """A device that was signed out after the backup, such as a lost phone, must not get back in."""
    try:
        with closing(sqlite3.connect(f"{present.as_uri()}?mode=rw", uri=True)) as connection:
            valid = [digest for (digest,) in connection.execute("SELECT digest FROM tokens")]
    except sqlite3.DatabaseError:  # missing or damaged, so the backup is all that is known
        return
    with closing(SQLite(restored)) as database, database.writing() as connection:
        connection.execute(delete(tokens).where(tokens.c.digest.not_in(valid)))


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
        with closing(SQLite(folder / CATALOG)) as database, database.writing() as restored:
            if stored_format(restored) is None:
                raise sqlite3.DatabaseError
            start_new_history(restored)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, sqlite3.DatabaseError) as error:
        raise BadInput(f"{source} is not a MemexQA backup, or it is damaged. The library is untouched.") from error
    except OSError as error:
        raise BadInput(f"Cannot read {source}: {error.strerror}.") from error
