"""The library as a whole: its state, its changes and the owner's homes."""

from dataclasses import dataclass
from datetime import date

from pydantic import BaseModel, Field

from memexqa.replies import Changes, Home, Skipped, Status
from memexqa.replies.browsing import Progress
from server.api.inputs import Body, Paged, Text
from server.context import library
from server.limits import RESULTS
from server.routes import Routes

routes = Routes("library")


class Cursor(BaseModel):
    since: int = Field(0, ge=0, lt=2**63, description="The `cursor` of the last reply.")
    limit: int = Field(500, ge=1, le=RESULTS)


class Move(Body):
    city: Text | None = Field(description="Null withdraws the home that was set for `since`.")
    since: date | None = Field(None, description="Absent for from the beginning.")


@dataclass(frozen=True)
class SkippedFiles:
    skipped: list[Skipped]
    total: int
    next: str | None


@dataclass(frozen=True)
class Homes:
    homes: list[Home]


@routes.get("/status")
@routes.returns("The state of the library.")
def status() -> Status:
    """Count items and pending work"""
    return library().status()


@routes.get("/progress")
@routes.returns("Small enough to ask for every second. `seconds_left` is known after a few such calls.")
def progress() -> Progress:
    """Follow indexing"""
    return library().progress()


@routes.get("/skipped")
@routes.query(Paged)
@routes.returns("By path.")
def skipped(query: Paged) -> SkippedFiles:
    """List the files that could not be read, and why"""
    found = library().status().skipped
    return SkippedFiles(found[query.offset : query.offset + query.limit], len(found), query.next(len(found)))


@routes.get("/changes")
@routes.query(Cursor)
@routes.returns("One page of changes.")
def changes(query: Cursor) -> Changes:
    """List what changed since a cursor"""
    return library().changes(query.since, query.limit)


@routes.get("/homes")
@routes.returns("Homes over the years.")
def homes() -> Homes:
    """List the owner's home cities"""
    return Homes(library().homes())


@routes.put("/homes")
@routes.body(Move)
@routes.returns("Homes over the years.")
def set_home(body: Move) -> Homes:
    """Set or withdraw a home city"""
    return Homes(library().set_home(body.city, body.since))
