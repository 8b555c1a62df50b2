"""Keeps what is learned from the search log."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection, Row, delete, insert, select

from memexqa.catalog.database import chunks, execute_many
from memexqa.catalog.schema.searches import habits, imported_queries, tuned_networks
from memexqa.catalog.searches import NETWORK, revise
from memexqa.catalog.settings import read_setting
from vqe.queries.mining import Pair
from vqe.queries.network import DEFAULT_NETWORK, KINDS, Network, shipped_network
from vqe.queries.terms import query_key


def chosen_network(connection: Connection) -> Network:
    """As it is shipped."""
    chosen = read_setting(connection, NETWORK)
    return shipped_network(next((kind for kind in KINDS if kind == chosen), DEFAULT_NETWORK))


def tuned_network(connection: Connection) -> Network | None:
    """Nothing, if it was tuned from the other network, or from an earlier release's."""
    base = chosen_network(connection).id
    stored = connection.scalar(select(tuned_networks.c.weights).where(tuned_networks.c.base == base))
    return Network.from_bytes(stored) if stored else None


def save_network(connection: Connection, base: Network, tuned: Network) -> None:
    connection.execute(delete(tuned_networks))
    connection.execute(insert(tuned_networks).values(base=base.id, weights=tuned.to_bytes()))


def imported_pairs(connection: Connection) -> list[Pair]:
    rows = connection.execute(select(imported_queries).order_by(imported_queries.c.key))
    return [Pair(row.query, row.labels) for row in rows]


def save_imported(connection: Connection, pairs: Sequence[Pair]) -> None:
    """A query that was imported before takes its new labels."""
    rows = {query_key(pair.query): {"query": pair.query, "labels": pair.labels} for pair in pairs}
    for keys in chunks(rows):
        connection.execute(delete(imported_queries).where(imported_queries.c.key.in_(keys)))
    execute_many(connection, insert(imported_queries), [{"key": key} | row for key, row in rows.items()])


def habit_subjects(connection: Connection, model: str) -> Sequence[Row]:
    """As `key`, `subject` and `vector`."""
    query = select(*habits.c["key", "subject", "vector"]).where(habits.c.model == model)
    return connection.execute(query.order_by(habits.c.key)).all()


def read_habit(connection: Connection, key: str) -> str:
    return connection.scalars(select(habits.c.detector).where(habits.c.key == key)).one()


def save_habit(connection: Connection, key: str, subject: str, vector: np.ndarray, model: str, detector: str) -> None:
    connection.execute(delete(habits).where(habits.c.key == key))
    row = {"subject": subject, "vector": vector.astype("<f2").tobytes(), "model": model, "detector": detector}
    connection.execute(insert(habits).values(key=key, **row))
    revise(connection)
