"""The part of `Library` that answers questions, and keeps conversations and what it was told."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

import msgspec

from memexqa.catalog import conversations, facts
from memexqa.errors import BadInput
from memexqa.library.core import Core, checked, since
from memexqa.replies.answers import Answer, Cited, Conversation, Fact, Part

MOST_LISTED = 1000
MOST_SUGGESTIONS = 50


class Asking:
    """The answering modules bring FAISS and a tokenizer, so each method imports what it needs."""

    _core: Core

    def ask(
        self,
        question: str,
        *,
        choices: Sequence[str] = (),
        conversation: str | None = None,
        look: bool = True,
        plan: Sequence[Part] | None = None,
        on_evidence: Callable[[list[Cited]], object] | None = None,
    ) -> Answer:
        """An answer with its evidence. In a `conversation`, a follow-up refines the last question.

        A `plan`, made of the parts of an answer's chips, is run in place of reading the question.
        `on_evidence` gets the photos that were found, before a slow reader turns to them.
        """
        from memexqa.answers.answering import Question, answer
        from memexqa.answers.following import Context

        started, text = time.perf_counter(), checked(question, "question")
        asked = Question(text, [checked(choice, "choice") for choice in choices], look, plan, on_evidence)
        with self._core.view() as view:
            stored = None if conversation is None else conversations.last_context(view.connection, conversation)
            outcome = answer(view, asked, msgspec.json.decode(stored, type=Context) if stored else None)
        reply = replace(outcome.answer, conversation=conversation, took_ms=since(started))
        if outcome.change or conversation is not None:
            with self._core.database.writing() as connection:
                if outcome.change:
                    outcome.change(connection)
                if conversation is not None:
                    context = msgspec.json.encode(outcome.context).decode() if outcome.context else None
                    conversations.add_turn(connection, conversation, reply, context)
        return replace(reply, question=question)

    def suggestions(self, limit: int = 6) -> list[str]:
        """Questions about this library's own subjects, places and people, each of which has an answer."""
        from memexqa.answers.suggesting import suggest

        if not 0 <= limit <= MOST_SUGGESTIONS:
            raise BadInput(f"Ask for 0 to {MOST_SUGGESTIONS} suggestions.")
        with self._core.view() as view:
            return suggest(view, limit)

    def start_conversation(self) -> str:
        with self._core.database.writing() as connection:
            return conversations.start(connection)

    def conversations(self, limit: int = 100, offset: int = 0) -> list[Conversation]:
        """The latest first."""
        if not (0 <= limit <= MOST_LISTED and 0 <= offset < 2**31):
            raise BadInput(f"The limit is 0 to {MOST_LISTED:,}, and the offset a count of conversations.")
        with self._core.database.reading() as connection:
            return conversations.list_conversations(connection, limit, offset)

    def conversation(self, conversation: str) -> list[Answer]:
        """Its answers as they were given, oldest first."""
        with self._core.database.reading() as connection:
            return conversations.read_conversation(connection, conversation)

    def delete_conversation(self, conversation: str) -> None:
        with self._core.database.writing() as connection:
            conversations.remove(connection, conversation)

    def facts(self) -> list[Fact]:
        with self._core.database.reading() as connection:
            return facts.list_facts(connection)

    def remember(self, name: str, relation: str) -> Fact:
        """That `name` is the owner's `relation`, such as "brother" or "dog"; or, with "me", the owner."""
        from memexqa.answers.statements import remember

        with self._core.database.writing() as connection:
            return remember(connection, checked(name, "name"), checked(relation, "relation"))

    def remember_birth(self, name: str, day: date) -> Fact:
        from memexqa.answers.statements import remember_birth

        with self._core.database.writing() as connection:
            return remember_birth(connection, checked(name, "name"), day)

    def forget_fact(self, fact_id: int) -> None:
        from memexqa.answers.statements import forget

        with self._core.database.writing() as connection:
            forget(connection, fact_id)
