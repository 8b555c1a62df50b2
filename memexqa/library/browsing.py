"""`Library.browse`: the timeline, and the other ways to look through a library."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from sqlalchemy import ColumnElement, Connection

from memexqa.catalog import browsing as catalog
from memexqa.catalog.lessons import taught_names
from memexqa.errors import BadInput
from memexqa.library.core import Core, checked
from memexqa.replies.browsing import Completion, ConceptGroup, MapPoint, Memory, Months, Tiles, Town, Trip
from memexqa.search import browsing
from memexqa.search.browsing import Completions, Scope
from memexqa.search.kept import Kept

__all__ = ["Browsing", "Scope"]

WHOLE = Scope()


class Browsing:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._kept = Kept()

    def months(self, scope: Scope = WHOLE) -> Months:
        """How many items each month holds, newest first."""
        with self._within(scope) as (connection, conditions):
            return catalog.count_months(connection, conditions)

    def tiles(
        self, scope: Scope = WHOLE, *, month: str | None = None, limit: int = 500, cursor: str | None = None
    ) -> Tiles:
        """A page of the timeline, or of one `month` of it, newest first."""
        if limit < 1:
            raise BadInput("A page holds at least one item.")
        with self._within(scope) as (connection, conditions):
            if month is not None:
                conditions.append(catalog.in_month(month))
            return catalog.read_tiles(connection, conditions, limit, cursor)

    def points(self, scope: Scope = WHOLE, cell_degrees: float = 0.01) -> list[MapPoint]:
        """Where the items were taken, gathered in the cells of a grid."""
        with self._within(scope) as (connection, conditions):
            return catalog.read_points(connection, conditions, cell_degrees)

    def places(self) -> list[Town]:
        with self._core.database.reading() as connection:
            return catalog.read_towns(connection)

    def trips(self) -> list[Trip]:
        with self._core.view() as view:
            return browsing.trips(view)

    def concepts(self) -> list[ConceptGroup]:
        with self._core.view() as view:
            return browsing.concepts(view)

    def memories(self, day: date | None = None) -> list[Memory]:
        """On this day in earlier years."""
        with self._core.database.reading() as connection:
            return browsing.memories(connection, day or date.today())

    def completions(self, typed: str, limit: int = 8) -> list[Completion]:
        """People, places, albums and concepts with a word that begins as `typed` does."""
        with self._core.view() as view:
            version = view.snapshot.sequence, taught_names(view.connection)
            names = self._kept.recent("completions", version, lambda: Completions(view))
        return names.of(checked(typed, "text", may_be_empty=True), limit)

    @contextmanager
    def _within(self, scope: Scope) -> Iterator[tuple[Connection, list[ColumnElement[bool]]]]:
        conditions = list(browsing.conditions(scope))
        if scope.concept is None:
            with self._core.database.reading() as connection:
                yield connection, conditions
        else:
            with self._core.view() as view:
                shown = browsing.showing(view, checked(scope.concept, "concept"))
                yield view.connection, [*conditions, catalog.among(shown.tolist())]
