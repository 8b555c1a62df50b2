"""`Library`, the Python API. The command line and the server are fronts to it."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self

import msgspec
from sqlalchemy import Connection, Row

from ingest import places
from memexqa.catalog import backup, conversations, lessons, listing, work
from memexqa.catalog.access import Access
from memexqa.catalog.database import chunks
from memexqa.catalog.settings import read_setting
from memexqa.catalog.store import Store
from memexqa.errors import BadInput, NotFound, Unavailable
from memexqa.indexing import corrections, folders, indexer, uploads
from memexqa.indexing.folders import StrPath
from memexqa.indexing.originals import Originals
from memexqa.indexing.timeline import Timeline
from memexqa.indexing.watching import background_indexer
from memexqa.locations import SAMPLE_MARK, default_library
from memexqa.replies import Answer, Changes, Home, Item, Lesson, SearchReply, Status
from memexqa.search.examples import read_examples
from memexqa.search.learned import with_lessons
from memexqa.search.plan import Filter
from vqe.models import Model, ModelUnavailable, default_model

if TYPE_CHECKING:
    from memexqa.search.executor import Searcher, View

LONGEST_TEXT = 2000
UPLOAD_WAIT_SECONDS = 600


class Library:
    """One owner's photos and videos. Many threads and processes may use the same library at once.

    `path` defaults to MEMEXQA_LIBRARY, then to the user's data folder. It is created, or upgraded, if need be.
    """

    def __init__(self, path: StrPath | None = None, *, model: Model | None = None) -> None:
        self._store = Store(Path(path) if path else default_library())
        self._database = self._store.database
        self._model = model or default_model()
        self._originals = Originals(self._store)
        self._watched = False
        self.path = self._store.path
        self.access = Access(self._database)

    def close(self) -> None:
        self._originals.close()
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Folders

    def add(
        self, *paths: StrPath, quick: bool = False, wait: bool = True, progress: Callable[[int], None] = lambda _: None
    ) -> None:
        """Indexes the folders, telling `progress` how many files are left. Without `wait`, only queues them.

        `quick` stops as soon as everything is searchable.
        """
        with self._database.writing() as connection:
            folders.follow_uploads(self._store, connection)
            folders.add_folders(connection, paths)
        if wait:
            indexer.index(self._store, self._model, progress, quick)
            places.prepare()  # else the first search would wait for them

    def remove(self, path: StrPath) -> None:
        """Forgets a folder, and touches no file in it."""
        with indexer.pause(self._store), self._database.writing() as connection:
            folders.remove_folder(self._store, connection, path)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Meanwhile another process indexes what is queued, and follows the folders as they change."""
        with background_indexer(self.path):
            self._watched = True
            try:
                yield
            finally:
                self._watched = False

    def upload(self, name: str, stream: BinaryIO) -> tuple[Item, bool]:
        """Stores a file and runs its first pass. Returns its item, and whether the file was new."""
        content_hash, path = uploads.receive(self._store, name, stream)
        if path and not self._watched:
            indexer.index(self._store, self._model, quick=True)
        with uploads.when_read(self._store, content_hash, path, UPLOAD_WAIT_SECONDS) as (connection, item_id):
            return self._item(connection, item_id), path is not None

    def status(self) -> Status:
        with self._database.reading() as connection:
            return Status(
                items=listing.count_items(connection),
                pending=work.count_unread(connection),
                indexing=work.has_work(connection) and (self._watched or indexer.is_running(self._store)),
                problem=read_setting(connection, "problem"),
                sample=(self.path / SAMPLE_MARK).exists(),
                folders=folders.read_folders(connection),
                skipped=folders.read_skipped(connection),
            )

    # Searching and asking

    def search(
        self, query: str = "", *, limit: int = 50, cutoff: bool = True, like: Sequence[StrPath] = ()
    ) -> SearchReply:
        """Items that match, best first. Without `cutoff`, all that pass the query's conditions are ranked."""
        from memexqa.search.retrieval import search

        started, text = time.perf_counter(), _checked(query, "query", may_be_empty=bool(like))
        if limit < 0:
            raise BadInput("A limit cannot be negative.")
        with self._view() as view:
            examples = read_examples(view.connection, self._model, self._originals, like) if like else []
            total, results = search(view, text, limit, cutoff, examples)
        return SearchReply(query, total, _since(started), results)

    def ask(self, question: str, *, choices: Sequence[str] = (), conversation: str | None = None) -> Answer:
        """An answer with its evidence. In a `conversation`, "that" and "there" mean the previous answer's subject."""
        from memexqa.answers.answering import answer

        started, text = time.perf_counter(), _checked(question, "question")
        with self._view() as view:
            stored = None if conversation is None else conversations.last_subject(view.connection, conversation)
            subject = msgspec.json.decode(stored, type=Filter) if stored else None
            reply, subject = answer(view, text, [_checked(c, "choice") for c in choices], subject)
        if conversation is not None:
            with self._database.writing() as connection:
                conversations.add_turn(
                    connection, conversation, text, reply.text, msgspec.json.encode(subject).decode()
                )
        return replace(reply, question=question, conversation=conversation, took_ms=_since(started))

    def start_conversation(self) -> str:
        with self._database.writing() as connection:
            return conversations.start(connection)

    def warm_up(self) -> None:
        """Loads what searching needs, so that the first question is as quick as the rest."""
        self.search("a first warm search", limit=0)

    # Items

    def items(self) -> Iterator[Item]:
        """Every item that is not hidden, newest first."""
        with self._database.reading() as connection:
            for some in chunks(listing.all_items(connection, hidden=False), 1000):
                yield from with_lessons(connection, self._model, some)

    def hidden(self) -> list[Item]:
        with self._database.reading() as connection:
            return list(listing.all_items(connection, hidden=True))

    def item(self, item_id: str) -> Item:
        with self._database.reading() as connection:
            return self._item(connection, listing.find_listing(connection, item_id).item_id)

    def item_at(self, path: StrPath) -> Item:
        """The item that a file belongs to."""
        with self._database.reading() as connection:
            return self._item(connection, folders.item_at(connection, path))

    def thumbnail(self, item_id: str) -> bytes:
        return self._originals.thumbnail(self._listing(item_id))

    def preview(self, item_id: str) -> bytes:
        return self._originals.preview(self._listing(item_id))

    def original(self, item_id: str) -> tuple[Path, str]:
        """The main file, and its media type."""
        found = self._listing(item_id)
        return self._originals.path(found), found.media_type

    def changes(self, since: int = 0, limit: int = 500) -> Changes:
        with self._database.reading() as connection:
            return listing.read_changes(connection, since, limit)

    # What the owner knows better

    def correct(self, item_id: str, **fields: Any) -> Item:
        """Sets `taken_at`, `place`, `description` or `hidden`. None withdraws a correction."""
        with self._database.writing() as connection:
            return self._item(connection, corrections.correct(connection, item_id, fields))

    def teach(self, name: str, files: Sequence[StrPath] = (), *, items: Sequence[str] = ()) -> Lesson:
        """Learns `name` from example files, or the ids of items, replacing a lesson of that name."""
        from memexqa.search.teaching import teach

        with self._view() as view:
            examples = read_examples(view.connection, self._model, self._originals, files, items)
            return teach(self._store, view, _checked(name, "name"), examples)

    def reject(self, concept: str, item_id: str) -> Lesson:
        """Says "not this" of a result for any concept, taught or not."""
        from memexqa.search.teaching import reject

        with self._view() as view:
            return reject(self._store, view, _checked(concept, "concept"), item_id)

    def lessons(self) -> list[Lesson]:
        with self._database.reading() as connection:
            return lessons.list_lessons(connection)

    def forget(self, name: str) -> None:
        """Drops a lesson, with its examples and rejections."""
        concept = lessons.concept_key(_checked(name, "name"), self._model.bank().vocabulary)
        with self._database.writing() as connection:
            if not lessons.forget_lesson(connection, concept):
                raise NotFound(f"There is no lesson called {name!r}.")

    def homes(self) -> list[Home]:
        with self._database.reading() as connection:
            return [residence.home for residence in Timeline.read(connection).residences]

    def set_home(self, city: str | None, since: date | None = None) -> list[Home]:
        """Home is `city` from `since`, or from the beginning. No city withdraws what was set for that date."""
        with self._database.writing() as connection:
            corrections.set_home(connection, city, since)
        return self.homes()

    # The owner's data

    def backup(self, destination: StrPath) -> None:
        backup.backup(self._store, Path(destination))

    @staticmethod
    def restore(source: StrPath, path: StrPath | None = None) -> Path | None:
        """Replaces the library at `path`, which must not be open. Returns where the old one is set aside."""
        return backup.restore(Path(source), Path(folders.real(path or default_library())))

    def export(self) -> Iterator[dict[str, Any]]:
        """Every item, and all that the owner gave, as plain records."""
        from memexqa.catalog.export import export

        with self._database.reading() as connection:
            yield from export(connection)

    @cached_property
    def _searcher(self) -> "Searcher":
        from memexqa.search.executor import Searcher  # brings FAISS, which most commands do without

        return Searcher(self._store, self._model)

    @contextmanager
    def _view(self) -> Iterator["View"]:
        from memexqa.search.teaching import relearn_outdated

        try:
            with self._searcher.view() as view:
                if not relearn_outdated(self._store, view):
                    yield view
                    return
            with self._searcher.view() as view:
                yield view
        except ModelUnavailable as error:
            raise Unavailable(str(error)) from error

    def _item(self, connection: Connection, item_id: int) -> Item:
        return with_lessons(connection, self._model, listing.read_items(connection, [item_id]))[0]

    def _listing(self, item_id: str) -> Row:
        with self._database.reading() as connection:
            return listing.find_listing(connection, item_id)


def _checked(text: str, what: str, may_be_empty: bool = False) -> str:
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"A {what} has at most {LONGEST_TEXT:,} characters; this one has {len(text):,}.")
    if re.search("[\ud800-\udfff]", text):
        raise BadInput(f"The {what} is not valid UTF-8 text.")
    text = " ".join(re.sub("[\x00-\x1f\ufeff]", " ", text).split())
    if not (text or may_be_empty):
        raise BadInput(f"The {what} is empty.")
    return text


def _since(started: float) -> float:
    return round((time.perf_counter() - started) * 1000, 1)
