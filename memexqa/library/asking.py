"""The part of `Library` that answers questions."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import msgspec

from memexqa.catalog import conversations
from memexqa.library.core import Core, checked, since
from memexqa.replies.answers import Answer
from memexqa.search.plan import Filter

if TYPE_CHECKING:
    pass


class Asking:
    _core: Core

    def ask(
        self, question: str, *, choices: Sequence[str] = (), conversation: str | None = None, look: bool = True
    ) -> Answer:
        """An answer with its evidence. In a `conversation`, "that" and "there" mean the previous answer's subject."""
        from memexqa.answers.answering import answer

        started, text = time.perf_counter(), checked(question, "question")
        with self._core.view() as view:
            stored = None if conversation is None else conversations.last_subject(view.connection, conversation)
            subject = msgspec.json.decode(stored, type=Filter) if stored else None
            reply, subject = answer(view, text, [checked(c, "choice") for c in choices], subject, look)
        if conversation is not None:
            with self._core.database.writing() as connection:
                conversations.add_turn(
                    connection, conversation, text, reply.text, msgspec.json.encode(subject).decode()
                )
        return replace(reply, question=question, conversation=conversation, took_ms=since(started))

    def start_conversation(self) -> str:
        with self._core.database.writing() as connection:
            return conversations.start(connection)
