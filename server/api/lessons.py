"""Concepts that the owner teaches and corrects."""

from dataclasses import dataclass

from pydantic import Field

from memexqa.replies import Lesson
from server.api.inputs import Body, Ids, Text
from server.context import library
from server.hiding import visible
from server.routes import Routes

routes = Routes("lessons")


class Teaching(Body):
    name: Text
    items: Ids = Field(description="The ids of the example photos.")


class Rejection(Body):
    concept: Text = Field(description="What the item does not show, or the search that wrongly found it.")
    item: Text


@dataclass(frozen=True)
class Lessons:
    lessons: list[Lesson]


@routes.get("/lessons")
@routes.returns("What was taught and corrected.")
def lessons() -> Lessons:
    """List the lessons"""
    return Lessons(library().lessons())


@routes.post("/lessons")
@routes.body(Teaching)
@routes.returns("The lesson, which replaces any of that name.", 201)
def teach(body: Teaching) -> Lesson:
    """Teach a concept from example items"""
    return library().teach(body.name, items=visible(body.items))


@routes.delete("/lessons/<path:name>")
@routes.returns("The lessons that remain.")
def forget(name: str) -> Lessons:
    """Forget a lesson"""
    library().forget(name)
    return Lessons(library().lessons())


@routes.post("/rejections")
@routes.body(Rejection)
@routes.returns("The concept's lesson.", 201)
def reject(body: Rejection) -> Lesson:
    """Say "not this" of a result"""
    return library().reject(body.concept, body.item)
