"""People and their faces. `who` is a person's `id`, or `name:` and their name."""

from dataclasses import dataclass
from datetime import date
from functools import partial

from flask import Response, request
from pydantic import Field, StrictBool

from memexqa.errors import NotFound
from memexqa.replies.people import Face, Person
from server.api.inputs import ID, Body, Paged, RowId, Text
from server.caching import PICTURE_SECONDS, kept_for
from server.context import library
from server.limits import SELECTION
from server.openapi import file_reply
from server.routes import Routes

routes = Routes("people")


class Listed(Paged):
    least: int = Field(2, ge=1, le=10**9, description="Unnamed groups with fewer photos are left out.")


class PersonChange(Body):
    name: Text | None = Field(None, description="Another person's name merges the two.")
    born: date | None = Field(None, description="Null withdraws it.")


class Merge(Body):
    who: Text
    into: Text


class Spelling(Body):
    spelling: Text = Field(description="One of a person's `spellings`.")


class Naming(Body):
    faces: list[RowId] = Field(min_length=1, max_length=SELECTION)
    name: Text | None = Field(description="Null for 'not this person': they become an unnamed group.")


class Switch(Body):
    enabled: StrictBool


@dataclass(frozen=True)
class People:
    people: list[Person]
    next: str | None


@dataclass(frozen=True)
class Faces:
    faces: list[Face]
    next: str | None


@dataclass(frozen=True)
class Recognition:
    enabled: bool


def _who(text: str) -> int | str:
    if text.startswith("name:"):
        return text.removeprefix("name:")
    if text.isascii() and text.isdecimal() and len(text) <= 18:
        return int(text)
    raise NotFound(f"{text[:80]!r} is nobody. Give a person's id, or 'name:' and their name.")


@routes.get("/people")
@routes.query(Listed)
@routes.returns("The named first, and then those with most photos.")
def people(query: Listed) -> People:
    """List people, and unnamed groups of faces"""
    return People(*query.page(partial(library().people.list, least=query.least)))


@routes.get("/people/<path:who>")
@routes.returns("The person.")
def person(who: str) -> Person:
    """Describe a person"""
    return library().people.person(_who(who))


@routes.patch("/people/<path:who>")
@routes.body(PersonChange)
@routes.returns("The person.")
def change(who: str, body: PersonChange) -> Person:
    """Name a person, or give their birthday"""
    people = library().people
    found = people.person(_who(who)) if body.name is None else people.name(_who(who), body.name)
    return people.set_birth(found.name or _who(who), body.born) if "born" in body.model_fields_set else found


@routes.get("/people/<path:who>/faces")
@routes.query(Paged)
@routes.returns("The least typical first, so that mistakes show.")
def faces(who: str, query: Paged) -> Faces:
    """List a person's faces"""
    return Faces(*query.page(partial(library().people.faces, _who(who))))


@routes.post("/merges")
@routes.body(Merge)
@routes.returns("The one person.")
def merge(body: Merge) -> Person:
    """Say that two people are one"""
    return library().people.merge(_who(body.who), _who(body.into))


@routes.post("/spellings")
@routes.body(Spelling)
@routes.returns("The person who goes by that spelling again.")
def restore(body: Spelling) -> Person:
    """Undo the renaming of a name that the files hold"""
    return library().people.restore(body.spelling)


@routes.get("/items/<item_id>/faces")
@routes.returns("From left to right.")
def in_item(item_id: str) -> Faces:
    """List the faces in an item"""
    return Faces(library().people.in_item(item_id), None)


@routes.patch("/faces")
@routes.body(Naming)
@routes.returns("The person whose faces they now are.")
def name_faces(body: Naming) -> Person:
    """Name faces, or take them from a person"""
    return library().people.name_faces(body.faces, body.name)


@routes.get(f"/faces/<{ID}:face_id>/picture")
@routes.doc(responses=file_reply("image/jpeg", "A square of 160 pixels."))
def picture(face_id: int) -> Response:
    """Get a face's picture"""
    response = Response(library().people.picture(face_id), mimetype="image/jpeg")
    response.add_etag()
    response.make_conditional(request)
    return kept_for(PICTURE_SECONDS, response)


@routes.get("/recognition")
@routes.returns("Whether faces are looked for.")
def recognition() -> Recognition:
    """Tell whether face recognition is on"""
    return Recognition(library().people.enabled())


@routes.put("/recognition")
@routes.body(Switch)
@routes.returns("Whether faces are looked for.")
def switch(body: Switch) -> Recognition:
    """Switch face recognition on or off"""
    library().people.switch(body.enabled)
    return Recognition(library().people.enabled())


@routes.delete("/recognition")
@routes.returns("It is off, and every face is gone.")
def erase() -> Recognition:
    """Erase all faces"""
    library().people.erase()
    return Recognition(library().people.enabled())
