"""What a question returns."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from memexqa.replies import Item

AnswerKind = Literal["show", "when", "where", "who", "count", "duration", "yes_no", "what"]
AnswerValue = bool | int | date | str | list[str] | None


@dataclass(frozen=True)
class Answer:
    question: str
    kind: AnswerKind
    value: AnswerValue
    text: str
    confidence: float
    evidence: list[Item]
    unread: int  # files that indexing has not reached, and that could change the answer
    took_ms: float
    conversation: str | None = None
