"""Turns a search log into training pairs: a query, and the concepts that its clicks say it means."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from vqe.queries.terms import query_key

MIN_USERS = 3
TOP_RANKS = 30
MOST_LABELS = 10


class Click(NamedTuple):
    user: Hashable
    query: str
    item: Hashable | None  # None for a search that led to no click
    rank: int | None = None  # from 1


class Pair(NamedTuple):
    query: str
    labels: dict[str, float]  # by concept's name, in (0, 1]
    clicked: Collection[Hashable] = ()


class Population(NamedTuple):
    """The items that might have been clicked."""

    size: int
    holders: Callable[[str], int]  # how many of them show a concept
    concepts: Mapping[Any, Collection[str]]  # of the clicked ones, at least

    @classmethod
    def of(cls, concepts: Mapping[Any, Collection[str]]) -> "Population":
        return cls(len(concepts), Counter(name for names in concepts.values() for name in names).__getitem__, concepts)


def mine(clicks: Iterable[Click], population: Population, min_users: int = MIN_USERS) -> list[Pair]:
    """Spellings of one query count together, under the first. A label is its share of the highest information."""
    spellings: dict[str, str] = {}
    users: dict[str, set[Hashable]] = defaultdict(set)
    clicked: dict[str, set[Hashable]] = defaultdict(set)
    keys: dict[str, str] = {}
    for user, query, item, rank in clicks:
        if key := keys.get(query) or keys.setdefault(query, query_key(query)):
            spellings.setdefault(key, query)
            users[key].add(user)
            if item in population.concepts and (rank is None or rank <= TOP_RANKS):
                clicked[key].add(item)
    pairs = (
        Pair(spellings[k], _labels(items, population), items)
        for k, items in clicked.items()
        if len(users[k]) >= min_users
    )
    return [pair for pair in pairs if pair.labels]


def association(table: np.ndarray) -> np.ndarray:
    """Mutual information in nats of tables [..., clicked or not, concept present or not].

    It is 0 where clicks avoid the concept, which plain mutual information would reward as much.
    """
    joint = table / table.sum(axis=(-2, -1), keepdims=True)
    apart = joint.sum(axis=-1, keepdims=True) * joint.sum(axis=-2, keepdims=True)
    information = (joint * np.log(np.maximum(joint, 1e-300) / np.maximum(apart, 1e-300))).sum(axis=(-2, -1))
    return np.where(joint[..., 0, 0] > apart[..., 0, 0] + 1e-12, information, 0)


def _labels(items: Collection[Hashable], population: Population) -> dict[str, float]:
    counts = Counter(name for item in items for name in population.concepts[item])
    names = sorted(counts)
    both = np.array([counts[name] for name in names])
    unclicked = np.maximum(np.array([population.holders(name) for name in names]) - both, 0)
    neither = np.maximum(population.size - len(items) - unclicked, 0)
    information = association(np.stack([both, len(items) - both, unclicked, neither], axis=-1).reshape(-1, 2, 2))
    best = [at for at in np.argsort(-information, kind="stable")[:MOST_LABELS].tolist() if information[at] > 0]
    return {names[at]: round(float(information[at] / information[best[0]]), 3) for at in best}
