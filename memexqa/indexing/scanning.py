"""Compares the folders on disk with the catalog, and notes what came, changed and went."""

import errno
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from ingest.sidecars import neighbourhood
from memexqa.catalog.columns import at_or_under, lies_in
from memexqa.catalog.database import Database
from memexqa.catalog.schema import directories, files, folders, scans
from memexqa.catalog.work import reassemble
from memexqa.indexing.exclusions import bundle_advice
from memexqa.indexing.file_rows import FRESH, FileRows, hurry
from memexqa.indexing.walk import Listing, list_directory

FILES_PER_TRANSACTION = 2000
NO_FILES = Listing(0).signature()
LOOP = "This link loops back on itself, so it is not followed."
TOO_DEEP = "Its path is too long for the library's database. Move it higher up."


@dataclass(frozen=True)
class Visit:
    """What a scan found at a directory. Without a listing, its files stay as the catalog has them."""

    path: str
    listing: Listing | None = None
    mount: bool = False
    problem: str | None = None
    gone: bool = False


def run_scans(database: Database) -> None:
    """Carries out the scans asked for so far. A request is dropped only once it is done."""
    with database.reading() as connection:
        requests = connection.execute(select(scans).order_by(scans.c.id)).all()
        roots = set(connection.scalars(select(folders.c.path)))
    if not requests:
        return
    rows = FileRows()
    for path, deep in dict.fromkeys((row.path, row.deep) for row in requests):
        if any(lies_in(path, root) for root in roots):
            Scan(database, roots, rows, boost=0 if deep else FRESH).run(path, deep)
    with database.writing() as connection:
        rows.follow_moves(connection)
        for path in {row.path for row in requests if row.urgent}:
            hurry(connection, path)
        connection.execute(delete(scans).where(scans.c.id <= requests[-1].id))


class Scan:
    def __init__(self, database: Database, roots: set[str], rows: FileRows, boost: int) -> None:
        self._database, self._roots, self._rows, self._boost = database, roots, rows, boost
        self._known: dict[str, Row] = {}
        self._children: dict[str, set[str]] = defaultdict(set)
        self._visits: list[Visit] = []
        self._unsaved_files = 0

    def run(self, path: str, deep: bool) -> None:
        with self._database.reading() as connection:
            start = self._start(connection, path)
        self._learn(
            at_or_under(directories.c.path, start)
            if deep
            else (directories.c.path == start) | (directories.c.parent == start)
        )
        waiting = [(start, _device(os.path.dirname(start)), deep)]
        while waiting:
            waiting += self._visit(*waiting.pop())
        self._save()

    def _learn(self, which: ColumnElement[bool]) -> None:
        with self._database.reading() as connection:
            for row in connection.execute(select(directories).where(which)):
                self._known[row.path] = row
                if row.parent != row.path:
                    self._children[row.parent].add(row.path)

    def _start(self, connection: Connection, path: str) -> str:
        """A directory that is new, gone or left out is judged from the nearest known one above it."""
        while path not in self._roots:
            known = select(directories.c.id).where(directories.c.path == path, directories.c.problem.is_(None))
            if os.path.isdir(path) and connection.scalar(known):
                break
            path = os.path.dirname(path)
        return path

    def _visit(self, path: str, parent_device: int | None, deep: bool) -> Iterable[tuple[str, int, bool]]:
        known = self._known.get(path)
        try:
            listing = list_directory(path)
        except OSError as error:
            self._note(Visit(path, problem=_problem(error)))
            return []
        held_something = known and (known.signature != NO_FILES or self._children[path])
        if listing.empty and held_something and self._may_be_unplugged(path):
            self._note(Visit(path))
            return []
        self._note(Visit(path, listing, mount=listing.device != parent_device))

        entered, present = [], set()
        for entry in listing.folders:
            too_deep = len(os.fsencode(entry.path)) > self._database.longest_path_bytes and TOO_DEEP
            if problem := too_deep or bundle_advice(entry.name) or (entry.is_symlink() and _loop(entry.path)):
                self._note(Visit(entry.path, problem=problem))
            elif entry.is_symlink() and self._is_second_way(entry.path):
                continue
            elif deep or not ((child := self._known.get(entry.path)) and child.online):
                entered.append((entry.path, listing.device, True))
            present.add(entry.path)
        for name, reason in listing.unreachable.items():
            entry_path = os.path.join(path, name)
            if (problem := _problem(reason)) or entry_path in self._known:
                self._note(Visit(entry_path, problem=problem))
                present.add(entry_path)
        lost = self._children[path] - present
        if not deep:  # so far only the nearest of what may be a hundred thousand directories are known
            for child_path in lost.union(entry[0] for entry in entered):
                self._learn(at_or_under(directories.c.path, child_path))
        for child_path in lost:
            self._lose(child_path)
        return entered

    def _lose(self, path: str) -> bool:
        """Notes that a directory is not where it was. Returns whether it is forgotten, rather than offline."""
        if path in self._roots and os.path.isdir(path):  # added by itself, though a walk from above leaves it out
            return False
        if self._may_be_unplugged(path) and not self._is_second_way(path):
            self._note(Visit(path))
            return False
        gone = all([self._lose(child) for child in self._children[path]])  # noqa: C419 - each must be visited
        self._note(Visit(path, Listing(0), gone=gone))
        return gone

    def _may_be_unplugged(self, path: str) -> bool:
        return path in self._roots or self._known[path].mount

    def _is_second_way(self, path: str) -> bool:
        """Whether links lead from `path` into an added folder, which is read under its own name."""
        target = os.path.realpath(path)
        return target != path and path not in self._roots and any(lies_in(target, root) for root in self._roots)

    def _note(self, visit: Visit) -> None:
        known, listing = self._known.get(visit.path), visit.listing
        if (
            known
            and not visit.gone
            and (known.online, known.problem) == (listing is not None, visit.problem)
            and (listing is None or (known.signature, known.mount) == (listing.signature(), visit.mount))
        ):
            return
        self._visits.append(visit)
        self._unsaved_files += 1 + len(listing.files if listing else ())
        if self._unsaved_files >= FILES_PER_TRANSACTION:
            self._save()

    def _save(self) -> None:
        if self._visits:
            with self._database.writing() as connection:
                for visit in self._visits:
                    self._apply(connection, visit)
        self._visits, self._unsaved_files = [], 0

    def _apply(self, connection: Connection, visit: Visit) -> None:
        path, listing, known = visit.path, visit.listing, self._known.get(visit.path)
        state: dict[str, object] = {"online": listing is not None, "problem": visit.problem}
        if listing is not None:
            state |= {"signature": listing.signature(), "mount": visit.mount, "reattach": True}
        if known:
            directory_id = known.id
            connection.execute(update(directories).where(directories.c.id == directory_id).values(state))
        else:
            new = {"path": path, "parent": os.path.dirname(path), "neighbourhood": neighbourhood(path)}
            new_state = new | {"signature": NO_FILES, "mount": False, "reattach": False} | state
            directory_id = connection.execute(insert(directories).returning(directories.c.id), new_state).scalar_one()
        if listing is None:
            connection.execute(update(directories).where(at_or_under(directories.c.path, path)).values(online=False))
        else:
            self._rows.reconcile(connection, directory_id, listing, self._boost)
        if known and known.online != state["online"]:
            _prefer_reachable_copies(connection, path if listing is None else None, directory_id)
        if visit.gone:
            drop_directory(connection, directory_id, neighbourhood(path))


def drop_directory(connection: Connection, directory_id: int, its_neighbourhood: str) -> None:
    """Its files must be gone already. Its sidecars may have spoken of its neighbours' media."""
    connection.execute(delete(directories).where(directories.c.id == directory_id))
    neighbours = directories.c.neighbourhood == its_neighbourhood
    connection.execute(update(directories).where(neighbours).values(reattach=True))


def _prefer_reachable_copies(connection: Connection, subtree: str | None, directory_id: int) -> None:
    """An item with a copy on a drive that came or went may need another main file."""
    here = at_or_under(directories.c.path, subtree) if subtree else directories.c.id == directory_id
    copy = files.alias()
    copied = select(copy.c.id).where(copy.c.hash == files.c.hash, copy.c.id != files.c.id).exists()
    reassemble(connection, connection.scalars(select(files.c.hash).join(directories).where(here, copied)).all())


def _device(path: str) -> int | None:
    try:
        return os.stat(path).st_dev
    except OSError:
        return None


def _problem(error: OSError) -> str | None:
    """What is missing has none: it is gone, or its drive is unplugged."""
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return None
    return LOOP if error.errno == errno.ELOOP else f"It cannot be read now: {error.strerror}."


def _loop(link: str) -> str | None:
    """The reason not to follow a link that leads to a folder on the way to it."""
    target = os.path.realpath(link)
    while (above := os.path.dirname(link)) != link:
        if lies_in(os.path.realpath(above), target):
            return LOOP
        link = above
    return None
