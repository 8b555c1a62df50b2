"""Asking, past conversations, and what the owner has told the library."""

import queue
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from flask import Response, json, stream_with_context
from pydantic import BaseModel, Field, StrictBool

from memexqa.errors import BadInput, MemexQAError
from memexqa.library import Library
from memexqa.replies.answers import Answer, Cited, Conversation, Fact
from server.api.inputs import ID, Body, Paged, Text
from server.context import library
from server.errors import log_fault
from server.openapi import file_reply
from server.routes import Routes

routes = Routes("questions")

LINES = "application/x-ndjson"


class Question(Body):
    question: Text
    conversation: Text | None = Field(None, description="From an earlier answer, to follow it up.")
    choices: list[Text] = Field([], max_length=100, description="Restricts the answer to these options.")
    look: StrictBool = Field(True, description="Whether the slow model that looks at pictures may run.")
    plan: list[dict[str, Any]] | None = Field(
        None, description='The `part`s of an answer\'s chips, as edited. `{"text": "last summer"}` may stand for one.'
    )


class Wanted(BaseModel):
    limit: int = Field(6, ge=1, le=50)


class NewFact(Body):
    """Give `relation` or `born`."""

    name: Text
    relation: Text | None = Field(None, description="Such as 'me', 'brother' or 'dog'.")
    born: date | None = None


@dataclass(frozen=True)
class Conversations:
    conversations: list[Conversation]
    next: str | None


@dataclass(frozen=True)
class Answers:
    answers: list[Answer]


@dataclass(frozen=True)
class Suggestions:
    suggestions: list[str]


@dataclass(frozen=True)
class Facts:
    facts: list[Fact]


@dataclass(frozen=True)
class Deleted:
    id: str


@routes.post("/ask")
@routes.body(Question)
@routes.returns("The answer; `value` is null when the library holds none.")
def ask(body: Question) -> Answer:
    """Answer a question, with evidence"""
    return _ask(library(), body)


@routes.post("/ask/stream")
@routes.body(Question)
@routes.doc(
    responses=file_reply(LINES, "A JSON object a line: `evidence` if a slow reader will run, then `answer` or `error`.")
)
def ask_streaming(body: Question) -> Response:
    """Answer a question, sending its evidence first"""
    asked, events = library(), queue.SimpleQueue[list[Cited] | Answer | Exception]()

    def work() -> None:
        try:
            events.put(_ask(asked, body, events.put))
        except Exception as error:
            events.put(error)

    threading.Thread(target=work, daemon=True).start()
    if isinstance(first := events.get(), Exception):
        raise first

    def lines(event: list[Cited] | Answer | Exception) -> Iterator[str]:
        while isinstance(event, list):
            yield json.dumps({"evidence": event}) + "\n"
            event = events.get()
        if isinstance(event, Exception):
            yield json.dumps({"error": str(event) if isinstance(event, MemexQAError) else log_fault(event)}) + "\n"
        else:
            yield json.dumps({"answer": event}) + "\n"

    return Response(stream_with_context(lines(first)), mimetype=LINES)


def _ask(asked: Library, body: Question, on_evidence: Callable[[list[Cited]], None] | None = None) -> Answer:
    return asked.ask(
        body.question,
        choices=body.choices,
        conversation=asked.start_conversation() if body.conversation is None else body.conversation,
        look=body.look,
        plan=body.plan,
        on_evidence=on_evidence,
    )


@routes.get("/suggestions")
@routes.query(Wanted)
@routes.returns("Questions that this library can answer.")
def suggestions(query: Wanted) -> Suggestions:
    """Suggest questions"""
    return Suggestions(library().suggestions(query.limit))


@routes.get("/conversations")
@routes.query(Paged)
@routes.returns("The latest first.")
def conversations(query: Paged) -> Conversations:
    """List past conversations"""
    return Conversations(*query.page(library().conversations))


@routes.get("/conversations/<conversation_id>")
@routes.returns("Oldest first.")
def conversation(conversation_id: str) -> Answers:
    """Read a conversation"""
    return Answers(library().conversation(conversation_id))


@routes.delete("/conversations/<conversation_id>")
@routes.returns("It is gone.")
def delete_conversation(conversation_id: str) -> Deleted:
    """Delete a conversation"""
    library().delete_conversation(conversation_id)
    return Deleted(conversation_id)


@routes.get("/facts")
@routes.returns("What the owner has said of people.")
def facts() -> Facts:
    """List remembered facts"""
    return Facts(library().facts())


@routes.post("/facts")
@routes.body(NewFact)
@routes.returns("The fact.", 201)
def remember(body: NewFact) -> Fact:
    """Remember who someone is, or when they were born"""
    if body.relation is not None and body.born is None:
        return library().remember(body.name, body.relation)
    if body.born is not None and body.relation is None:
        return library().remember_birth(body.name, body.born)
    raise BadInput("Give either relation or born.")


@routes.delete(f"/facts/<{ID}:fact_id>")
@routes.returns("The facts that remain.")
def forget(fact_id: int) -> Facts:
    """Forget a fact"""
    library().forget_fact(fact_id)
    return Facts(library().facts())
