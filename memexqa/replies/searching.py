"""What a search returns."""

from dataclasses import dataclass
from typing import Literal

from memexqa.replies import Item

Order = Literal["relevance", "date"]


@dataclass(frozen=True)
class Result(Item):
    score: float
    moment: float | None  # seconds into a video
    why: dict[str, float] | None = None  # if asked for: what each modality that spoke gave, from 0 to 1


@dataclass(frozen=True)
class Why:
    """How a query was read."""

    plan: list[str]  # each condition, in words
    concepts: dict[str, float]  # that the words mapped to, with their weights
    reranked: bool


@dataclass(frozen=True)
class SearchReply:
    query: str
    total: int
    took_ms: float
    results: list[Result]
    corrected: dict[str, str]  # each typo, and the word that it was read as
    why: Why | None
    more: bool = False  # whether the search stopped at `total`, with matches left that a later page would find
