"""What `Library.search_log` returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Click:
    item: str
    rank: int | None  # from 1


@dataclass(frozen=True)
class LoggedSearch:
    query: str
    searched_at: str
    total: int | None
    clicks: list[Click]


@dataclass(frozen=True)
class SearchLogState:
    enabled: bool
    searches: int
    clicks: int
    network: str
    learned: list[str]  # the queries whose photos it knows
    tuned: bool  # whether a fine-tuned network is in use


@dataclass(frozen=True)
class Training:
    queries: int  # that were learned from
    validation_before: float  # mAP of concepts on the shipped validation set
    validation_after: float
    kept: bool
    unknown_clicks: int = 0  # of another system's log, on photos that neither it nor the library describes
