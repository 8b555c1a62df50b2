"""What the parts of `Library` share."""

import re
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Row

from memexqa.catalog import listing
from memexqa.catalog.store import Store
from memexqa.errors import BadInput, Unavailable
from memexqa.indexing.originals import Originals
from memexqa.indexing.second.yielding import note_question
from memexqa.replies import Item
from memexqa.search.learned import with_lessons
from vqe.models import Model, ModelUnavailable
from vqe.threads import one_blas_thread

if TYPE_CHECKING:
    from memexqa.search.executor import Searcher, View

LONGEST_TEXT = 2000


class Core:
    def __init__(self, store: Store, model: Model) -> None:
        self.store, self.database, self.model = store, store.database, model
        self.originals = Originals(store)

    @cached_property
    def _searcher(self) -> "Searcher":
        from memexqa.search.executor import Searcher  # brings the indexes, which most commands do without

        return Searcher(self.store, self.model, self.originals)

    def indexes(self) -> AbstractContextManager["View"]:
        """A view for browsing, which neither pauses the second pass nor relearns lessons."""
        return self._searcher.view()

    @contextmanager
    def view(self) -> Iterator["View"]:
        from memexqa.search.teaching import relearn_outdated

        note_question(self.store)
        try:
            with self._searcher.view() as view, one_blas_thread():
                if not relearn_outdated(self.store, view):
                    yield view
                    return
            with self._searcher.view() as view, one_blas_thread():
                yield view
        except ModelUnavailable as error:
            raise Unavailable(str(error)) from error

    def item(self, connection: Connection, item_id: int) -> Item:
        return with_lessons(connection, self.model, listing.read_items(connection, [item_id]))[0]

    def listing(self, item_id: str) -> Row:
        with self.database.reading() as connection:
            return listing.find_listing(connection, item_id)


def checked(text: str, what: str, may_be_empty: bool = False) -> str:
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"A {what} has at most {LONGEST_TEXT:,} characters; this one has {len(text):,}.")
    if re.search("[\ud800-\udfff]", text):
        raise BadInput(f"The {what} is not valid UTF-8 text.")
    text = " ".join(re.sub("[\x00-\x1f\ufeff]", " ", text).split())
    if not (text or may_be_empty):
        raise BadInput(f"The {what} is empty.")
    return text


def since(started: float) -> float:
    return round((time.perf_counter() - started) * 1000, 1)
