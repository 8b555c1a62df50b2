"""`Library`, the Python API. The command line and the server are fronts to it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, Self

from ingest.record import Passage
from memexqa.catalog import backup, errands, lessons, listing, work
from memexqa.catalog.access import Access
from memexqa.catalog.database import chunks
from memexqa.catalog.passages import read_passages
from memexqa.catalog.settings import read_setting
from memexqa.catalog.store import Store
from memexqa.errors import NotFound
from memexqa.indexing import adding, corrections, folders, indexer
from memexqa.indexing.folders import StrPath
from memexqa.indexing.watching import background_indexer
from memexqa.library.albums import Albums
from memexqa.library.asking import Asking
from memexqa.library.browsing import Browsing
from memexqa.library.core import Core, checked
from memexqa.library.files import Files
from memexqa.library.following import Following
from memexqa.library.people import People
from memexqa.library.search_log import SearchLog
from memexqa.library.searching import Searching
from memexqa.locations import SAMPLE_MARK, default_library
from memexqa.replies import Changes, Home, Item, Lesson, Pass, Status
from memexqa.search.examples import read_examples
from memexqa.search.learned import with_lessons
from vqe.models import Model, default_model


class Library(Searching, Asking, Files, Following):
    """One owner's photos and videos. Many threads and processes may use the same library at once.

    `path` defaults to MEMEXQA_LIBRARY, then to the user's data folder. It is created, or upgraded, if need be.
    """

    def __init__(self, path: StrPath | None = None, *, model: Model | None = None) -> None:
        self._core = Core(Store(Path(path) if path else default_library()), model or default_model())
        self._watched = False
        self.path = self._core.store.path
        self.access = Access(self._core.database)
        self.albums = Albums(self._core)
        self.browse = Browsing(self._core)
        self.people = People(self._core)
        self.search_log = SearchLog(self._core)

    def close(self) -> None:
        self._core.originals.close()
        self._core.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm_up(self) -> None:
        super().warm_up()
        self.ask("When did I last see a dog?", look=False)

    # Folders

    def add(
        self,
        *paths: StrPath,
        quick: bool = False,
        wait: bool = True,
        scheduler: str | None = None,
        progress: Callable[[int], None] = lambda _: None,
        second_progress: Callable[[list[Pass]], None] = lambda _: None,
    ) -> None:
        """Indexes the folders, telling `progress` how many files are left. Without `wait`, only queues them.

        `quick` stops as soon as everything is searchable: faces, printed text, speech and sounds are left for later.
        `scheduler` is the address of a Dask scheduler, whose workers then read the files in these folders.
        """
        adding.add(
            self._core.store,
            self._core.model,
            paths,
            quick=quick,
            wait=wait,
            scheduler=scheduler,
            progress=progress,
            second_progress=second_progress,
        )

    def remove(self, path: StrPath) -> None:
        """Forgets a folder, and touches no file in it."""
        from memexqa.indexing.derived.shelf import Shelf

        with indexer.pause(self._core.store), self._core.database.writing() as connection:
            folders.remove_folder(self._core.store, connection, path)
        Shelf(self._core.store, self._core.model).catch_up(erase=True)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Meanwhile another process indexes what is queued, and follows the folders as they change."""
        with background_indexer(self.path):
            self._watched = True
            try:
                yield
            finally:
                self._watched = False

    def status(self) -> Status:
        with self._core.database.reading() as connection:
            return Status(
                items=listing.count_items(connection),
                pending=work.count_unread(connection),
                indexing=self._is_indexing(connection),
                problem=read_setting(connection, "problem"),
                sample=(self.path / SAMPLE_MARK).exists(),
                folders=folders.read_folders(connection),
                skipped=folders.read_skipped(connection),
                second_pass=errands.read_progress(connection),
            )

    # Items

    def items(self) -> Iterator[Item]:
        """Every item that is not hidden, newest first."""
        with self._core.database.reading() as connection:
            for some in chunks(listing.all_items(connection, hidden=False), 1000):
                yield from with_lessons(connection, self._core.model, some)

    def hidden(self) -> list[Item]:
        with self._core.database.reading() as connection:
            return list(listing.all_items(connection, hidden=True))

    def item(self, item_id: str) -> Item:
        with self._core.database.reading() as connection:
            return self._core.item(connection, listing.find_listing(connection, item_id).item_id)

    def item_at(self, path: StrPath) -> Item:
        """The item that a file belongs to."""
        with self._core.database.reading() as connection:
            return self._core.item(connection, folders.item_at(connection, path))

    def passages(self, item_id: str) -> list[Passage]:
        """What is printed, said and heard in an item, in the order of time."""
        with self._core.database.reading() as connection:
            number = listing.find_listing(connection, item_id).item_id
            return read_passages(connection, [number])[number]

    def changes(self, since: int = 0, limit: int = 500) -> Changes:
        with self._core.database.reading() as connection:
            return listing.read_changes(connection, since, limit)

    # What the owner knows better

    def correct(self, item_id: str, **fields: Any) -> Item:
        """Sets `taken_at`, `place`, `description` or `hidden`. None withdraws a correction."""
        with self._core.database.writing() as connection:
            return self._core.item(connection, corrections.correct(connection, item_id, fields))

    def correct_many(self, item_ids: Sequence[str], **fields: Any) -> int:
        """As `correct`, for all of them or none. Returns how many."""
        with self._core.database.writing() as connection:
            return len(corrections.correct_many(connection, item_ids, fields))

    def teach(self, name: str, files: Sequence[StrPath] = (), *, items: Sequence[str] = ()) -> Lesson:
        """Learns `name` from example files, or the ids of items, replacing a lesson of that name."""
        from memexqa.search.teaching import teach

        with self._core.view() as view:
            examples = read_examples(view.connection, self._core.model, self._core.originals, files, items)
            return teach(self._core.store, view, checked(name, "name"), examples)

    def reject(self, concept: str, item_id: str) -> Lesson:
        """Says "not this" of a result for any concept, taught or not."""
        from memexqa.search.teaching import reject

        with self._core.view() as view:
            return reject(self._core.store, view, checked(concept, "concept"), item_id)

    def lessons(self) -> list[Lesson]:
        with self._core.database.reading() as connection:
            return lessons.list_lessons(connection)

    def forget(self, name: str) -> None:
        """Drops a lesson, with its examples and rejections."""
        concept = lessons.concept_key(checked(name, "name"), self._core.model.bank().vocabulary)
        with self._core.database.writing() as connection:
            if not lessons.forget_lesson(connection, concept):
                raise NotFound(f"There is no lesson called {name!r}.")

    def homes(self) -> list[Home]:
        with self._core.indexes() as view:
            return [residence.home for residence in view.timeline.residences]

    def set_home(self, city: str | None, since: date | None = None) -> list[Home]:
        """Home is `city` from `since`, or from the beginning. No city withdraws what was set for that date."""
        with self._core.database.writing() as connection:
            corrections.set_home(connection, city, since)
        return self.homes()

    # The owner's data

    def backup(self, destination: StrPath) -> None:
        backup.backup(self._core.store, Path(destination))

    @staticmethod
    def restore(source: StrPath, path: StrPath | None = None) -> Path | None:
        """Replaces the library at `path`, which must not be open. Returns where the old one is set aside."""
        return backup.restore(Path(source), Path(folders.real(path or default_library())))

    @property
    def database(self) -> str:
        """Where the catalog is: a file, or a URL without its password."""
        return self._core.database.name

    @staticmethod
    def move_catalog(
        url: str,
        path: StrPath | None = None,
        *,
        adopt: bool = False,
        progress: Callable[[int, int], None] = lambda *_: None,
    ) -> str | None:
        """Moves the catalog of the library at `path` to an empty PostgreSQL database, or back, given "sqlite".

        The library must not be open. `adopt` takes over the catalog that is at `url` already. `progress` is told how
        many rows are copied, and of how many. Returns where the catalog as it was remains.
        """
        from memexqa.catalog.moving import move

        return move(Path(folders.real(path or default_library())), url, adopt, progress)

    def export(self) -> Iterator[dict[str, Any]]:
        """Every item, and all that the owner gave, as plain records."""
        from memexqa.catalog.export import export

        with self._core.database.reading() as connection:
            yield from export(connection)
