"""What a search returns."""

from dataclasses import dataclass

from memexqa.replies import Item


@dataclass(frozen=True)
class Result(Item):
    score: float
    moment: float | None  # seconds into a video


@dataclass(frozen=True)
class SearchReply:
    query: str
    total: int
    took_ms: float
    results: list[Result]
