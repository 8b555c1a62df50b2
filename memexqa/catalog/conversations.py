"""The questions asked in each conversation, and what was answered."""

import secrets

from sqlalchemy import Connection, insert, select

from memexqa.catalog.database import utc_now
from memexqa.catalog.schema import conversations, turns
from memexqa.errors import NotFound


def start(connection: Connection) -> str:
    conversation = secrets.token_hex(12)
    connection.execute(insert(conversations).values(id=conversation, started_at=utc_now()))
    return conversation


def last_subject(connection: Connection, conversation: str) -> str | None:
    if not (
        conversation.isascii() and connection.scalar(select(conversations).where(conversations.c.id == conversation))
    ):
        raise NotFound("There is no such conversation. Leave it out to start a new one.")
    latest = select(turns.c.subject).where(turns.c.conversation_id == conversation).order_by(turns.c.id.desc())
    return connection.scalar(latest.limit(1))


def add_turn(connection: Connection, conversation: str, question: str, answer: str, subject: str) -> None:
    turn = {"conversation_id": conversation, "question": question, "answer": answer, "subject": subject}
    connection.execute(insert(turns).values(asked_at=utc_now(), **turn))
