"""The timeline, the map, and the groups that a library falls into."""

from dataclasses import dataclass, fields
from datetime import date
from typing import Literal

from flask import after_this_request
from pydantic import BaseModel, Field

from memexqa.errors import NotFound
from memexqa.library.browsing import Scope
from memexqa.replies.browsing import Completion, ConceptGroup, MapPoint, Memory, Months, Tiles, Town, Trip
from server.caching import DAY_SECONDS, kept_for
from server.context import library
from server.hiding import require_sight
from server.limits import RESULTS, TILES
from server.routes import Routes

routes = Routes("browsing")

DEEPEST_ZOOM = 12


class Filters(BaseModel):
    person: str | None = None
    album: str | None = Field(None, description="Its name.")
    concept: str | None = None
    trip: str | None = Field(None, description="Its id.")
    city: str | None = None
    region: str | None = None
    country: str | None = None
    kind: Literal["photo", "video"] | None = None
    favourite: bool = Field(False, description="Only favourites.")
    hidden: bool = Field(False, description="The hidden items, in place of the others.")
    first: date | None = None
    last: date | None = None
    box: str | None = Field(None, description="`south,west,north,east`, in degrees.")

    def scope(self) -> Scope:
        if self.hidden:
            require_sight()
        return Scope(**{field.name: getattr(self, field.name) for field in fields(Scope)})


class TimelinePage(Filters):
    month: str | None = Field(None, description="Such as `2024-05`.")
    limit: int = Field(500, ge=1, le=TILES)
    cursor: str | None = Field(None, description="The `next` of the page before.")


class MapView(Filters):
    cell: float = Field(
        0.01, ge=0.00001, le=360, description="Items within a cell this many degrees wide are one point."
    )


class Typed(BaseModel):
    q: str
    limit: int = Field(8, ge=1, le=RESULTS)


class Day(BaseModel):
    day: date | None = Field(None, description="The client's today; by default, the server's.")


@dataclass(frozen=True)
class Completions:
    completions: list[Completion]


@dataclass(frozen=True)
class Trips:
    trips: list[Trip]


@dataclass(frozen=True)
class Places:
    places: list[Town]


@dataclass(frozen=True)
class Concepts:
    concepts: list[ConceptGroup]


@dataclass(frozen=True)
class Memories:
    years: list[Memory]


@dataclass(frozen=True)
class Points:
    points: list[MapPoint]


@dataclass(frozen=True)
class Outlines:
    path: str


@routes.get("/timeline/months")
@routes.query(Filters)
@routes.returns("Newest first.")
def months(query: Filters) -> Months:
    """Count items by month"""
    return library().browse.months(query.scope())


@routes.get("/timeline")
@routes.query(TimelinePage)
@routes.returns("Newest first.")
def timeline(query: TimelinePage) -> Tiles:
    """List items compactly, for a grid"""
    return library().browse.tiles(query.scope(), month=query.month, limit=query.limit, cursor=query.cursor)


@routes.get("/completions")
@routes.query(Typed)
@routes.returns("Names with a word that begins as `q` does.")
def completions(query: Typed) -> Completions:
    """Complete a person, place, album or concept"""
    return Completions(library().browse.completions(query.q, query.limit))


@routes.get("/trips")
@routes.returns("The latest first.")
def trips() -> Trips:
    """List the trips"""
    return Trips(library().browse.trips())


@routes.get("/places")
@routes.returns("Those with most items first.")
def places() -> Places:
    """List the towns"""
    return Places(library().browse.places())


@routes.get("/concepts")
@routes.returns("The commonest first.")
def concepts() -> Concepts:
    """List what the pictures show"""
    return Concepts(library().browse.concepts())


@routes.get("/memories")
@routes.query(Day)
@routes.returns("The latest year first.")
def memories(query: Day) -> Memories:
    """List this day in earlier years"""
    return Memories(library().browse.memories(query.day))


@routes.get("/map")
@routes.query(MapView)
@routes.returns("At most 5,000 points, the fullest first.")
def points(query: MapView) -> Points:
    """Tell where items were taken"""
    return Points(library().browse.points(query.scope(), query.cell))


@routes.get("/map/outlines/<int:zoom>/<int:x>/<int:y>")
@routes.returns("An SVG path in a square of 512 units.")
def outlines(zoom: int, x: int, y: int) -> Outlines:
    """Draw the countries on a Web Mercator tile"""
    from server.outlines import tile

    if zoom > DEEPEST_ZOOM or max(x, y) >= 2**zoom:
        raise NotFound(f"There is no such tile: zoom runs to {DEEPEST_ZOOM}, and x and y stay below 2 to its power.")
    after_this_request(lambda response: kept_for(DAY_SECONDS, response))
    return Outlines(tile(zoom, x, y))
