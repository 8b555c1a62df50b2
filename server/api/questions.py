"""Asking and searching."""

from apiflask import APIBlueprint
from flask import Response, jsonify
from pydantic import BaseModel, Field

from memexqa.replies.answers import Answer
from memexqa.replies.searching import SearchReply
from server.api.inputs import Body, Text
from server.context import library
from server.limits import RESULTS
from server.openapi import json_reply

blueprint = APIBlueprint("questions", __name__)


class Question(Body):
    question: Text
    conversation: Text | None = Field(None, description="From an earlier answer, to follow it up.")
    choices: list[Text] = Field([], description="Restricts the answer to these options.")


class Search(BaseModel):
    q: str = Field(description="Content, people, places and times, in one phrase.")
    limit: int = Field(50, ge=1, le=RESULTS)
    cutoff: bool = Field(True, description="Whether results stop where relevance ends.")


@blueprint.post("/ask")
@blueprint.input(Question, arg_name="body")
@blueprint.doc(responses=json_reply(Answer, "The answer; `value` is null when the library holds none."))
def ask(body: Question) -> Response:
    """Answer a question, with evidence"""
    conversation = library().start_conversation() if body.conversation is None else body.conversation
    return jsonify(library().ask(body.question, choices=body.choices, conversation=conversation))


@blueprint.get("/search")
@blueprint.input(Search, location="query", arg_name="query")
@blueprint.doc(responses=json_reply(SearchReply, "Items that match, best first."))
def search(query: Search) -> Response:
    """Find items"""
    return jsonify(library().search(query.q, limit=query.limit, cutoff=query.cutoff))
