"""The part of `Library` that searches."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memexqa.errors import BadInput
from memexqa.indexing.folders import StrPath
from memexqa.library.core import Core, checked, since
from memexqa.replies.searching import SearchReply
from memexqa.search.examples import read_examples

if TYPE_CHECKING:
    pass


class Searching:
    _core: Core

    def search(
        self, query: str = "", *, limit: int = 50, cutoff: bool = True, like: Sequence[StrPath] = ()
    ) -> SearchReply:
        """Items that match, best first. Without `cutoff`, all that pass the query's conditions are ranked."""
        from memexqa.search.retrieval import search

        started, text = time.perf_counter(), checked(query, "query", may_be_empty=bool(like))
        if limit < 0:
            raise BadInput("A limit cannot be negative.")
        with self._core.view() as view:
            examples = read_examples(view.connection, self._core.model, self._core.originals, like) if like else []
            total, results = search(view, text, limit, cutoff, examples)
        return SearchReply(query, total, since(started), results)

    def warm_up(self) -> None:
        """Loads what searching needs, so that the first question is as quick as the rest."""
        self.search("a first warm search", limit=0)
