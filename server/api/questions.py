"""Asking and searching."""

from pydantic import Field

from memexqa.replies.answers import Answer
from server.api.inputs import Body, Text
from server.context import library
from server.routes import Routes

routes = Routes("questions")


class Question(Body):
    question: Text
    conversation: Text | None = Field(None, description="From an earlier answer, to follow it up.")
    choices: list[Text] = Field([], description="Restricts the answer to these options.")


@routes.post("/ask")
@routes.body(Question)
@routes.returns("The answer; `value` is null when the library holds none.")
def ask(body: Question) -> Answer:
    """Answer a question, with evidence"""
    conversation = library().start_conversation() if body.conversation is None else body.conversation
    return library().ask(body.question, choices=body.choices, conversation=conversation)
