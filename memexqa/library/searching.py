"""The part of `Library` that searches."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from memexqa.errors import BadInput
from memexqa.indexing.folders import StrPath
from memexqa.library.core import Core, checked, since
from memexqa.library.search_log import SearchLog
from memexqa.replies.searching import Order, SearchReply
from memexqa.search.examples import read_frames


class Searching:
    _core: Core
    search_log: SearchLog

    def search(
        self,
        query: str = "",
        *,
        limit: int = 50,
        offset: int = 0,
        cutoff: bool = True,
        order: Order = "relevance",
        like: Sequence[StrPath] = (),
        like_items: Sequence[str] = (),
        rerank: bool | None = None,
        thorough: bool = False,
        why: bool = False,
        record: bool = True,
    ) -> SearchReply:
        """Items that match, best or newest first. Without `cutoff`, all that pass the query's conditions are ranked.

        `like` are photos or videos from anywhere, and `like_items` the ids of items, which results should resemble.
        `rerank` overrules whether the best results are reordered by what they share.
        In a large library a search may stop past a thousand matches and report `more`, unless it is `thorough`.
        `why` adds the reasons. With `record`, a search by words alone goes into the search log, at its first page.
        """
        from memexqa.search.retrieval import Request, search

        by_example = bool(like or like_items)
        started, text = time.perf_counter(), checked(query, "query", may_be_empty=by_example)
        if limit < 0 or offset < 0:
            raise BadInput("A limit or an offset cannot be negative.")
        if order not in get_args(Order):
            raise BadInput(f"The order is relevance or date, not {order!r}.")
        with self._core.view() as view:
            examples = read_frames(view.connection, view.model, view.originals, like, like_items) if by_example else []
            page = slice(offset, offset + limit)
            reply = search(view, Request(text, examples, page, cutoff, order, why, rerank, thorough or not limit))
        if record and not (offset or by_example):
            self.search_log.record(text, reply.total)
        return replace(reply, query=query, took_ms=since(started))

    def warm_up(self) -> None:
        """Loads what searching needs, so that the first question is as quick as the rest."""
        self.search("a first warm search of this library", limit=1, record=False)
