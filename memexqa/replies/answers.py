"""What a question returns."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

from memexqa.replies import Item

# "clarify" is a question back, and "noted" the reply to a statement.
AnswerKind = Literal["show", "when", "where", "who", "count", "duration", "yes_no", "what", "clarify", "noted"]
AnswerValue = bool | int | date | str | list[str] | None
ChipKind = Literal["operation", "content", "time", "place", "person", "album", "kind", "event"]
Part = dict[str, Any]  # one part of a plan, as JSON


@dataclass(frozen=True)
class Cited(Item):
    moment: float | None  # seconds into a video


@dataclass(frozen=True)
class Chip:
    """One part of how the question was read. The parts, edited, can be asked again."""

    kind: ChipKind
    label: str
    part: Part


@dataclass(frozen=True)
class Period:
    label: str  # "2023" or "2023-05"
    count: int


@dataclass(frozen=True)
class Option:
    """A reply to a question back. To choose it, ask its label with its plan."""

    label: str
    plan: list[Part] | None


@dataclass(frozen=True)
class Answer:
    question: str
    kind: AnswerKind
    value: AnswerValue
    text: str
    confidence: float
    evidence: list[Cited]
    unread: int  # files that indexing has not reached, and that could change the answer
    took_ms: float
    conversation: str | None = None
    total: int = 0  # the items that the answer rests on, of which `evidence` may be only the first
    doubtful: list[Cited] = field(default_factory=list)  # they might fit, and the answer does not rest on them
    chips: list[Chip] = field(default_factory=list)
    series: list[Period] = field(default_factory=list)  # a count over time, oldest first
    options: list[Option] = field(default_factory=list)
    place_is_estimate: bool = False  # it comes from photos taken around the same time, or from words
    date_is_guess: bool = False  # it is only when a file was last modified


@dataclass(frozen=True)
class Conversation:
    id: str
    title: str  # its first question
    started_at: str
    last_asked_at: str
    turns: int


@dataclass(frozen=True)
class Fact:
    """Something that the owner asked to be remembered: who someone is to them, or when they were born."""

    id: int
    name: str
    relation: str | None  # "me", "brother", "dog"
    born: date | None
    text: str
