"""Items, and the owner's corrections to them."""

from dataclasses import dataclass

from pydantic import Field, StrictBool

from ingest.record import Passage
from memexqa.replies import Item
from server.api.inputs import Body, Ids, Text
from server.context import library
from server.hiding import require_sight, visible
from server.routes import Routes

routes = Routes("items")


class Correction(Body):
    """A field left out stays as it is; null withdraws that correction."""

    taken_at: Text | None = Field(None, description="ISO 8601.")
    place: Text | None = Field(None, description="A city's name, or 'latitude, longitude'.")
    description: Text | None = None
    hidden: StrictBool | None = None


class Corrections(Correction):
    items: Ids


@dataclass(frozen=True)
class Items:
    items: list[Item]


@dataclass(frozen=True)
class Corrected:
    count: int


@dataclass(frozen=True)
class Passages:
    passages: list[Passage]


@routes.get("/items/<item_id>")
@routes.returns("The item.")
def item(item_id: str) -> Item:
    """Describe an item"""
    return library().item(item_id)


@routes.patch("/items/<item_id>")
@routes.body(Correction)
@routes.returns("The item as corrected.")
def correct(item_id: str, body: Correction) -> Item:
    """Correct or hide an item"""
    return library().correct(item_id, **body.model_dump(exclude_unset=True))


@routes.patch("/items")
@routes.body(Corrections)
@routes.returns("How many were corrected: all of them, since any error changes none.")
def correct_many(body: Corrections) -> Corrected:
    """Correct or hide many items"""
    fields = body.model_dump(exclude_unset=True, exclude={"items"})
    return Corrected(library().correct_many(visible(body.items), **fields))


@routes.get("/items/<item_id>/passages")
@routes.returns("In the order of time.")
def passages(item_id: str) -> Passages:
    """List what is printed, said and heard in an item"""
    return Passages(library().passages(item_id))


@routes.get("/hidden")
@routes.returns("The hidden items. `/timeline?hidden=true` gives them in pages.")
def hidden() -> Items:
    """List hidden items"""
    require_sight()
    return Items(library().hidden())
