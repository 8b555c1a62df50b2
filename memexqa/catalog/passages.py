"""What is said, heard and printed in files."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict

from sqlalchemy import Connection, delete, insert, select

from ingest.record import Passage
from memexqa.catalog.database import execute_many, rows_in
from memexqa.catalog.schema import listings
from memexqa.catalog.schema.second_pass import passages


def save_passages(connection: Connection, content_hash: str, found: Iterable[Passage]) -> None:
    execute_many(connection, insert(passages), [asdict(passage) | {"hash": content_hash} for passage in found])


def drop_passages(connection: Connection, hashes: list[str], *modalities: str) -> None:
    connection.execute(delete(passages).where(passages.c.hash.in_(hashes), passages.c.modality.in_(modalities)))


def read_passages(connection: Connection, item_ids: Iterable[int], *modalities: str) -> dict[int, list[Passage]]:
    """By item, in the order of time. Without `modalities`, of every kind."""
    query = select(listings.c.item_id, passages).join_from(listings, passages, passages.c.hash == listings.c.hash)
    if modalities:
        query = query.where(passages.c.modality.in_(modalities))
    found: dict[int, list[Passage]] = defaultdict(list)
    for row in rows_in(connection, query.order_by(passages.c.start, passages.c.id), listings.c.item_id, item_ids):
        found[row.item_id].append(
            Passage(row.modality, row.text, row.score, row.start, row.end, tuple(row.word_starts))
        )
    return found
