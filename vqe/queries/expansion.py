"""What a query becomes."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Matcher = Literal["exact", "wordnet", "word_vector", "embedding"]


class Concept(NamedTuple):
    number: int
    name: str
    weight: float
    matcher: Matcher
    words: str  # those of the query that gave it


@dataclass(frozen=True)
class Expansion:
    named: tuple[Concept, ...]  # by the three matchers
    learned: tuple[Concept, ...]  # by the network
