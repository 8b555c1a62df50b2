"""Moves a library's catalog to another database.

The copy is one transaction, made while nothing else can write. Only then does the folder remember its new database,
so until that moment a kill leaves the library as it was. The catalog that is left behind is never changed.
"""

import secrets
import shutil
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from sqlalchemy import Connection

from memexqa.catalog import postgresql
from memexqa.catalog.address import Address, read_address, write_address
from memexqa.catalog.copying import Progress, copy_catalog, copy_to_file
from memexqa.catalog.database import storage_errors
from memexqa.catalog.formats import FORMAT_TABLE, stored_format
from memexqa.catalog.opening import KEY, open_database, refuse_copy, stored_key
from memexqa.catalog.schema.whole import metadata
from memexqa.catalog.settings import write_setting
from memexqa.catalog.sqlite import CATALOG, SUFFIXES, refuse_if_open
from memexqa.catalog.store import INDEX, prepare
from memexqa.catalog.upgrade import upgrade
from memexqa.errors import BadInput, Unavailable

if TYPE_CHECKING:
    from memexqa.catalog.postgresql.database import PostgreSQL

SQLITE = "sqlite"  # in place of a URL
TRIED = "moving-"  # and a key: an empty file, by which the next try knows a copy that never came into use


def move(folder: Path, url: str, adopt: bool = False, progress: Progress = lambda *_: None) -> str | None:
    """Returns where the catalog as it was remains, if one is left behind."""
    if adopt and url == SQLITE:
        raise BadInput("Only a catalog on PostgreSQL can be adopted. Give its URL.")
    prepare(folder)
    try:
        with storage_errors(folder), FileLock(folder / "move.lock", blocking=False):
            return _to_file(folder, progress) if url == SQLITE else _to_server(folder, url, adopt, progress)
    except Timeout:
        raise Unavailable("The library's catalog is being moved already.") from None


def replace_catalog(
    source: Connection, target: "PostgreSQL", into: Connection, key: str, progress: Progress = lambda *_: None
) -> None:
    target.empty(into, [*metadata.tables, FORMAT_TABLE])
    copy_catalog(source, target, into, progress)
    write_setting(into, KEY, key)


def _to_file(folder: Path, progress: Progress) -> str | None:
    if read_address(folder) is None:
        return None
    unfinished = folder / f"{CATALOG}.unfinished"
    with closing(open_database(folder, may_be_copy=True)) as server, server.alone() as source:
        try:
            unfinished.unlink(missing_ok=True)
            copy_to_file(source, unfinished, progress)
            _set_aside(folder)  # one that a move, killed at its very end, left there
            unfinished.rename(folder / CATALOG)
        finally:
            unfinished.unlink(missing_ok=True)
        write_address(folder, None)
    return server.name


def _to_server(folder: Path, url: str, adopt: bool, progress: Progress) -> str | None:
    present, new = read_address(folder), Address(url, secrets.token_hex(16))
    with closing(postgresql.connect(new, folder)) as target:
        with target.writing() as connection:  # which waits for the server to finish with a try that was killed
            key, is_empty = stored_key(connection), target.is_empty(connection)
        if adopt and not key:
            raise BadInput(f"{target.name} holds no catalog to adopt. Leave out --adopt to move this library's there.")
        if key and adopt:
            return _adopt(folder, Address(url, key), new)
        if present and key == present.key:
            _follow(folder, present, Address(url, present.key))
            return None
        if is_empty or (key and (folder / f"{TRIED}{key}").exists()):
            return _copy(folder, target, new, key, progress)
        raise BadInput(
            f"{target.name} holds a library already. Choose an empty database, or use --adopt to open that library "
            "from this folder instead of its own."
            if key
            else f"{target.name} is not empty. MemexQA needs a database of its own."
        )


def _copy(folder: Path, target: "PostgreSQL", address: Address, leftover: str | None, progress: Progress) -> str | None:
    is_new = not (read_address(folder) or (folder / CATALOG).exists())
    with closing(open_database(folder, may_be_copy=True)) as database:
        upgrade(database, folder)
        with database.alone() as source:
            with target.writing() as into:
                if stored_key(into) != leftover:
                    raise BadInput(f"Another library has just moved to {target.name}. Choose an empty database.")
                (folder / f"{TRIED}{address.key}").touch()
                replace_catalog(source, target, into, address.key, progress)
            was_on_server = read_address(folder) is not None
            write_address(folder, address)
    for tried in folder.glob(f"{TRIED}*"):
        tried.unlink()
    aside = _set_aside(folder)
    if aside and is_new:
        aside.unlink()
        return None
    return database.name if was_on_server else str(aside)


def _follow(folder: Path, present: Address, new: Address) -> None:
    """The library's own catalog, under a new password or, dumped and restored, on another server."""
    with closing(postgresql.connect(new, folder)) as server, server.reading() as connection:
        refuse_copy(server, connection, new, folder)
    if server.name != postgresql.connect(present, folder).name:
        shutil.rmtree(folder / INDEX, ignore_errors=True)  # the two may have gone different ways since
    write_address(folder, new)


def _adopt(folder: Path, theirs: Address, new: Address) -> str | None:
    """The new key shuts out the folder that had the catalog."""
    present = read_address(folder)
    refuse_if_open(folder / CATALOG)
    with closing(postgresql.connect(theirs, folder)) as server, server.alone() as connection:
        stored_format(connection)
        write_setting(connection, KEY, new.key)
    shutil.rmtree(folder / INDEX, ignore_errors=True)
    write_address(folder, new)
    if aside := _set_aside(folder):
        return str(aside)
    former = postgresql.connect(present, folder).name if present else None
    return former if former != server.name else None


def _set_aside(folder: Path) -> Path | None:
    if not (folder / CATALOG).exists():
        return None
    aside = folder / f"before-move-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.sqlite"
    for suffix in SUFFIXES:
        if (part := folder / f"{CATALOG}{suffix}").exists():
            part.rename(f"{aside}{suffix}")
    return aside
