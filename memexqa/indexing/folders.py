"""The folders that a library follows."""

import os
from collections.abc import Iterable

from sqlalchemy import Connection, delete, func, insert, select

from memexqa.catalog import work
from memexqa.catalog.columns import at_or_under, lies_in
from memexqa.catalog.errands import State
from memexqa.catalog.listing import item_holding
from memexqa.catalog.schema import FileState, contents, directories, files, folders
from memexqa.catalog.schema.second_pass import errands
from memexqa.catalog.store import Store
from memexqa.errors import BadInput, NotFound
from memexqa.indexing.assembly import assemble_some
from memexqa.indexing.attaching import reattach_some
from memexqa.indexing.exclusions import bundle_advice, is_left_out
from memexqa.indexing.file_rows import PLACED, drop_files, file_at, path_of
from memexqa.indexing.forgetting import forget
from memexqa.indexing.scanning import drop_directory
from memexqa.replies import Folder, Skipped

StrPath = str | os.PathLike[str]
FAILED = (FileState.BROKEN, FileState.UNREACHABLE)

_UNREAD = select(*directories.c["path", "problem"]).where(directories.c.problem.is_not(None))
_BROKEN = PLACED.where(files.c.state.in_(FAILED), files.c.problem.is_not(None))
_GIVEN_UP = PLACED.add_columns(errands.c.step, errands.c.problem.label("fault")).where(
    errands.c.hash == files.c.hash, errands.c.state == State.FAILED
)


def real(path: StrPath) -> str:
    if not os.fspath(path) or "\0" in os.fspath(path):
        raise BadInput(f"{os.fspath(path)!r} cannot be the name of a file or folder.")
    return os.path.realpath(os.path.expanduser(path))


def add_folders(connection: Connection, given: Iterable[StrPath]) -> None:
    """Registers the folders and asks for a scan of each. One that is known may be missing: its drive is unplugged."""
    known = set(connection.scalars(select(folders.c.path)))
    for name in given:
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
            _rename_folders(connection, path)
        work.request_scans(connection, [path], deep=True)


def rescan_all(store: Store) -> None:
    with store.database.writing() as connection:
        follow_uploads(store, connection)
        work.request_scans(connection, connection.scalars(select(folders.c.path)).all(), deep=True)


def follow_uploads(store: Store, connection: Connection) -> None:
    """The uploads become a folder of the library with the first of them."""
    if store.uploads.is_dir() and not connection.scalar(select(folders).where(folders.c.path == str(store.uploads))):
        add_folders(connection, [store.uploads])


def remove_folder(store: Store, connection: Connection, name: StrPath) -> None:
    """The caller has paused the indexer."""
    roots = connection.scalars(select(folders.c.path)).all()
    path = real(name)
    if _is_scanned(connection, link := os.path.abspath(name)):  # a linked drive is listed under the link's path
        path = link
    outer = next((root for root in roots if root != path and lies_in(path, root)), None)
    if lies_in(path, str(store.uploads)):
        raise BadInput(f"{name} holds uploads, which are part of the library. Delete files from it instead.")
    if path not in roots and not _is_scanned(connection, path):
        raise NotFound(f"{name} is not a folder of this library. `memexqa status` lists them.")
    connection.execute(delete(folders).where(folders.c.path == path))
    if outer and _is_scanned(connection, path, online=True):
        if path not in roots:
            raise BadInput(f"{name} is part of {outer}, which would bring it back. Remove that, and add what you want.")
        if _is_reached(connection, path):
            return
    hashes = _drop(connection, path)
    while reattach_some(connection) or assemble_some(connection):
        pass
    deleted_earlier = connection.scalars(select(contents.c.hash).where(at_or_under(contents.c.left_path, path)))
    forget(store, connection, hashes | set(deleted_earlier))


def _is_scanned(connection: Connection, path: str, online: bool = False) -> bool:
    found = connection.execute(select(directories.c.online).where(directories.c.path == path)).first()
    return found is not None and (found.online or not online)


def _is_reached(connection: Connection, path: str) -> bool:
    """Whether the scan of the directory above enters this one."""
    above, name = os.path.split(path)
    return _is_scanned(connection, above, online=True) and not is_left_out(name)


def _drop(connection: Connection, path: str) -> set[str]:
    """All that lies in `path` and in no folder that was added inside it. Returns the hashes that its files had."""
    inner = connection.scalars(select(folders.c.path).where(at_or_under(folders.c.path, path))).all()
    hashes: set[str] = set()
    for directory in connection.execute(select(directories).where(at_or_under(directories.c.path, path))).all():
        if not any(lies_in(directory.path, root) for root in inner):
            rows = connection.execute(PLACED.where(files.c.directory_id == directory.id)).all()
            drop_files(connection, rows)
            drop_directory(connection, directory.id, directory.neighbourhood)
            hashes.update(row.hash for row in rows if row.hash)
    _rename_folders(connection, path)
    return hashes


def _rename_folders(connection: Connection, path: str) -> None:
    """Items' folder names start at the outermost added folder, so they change when one comes or goes above them."""
    inside = select(files.c.hash).join(directories).where(at_or_under(directories.c.path, path))
    work.reassemble(connection, connection.scalars(inside).all())


def item_at(connection: Connection, name: StrPath) -> int:
    """A file may be listed under a link's path or its target's."""
    target, (directory, file_name) = real(name), os.path.split(os.path.abspath(name))
    for path in (os.path.join(real(directory), file_name), os.path.abspath(name), target):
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
    skipped = [tuple(row) for row in connection.execute(_UNREAD)]
    skipped += [(path_of(row), row.problem) for row in connection.execute(_BROKEN)]
    skipped += [(path_of(row), f"Listed, without its {row.step}: {row.fault}") for row in connection.execute(_GIVEN_UP)]
    return [Skipped(path, reason) for path, reason in sorted(skipped)]


def count_skipped(connection: Connection) -> int:
    counts = (select(func.count()).select_from(rows.subquery()) for rows in (_UNREAD, _BROKEN, _GIVEN_UP))
    return sum(connection.execute(count).scalar_one() for count in counts)
