"""The log that searches learn from."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field, StrictBool

from memexqa.replies.search_log import LoggedSearch, SearchLogState
from server.api.inputs import Body, Text
from server.context import library
from server.limits import RESULTS
from server.routes import Routes

routes = Routes("history")


class NewClick(Body):
    query: Text
    item: Text
    rank: int | None = Field(None, ge=1, le=10**9, strict=True, description="The first result is 1.")


class Latest(BaseModel):
    limit: int = Field(100, ge=1, le=RESULTS)


class LogSettings(Body):
    enabled: StrictBool | None = None
    network: Literal["maxmlp", "rnn"] | None = Field(None, description="Which query embedding searches use.")


@dataclass(frozen=True)
class SearchLog:
    state: SearchLogState
    searches: list[LoggedSearch]


@dataclass(frozen=True)
class Clicked:
    item: str


@routes.post("/clicks")
@routes.body(NewClick)
@routes.returns("Noted, unless the log is off.", 201)
def click(body: NewClick) -> Clicked:
    """Tell which result was opened"""
    library().search_log.click(body.query, body.item, body.rank)
    return Clicked(body.item)


@routes.get("/searches")
@routes.query(Latest)
@routes.returns("The latest first.")
def searches(query: Latest) -> SearchLog:
    """Read the search log"""
    return SearchLog(library().search_log.state(), library().search_log.entries(query.limit))


@routes.patch("/searches")
@routes.body(LogSettings)
@routes.returns("The log's state.")
def configure(body: LogSettings) -> SearchLogState:
    """Switch the search log on or off"""
    if body.enabled is not None:
        library().search_log.set_enabled(body.enabled)
    if body.network is not None:
        library().search_log.set_network(body.network)
    return library().search_log.state()


@routes.delete("/searches")
@routes.returns("The log's state. What was learned from it is gone too.")
def clear() -> SearchLogState:
    """Clear the search log"""
    library().search_log.clear()
    return library().search_log.state()
