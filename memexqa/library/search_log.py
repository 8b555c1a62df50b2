"""`Library.search_log`: what was searched for and clicked, and learning from it."""

from pathlib import Path

from memexqa.catalog import learned_queries, searches
from memexqa.catalog.settings import write_setting
from memexqa.errors import BadInput
from memexqa.indexing import query_tuning
from memexqa.indexing.folders import StrPath
from memexqa.library.core import Core, checked
from memexqa.replies.search_log import LoggedSearch, SearchLogState, Training
from vqe.queries.mining import MIN_USERS
from vqe.queries.network import KINDS

LARGEST_NUMBER = 2**31 - 1  # that any database's integers hold


class SearchLog:
    def __init__(self, core: Core) -> None:
        self._core = core

    def record(self, query: str, total: int) -> None:
        """Never waits and never fails: while the library is busy, read-only or full, the entry is dropped."""
        searches.record_search(self._core.database, query, total)

    def click(self, query: str, item_id: str, rank: int | None = None) -> None:
        """Says that a result of `query` was opened. `rank` counts from 1. While the log is off, nothing is kept."""
        from memexqa.search.clicks.habits import click

        query = checked(query, "query")
        if rank is not None and not 1 <= rank <= LARGEST_NUMBER:
            raise BadInput(f"A rank is a place in the results, counted from 1; {rank} is not one.")
        with self._core.view() as view:
            click(self._core.database, view, query, item_id, rank)

    def entries(self, limit: int = 100) -> list[LoggedSearch]:
        """The newest first."""
        if limit < 0:
            raise BadInput("A limit cannot be negative.")
        with self._core.database.reading() as connection:
            return searches.read_entries(connection, min(limit, LARGEST_NUMBER))

    def state(self) -> SearchLogState:
        with self._core.database.reading() as connection:
            return SearchLogState(
                searches.is_enabled(connection),
                *searches.count_entries(connection),
                network=learned_queries.chosen_network(connection).kind,
                learned=[row.subject for row in learned_queries.habit_subjects(connection, self._core.model.id)],
                tuned=learned_queries.tuned_network(connection) is not None,
            )

    def clear(self) -> None:
        """Erases the log, and forgets all that was learned from it and from imported logs."""
        searches.clear(self._core.database)

    def set_enabled(self, on: bool) -> None:
        """Turning it off stops recording. What was recorded and learned stays until `clear`."""
        with self._core.database.writing() as connection:
            write_setting(connection, searches.OFF, None if on else "yes")

    def set_network(self, name: str) -> None:
        if name not in KINDS:
            raise BadInput(f"The network is {' or '.join(KINDS)}, not {name!r}.")
        with self._core.database.writing() as connection:
            write_setting(connection, searches.NETWORK, name)
            searches.revise(connection)

    def learn(self) -> Training | None:
        """Fine-tunes now, as the indexer would later. None, if there is nothing to learn from."""
        return query_tuning.tune(self._core.database)

    def train(self, path: StrPath, min_users: int = MIN_USERS) -> Training:
        """Fine-tunes on another system's log, in CSV or JSON Lines."""
        from memexqa.indexing.query_import import train_on_log

        if min_users < 1:
            raise BadInput("The least number of users is 1 or more.")
        return train_on_log(self._core.database, self._core.model.bank().vocabulary, Path(path), min_users)
