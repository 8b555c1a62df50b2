"""The questions asked in each conversation, and what was answered."""

import secrets
from contextlib import suppress
from dataclasses import replace
from datetime import date

import msgspec
from sqlalchemy import Connection, Row, delete, func, insert, select

from memexqa.catalog.database import utc_now
from memexqa.catalog.listing import find_listing, read_items
from memexqa.catalog.schema import conversations, turns
from memexqa.catalog.schema.talk import turn_details
from memexqa.errors import NotFound
from memexqa.replies.answers import Answer, Chip, Cited, Conversation, Option, Period

_CITED = ("evidence", "doubtful")
_RECORDS = {"chips": Chip, "series": Period, "options": Option}
_TURNS = turns.outerjoin(turn_details)


def start(connection: Connection) -> str:
    conversation = secrets.token_hex(12)
    connection.execute(insert(conversations).values(id=conversation, started_at=utc_now()))
    return conversation


def last_context(connection: Connection, conversation: str) -> str | None:
    """That of the latest turn that had one, so a statement in between loses no thread."""
    _require(connection, conversation)
    having = select(turn_details.c.context).select_from(_TURNS).where(turn_details.c.context.is_not(None))
    return connection.scalar(having.where(turns.c.conversation_id == conversation).order_by(turns.c.id.desc()).limit(1))


def add_turn(connection: Connection, conversation: str, answer: Answer, context: str | None) -> None:
    _require(connection, conversation)
    said = {"conversation_id": conversation, "question": answer.question, "answer": answer.text}
    turn = connection.execute(insert(turns).values(asked_at=utc_now(), **said).returning(turns.c.id)).scalar_one()
    cited = {name: [(item.id, item.moment) for item in getattr(answer, name)] for name in _CITED}
    kept = msgspec.json.encode(vars(answer) | cited).decode()
    connection.execute(insert(turn_details).values(turn_id=turn, answer=kept, context=context))


def list_conversations(connection: Connection, limit: int, offset: int) -> list[Conversation]:
    """The latest first. Those in which nothing was asked are left out."""
    first, last = func.min(turns.c.id).label("first"), func.max(turns.c.id).label("last")
    ends = select(first, last, func.max(turns.c.asked_at).label("asked_at"), func.count().label("turns"))
    each = ends.group_by(turns.c.conversation_id).subquery()
    query = (
        select(conversations.c.id, turns.c.question, conversations.c.started_at, each.c.asked_at, each.c.turns)
        .select_from(each.join(turns, turns.c.id == each.c.first).join(conversations))
        .order_by(each.c.last.desc())
    )
    return [
        Conversation(row.id, row.question, f"{row.started_at.isoformat()}Z", f"{row.asked_at.isoformat()}Z", row.turns)
        for row in connection.execute(query.limit(limit).offset(offset))
    ]


def read_conversation(connection: Connection, conversation: str) -> list[Answer]:
    """Items are as they are now; those since hidden or removed are left out."""
    _require(connection, conversation)
    query = select(turns.c.question, turns.c.answer, turn_details.c.answer.label("kept")).select_from(_TURNS)
    rows = connection.execute(query.where(turns.c.conversation_id == conversation).order_by(turns.c.id)).all()
    return [replace(_answer(connection, row), conversation=conversation) for row in rows]


def remove(connection: Connection, conversation: str) -> None:
    _require(connection, conversation)
    connection.execute(delete(turns).where(turns.c.conversation_id == conversation))
    connection.execute(delete(conversations).where(conversations.c.id == conversation))


def _require(connection: Connection, conversation: str) -> None:
    if not (
        conversation.isascii() and connection.scalar(select(conversations).where(conversations.c.id == conversation))
    ):
        raise NotFound("There is no such conversation. Leave it out to start a new one.")


def _answer(connection: Connection, row: Row) -> Answer:
    if row.kept is None:  # from a version that kept only the words
        return Answer(row.question, "what", None, row.answer, 0, [], 0, 0)
    kept = msgspec.json.decode(row.kept)
    with suppress(msgspec.ValidationError):  # JSON has no dates
        kept["value"] = msgspec.convert(kept["value"], date) if kept["kind"] == "when" else kept["value"]
    records = {name: [record(**fields) for fields in kept[name]] for name, record in _RECORDS.items()}
    return Answer(**kept | records | {name: _cited(connection, kept[name]) for name in _CITED})


def _cited(connection: Connection, pairs: list[tuple[str, float | None]]) -> list[Cited]:
    moments = {}
    for uid, moment in pairs:
        with suppress(NotFound):
            if not (row := find_listing(connection, uid)).hidden:
                moments[row.item_id] = moment
    items = read_items(connection, list(moments))
    return [Cited(**vars(item), moment=moment) for item, moment in zip(items, moments.values(), strict=True)]
