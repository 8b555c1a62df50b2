"""The folders that a library follows."""

import os
from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert, select

from memexqa.catalog import work
from memexqa.catalog.columns import at_or_under, lies_in
from memexqa.catalog.listing import item_holding
from memexqa.catalog.schema import FileState, directories, files, folders
from memexqa.catalog.settings import read_setting, write_setting
from memexqa.catalog.store import Store
from memexqa.errors import BadInput, NotFound
from memexqa.indexing.assembly import assemble_some
from memexqa.indexing.exclusions import bundle_advice
from memexqa.indexing.file_rows import PLACED, drop_files, file_at, path_of
from memexqa.indexing.forgetting import forget
from memexqa.indexing.scanning import drop_directory
from memexqa.replies import Folder, Skipped

StrPath = str | os.PathLike[str]
FAILED = (FileState.BROKEN, FileState.UNREACHABLE)


def real(path: StrPath) -> str:
    return os.path.realpath(os.path.expanduser(path))


def add_folders(connection: Connection, given: Iterable[StrPath]) -> None:
    """Registers the folders and asks for a scan of each. One that is known may be missing: its drive is unplugged."""
    known = set(connection.scalars(select(folders.c.path)))
    for name in given:
        if not os.fspath(name):
            raise BadInput("A folder's name cannot be empty.")
        path = real(name)
        if path not in known:
            if not os.path.isdir(path):
                raise BadInput(
                    f"{name} is not a folder." if os.path.exists(path) else f"The folder {name} does not exist."
                )
            if advice := bundle_advice(os.path.basename(path)):
                raise BadInput(f"{name}: {advice}")
            connection.execute(insert(folders).values(path=path))
            known.add(path)
        work.request_scans(connection, [path], deep=True)


def rescan_all(store: Store) -> None:
    with store.database.writing() as connection:
        follow_uploads(store, connection)
        work.request_scans(connection, connection.scalars(select(folders.c.path)).all(), deep=True)


def follow_uploads(store: Store, connection: Connection) -> None:
    """The uploads lie inside the library's folder, so they move when it is moved or restored elsewhere."""
    former, present = read_setting(connection, "uploads"), os.fsencode(store.uploads).hex()
    if store.uploads.is_dir() and former != present:
        if former:
            _drop(connection, os.fsdecode(bytes.fromhex(former)))
        add_folders(connection, [store.uploads])
        write_setting(connection, "uploads", present)


def remove_folder(store: Store, connection: Connection, name: StrPath) -> None:
    """The caller has paused the indexer."""
    path, roots = real(name), connection.scalars(select(folders.c.path)).all()
    outer = next((root for root in roots if root != path and lies_in(path, root)), None)
    if path == str(store.uploads):
        raise BadInput(f"{name} holds the uploads, which are part of the library. Delete files from it instead.")
    if path not in roots and outer is None:
        raise NotFound(f"{name} is not a folder of this library. `memexqa status` lists them.")
    if outer and os.path.isdir(path) and os.listdir(path):
        if path not in roots:
            raise BadInput(f"{name} is part of {outer}, which would bring it back. Remove that, and add what you want.")
        work.request_scans(connection, [outer], deep=True)
    hashes = _drop(connection, path)
    while assemble_some(connection):
        pass
    if not outer:
        forget(store, connection, hashes)


def _drop(connection: Connection, path: str) -> set[str]:
    """All that lies in `path` and in no folder that was added inside it. Returns the hashes that its files had."""
    connection.execute(delete(folders).where(folders.c.path == path))
    inner = connection.scalars(select(folders.c.path).where(at_or_under(folders.c.path, path))).all()
    hashes: set[str] = set()
    for directory in connection.execute(select(directories).where(at_or_under(directories.c.path, path))).all():
        rows = connection.execute(PLACED.where(files.c.directory_id == directory.id)).all()
        if any(lies_in(directory.path, root) for root in inner):
            work.reassemble(connection, (row.hash for row in rows))  # their folder names now start lower down
        else:
            drop_files(connection, rows)
            drop_directory(connection, directory.id, directory.neighbourhood)
            hashes.update(row.hash for row in rows if row.hash)
    return hashes


def item_at(connection: Connection, name: StrPath) -> int:
    """A file may be listed under a link's path or its target's."""
    directory, file_name = os.path.split(os.path.abspath(name))
    for path in (os.path.join(real(directory), file_name), os.path.abspath(name), real(name)):
        if (row := file_at(connection, path)) and row.hash and (item_id := item_holding(connection, row.hash)):
            return item_id
    raise NotFound(f"{name} is not in the library. `memexqa add` indexes its folder.")


def read_folders(connection: Connection) -> list[Folder]:
    """The added folders, and the drives inside them that are unplugged."""
    roots = folders.outerjoin(directories, directories.c.path == folders.c.path)
    added = dict(map(tuple, connection.execute(select(folders.c.path, directories.c.online).select_from(roots))))
    above = directories.alias()
    unplugged = select(directories.c.path).join(above, above.c.path == directories.c.parent)
    unplugged = unplugged.where(~directories.c.online, directories.c.problem.is_(None), above.c.online)
    found = added | dict.fromkeys(connection.scalars(unplugged), False)
    return [Folder(path, online is not False) for path, online in sorted(found.items())]


def read_skipped(connection: Connection) -> list[Skipped]:
    unread = connection.execute(select(*directories.c["path", "problem"]).where(directories.c.problem.is_not(None)))
    failed = connection.execute(PLACED.where(files.c.state.in_(FAILED), files.c.problem.is_not(None)))
    skipped = [*map(tuple, unread), *((path_of(row), row.problem) for row in failed)]
    return [Skipped(path, reason) for path, reason in sorted(skipped)]
