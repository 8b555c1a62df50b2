"""Searching."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from memexqa.replies.searching import SearchReply
from server.api.inputs import Paged
from server.context import library
from server.hiding import visible
from server.routes import Routes

routes = Routes("searching")


class Search(Paged):
    q: str = Field("", description="Content, people, places and times, in one phrase. It may be empty with `like`.")
    like: str = Field("", max_length=2000, description="The ids of items to resemble, with commas between them.")
    order: Literal["relevance", "date"] = Field("relevance", description="By date, the newest lead.")
    cutoff: bool = Field(True, description="Whether results stop where relevance ends.")
    thorough: bool = Field(False, description="Whether to find every match now, so that `more` is never true.")
    why: bool = Field(False, description="Whether to say what each kind of evidence gave.")
    log: bool = Field(True, description="False keeps it out of the search log, as while typing.")


@dataclass(frozen=True)
class SearchPage(SearchReply):
    next: str | None = None


@routes.get("/search")
@routes.query(Search)
@routes.returns("Items that match.")
def search(query: Search) -> SearchPage:
    """Find items"""
    reply = library().search(
        query.q,
        limit=query.limit,
        offset=query.offset,
        cutoff=query.cutoff,
        order=query.order,
        like_items=visible(query.like.split(",")) if query.like else (),
        thorough=query.thorough,
        why=query.why,
        record=query.log,
    )
    return SearchPage(**vars(reply), next=query.next(reply.total))
