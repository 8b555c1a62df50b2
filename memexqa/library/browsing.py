"""`Library.browse`: the timeline, and the other ways to look through a library."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import Connection

from memexqa.catalog.lessons import taught_names
from memexqa.errors import BadInput
from memexqa.indexing.derived.table import Table
from memexqa.library.core import Core, checked
from memexqa.replies.browsing import Completion, ConceptGroup, MapPoint, Memory, Months, Tiles, Town, Trip
from memexqa.search import browsing, pages, scopes
from memexqa.search.browsing import Completions
from memexqa.search.concept_groups import concept_groups, read_tagged, showing
from memexqa.search.kept import Kept
from memexqa.search.scopes import Scope

if TYPE_CHECKING:
    from memexqa.search.executor import View

__all__ = ["Browsing", "Scope"]

WHOLE = Scope()


class Browsing:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._kept = Kept()

    def months(self, scope: Scope = WHOLE) -> Months:
        """How many items each month holds, newest first."""
        with self._within(scope) as (_, table, chosen):
            return pages.count_months(table, chosen)

    def tiles(
        self, scope: Scope = WHOLE, *, month: str | None = None, limit: int = 500, cursor: str | None = None
    ) -> Tiles:
        """A page of the timeline, or of one `month` of it, newest first."""
        if limit < 1:
            raise BadInput("A page holds at least one item.")
        with self._within(scope) as (connection, table, chosen):
            if month is not None:
                chosen = chosen & scopes.in_month(table, month)
            return pages.page(connection, table, chosen, limit, cursor)

    def points(self, scope: Scope = WHOLE, cell_degrees: float = 0.01) -> list[MapPoint]:
        """Where the items were taken, gathered in the cells of a grid."""
        with self._within(scope) as (connection, table, chosen):
            return pages.points(connection, table, chosen, cell_degrees)

    def places(self) -> list[Town]:
        with self._core.indexes() as view:
            return browsing.towns(view)

    def trips(self) -> list[Trip]:
        with self._core.indexes() as view:
            return browsing.trips(view)

    def concepts(self) -> list[ConceptGroup]:
        with self._core.view() as view:
            return self._concepts(view)

    def memories(self, day: date | None = None) -> list[Memory]:
        """On this day in earlier years."""
        with self._core.indexes() as view:
            return browsing.memories(view, day or date.today())

    def completions(self, typed: str, limit: int = 8) -> list[Completion]:
        """People, places, albums and concepts with a word that begins as `typed` does."""
        with self._core.view() as view:
            version = view.snapshot.sequence, taught_names(view.connection)
            names = self._kept.recent("completions", version, lambda: Completions(view, self._concepts(view)))
        return names.of(checked(typed, "text", may_be_empty=True), limit)

    def _concepts(self, view: "View") -> list[ConceptGroup]:
        return concept_groups(view, self._kept.following("tagged", view.snapshot, partial(read_tagged, view)))

    @contextmanager
    def _within(self, scope: Scope) -> Iterator[tuple[Connection, Table, np.ndarray]]:
        """With the mask of its items."""
        with self._core.indexes() if scope.concept is None else self._core.view() as view:
            table: Table = view.snapshot
            if scope.hidden:
                table = self._kept.exact("hidden", view.snapshot.sequence, lambda: scopes.hidden_table(view.connection))
            chosen = scopes.within(table, scope)
            if scope.concept is not None:
                shown = showing(view, checked(scope.concept, "concept")).ids
                chosen = chosen & table.mask([] if scope.hidden else shown)
            yield view.connection, table, chosen
