"""Concepts that the owner teaches and corrects."""

from dataclasses import dataclass

from apiflask import APIBlueprint
from flask import Response, jsonify
from pydantic import Field

from memexqa.replies import Lesson
from server.api.inputs import Body, Text
from server.context import library
from server.openapi import json_reply

blueprint = APIBlueprint("lessons", __name__)


class Teaching(Body):
    name: Text
    items: list[Text] = Field(description="The ids of the example photos.")


class Rejection(Body):
    concept: Text = Field(description="What the item does not show, or the search that wrongly found it.")
    item: Text


@dataclass(frozen=True)
class Lessons:
    lessons: list[Lesson]


@blueprint.get("/lessons")
@blueprint.doc(responses=json_reply(Lessons, "What was taught and corrected."))
def lessons() -> Response:
    """List the lessons"""
    return jsonify(Lessons(library().lessons()))


@blueprint.post("/lessons")
@blueprint.input(Teaching, arg_name="body")
@blueprint.doc(responses=json_reply(Lesson, "The lesson, which replaces any of that name.", 201))
def teach(body: Teaching) -> tuple[Response, int]:
    """Teach a concept from example items"""
    return jsonify(library().teach(body.name, items=body.items)), 201


@blueprint.delete("/lessons/<path:name>")
@blueprint.doc(responses=json_reply(Lessons, "The lessons that remain."))
def forget(name: str) -> Response:
    """Forget a lesson"""
    library().forget(name)
    return jsonify(Lessons(library().lessons()))


@blueprint.post("/rejections")
@blueprint.input(Rejection, arg_name="body")
@blueprint.doc(responses=json_reply(Lesson, "The concept's lesson.", 201))
def reject(body: Rejection) -> tuple[Response, int]:
    """Say "not this" of a result"""
    return jsonify(library().reject(body.concept, body.item)), 201
