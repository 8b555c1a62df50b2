"""The library as a whole: its state, its changes and the owner's homes."""

from dataclasses import dataclass
from datetime import date

from apiflask import APIBlueprint
from flask import Response, jsonify
from pydantic import BaseModel, Field

from memexqa.replies import Changes, Home, Status
from server.api.inputs import Body, Text
from server.context import library
from server.limits import RESULTS
from server.openapi import json_reply

blueprint = APIBlueprint("library", __name__)


class Cursor(BaseModel):
    since: int = Field(0, ge=0, lt=2**63, description="The `cursor` of the last reply.")
    limit: int = Field(500, ge=1, le=RESULTS)


class Move(Body):
    city: Text | None = Field(description="Null withdraws the home that was set for `since`.")
    since: date | None = Field(None, description="Absent for from the beginning.")


@dataclass(frozen=True)
class Homes:
    homes: list[Home]


@blueprint.get("/status")
@blueprint.doc(responses=json_reply(Status, "The state of the library."))
def status() -> Response:
    """Count items and pending work"""
    return jsonify(library().status())


@blueprint.get("/changes")
@blueprint.input(Cursor, location="query", arg_name="query")
@blueprint.doc(responses=json_reply(Changes, "One page of changes."))
def changes(query: Cursor) -> Response:
    """List what changed since a cursor"""
    return jsonify(library().changes(query.since, query.limit))


@blueprint.get("/homes")
@blueprint.doc(responses=json_reply(Homes, "Homes over the years."))
def homes() -> Response:
    """List the owner's home cities"""
    return jsonify(Homes(library().homes()))


@blueprint.put("/homes")
@blueprint.input(Move, arg_name="body")
@blueprint.doc(responses=json_reply(Homes, "Homes over the years."))
def set_home(body: Move) -> Response:
    """Set or withdraw a home city"""
    return jsonify(Homes(library().set_home(body.city, body.since)))
