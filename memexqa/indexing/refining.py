"""Improves the shipped detectors on the owner's own photos, captions, tags and album names."""

import hashlib
import random
from dataclasses import dataclass, replace

import numpy as np
from sqlalchemy import delete, func, insert, select

from memexqa.catalog.database import Database, execute_many, rows_in
from memexqa.catalog.listing import VISIBLE, count_items
from memexqa.catalog.schema import listings, refinements
from memexqa.catalog.settings import read_setting, write_setting
from memexqa.catalog.vectors import read_vectors
from memexqa.indexing.derived.terms import texts_of
from vqe.bank import Bank
from vqe.models import ImageEncoder, Model, TextEncoder

FEWEST_ITEMS = 200  # below this, held-out photos are too few to prove a gain
MOST_ITEMS = 4000
GROWTH = 1.5  # it learns again each time the library has grown by this factor


@dataclass
class _Refined:
    base: Model
    own_bank: Bank
    id: str
    width: int

    def image_encoder(self) -> ImageEncoder:
        return self.base.image_encoder()

    def text_encoder(self) -> TextEncoder:
        return self.base.text_encoder()

    def bank(self) -> Bank:
        return self.own_bank

    def hints(self, parts: np.ndarray) -> frozenset[str]:
        return self.base.hints(parts)


def refined(database: Database, model: Model) -> Model:
    """`model`, with this library's detectors in its bank."""
    bank = model.bank()
    with database.reading() as connection:
        own = select(refinements).where(refinements.c.bank == bank.id).order_by(refinements.c.concept)
        rows = connection.execute(own).all()
    if not rows:
        return model
    detectors = bank.detectors.copy()
    for row in rows:
        detectors[bank.vocabulary.numbers[row.concept]] = np.frombuffer(row.vector, "<f4")
    revision = hashlib.sha256(b"".join(row.vector for row in rows)).hexdigest()[:8]
    return _Refined(model, replace(bank, id=f"{bank.id}+{revision}", detectors=detectors), model.id, model.width)


def refine_if_due(database: Database, model: Model) -> bool:
    """Whether the library's detectors changed."""
    bank = model.bank()
    with database.reading() as connection:
        learned_with, _, learned_at = (read_setting(connection, "refined") or "").rpartition(" ")
        enough = max(FEWEST_ITEMS, GROWTH * int(learned_at) if learned_with == bank.id else 0)
        # The highest id bounds the count, and costs nothing.
        highest = connection.scalar(select(func.max(listings.c.item_id))) or 0
        if highest < enough or (count := count_items(connection)) < enough:
            return False
        # Photos with words come first, since only they can show that a change is a gain.
        has_words = listings.c.title.is_not(None) | listings.c.description.is_not(None)
        has_words |= (listings.c.tags != []) | (listings.c.albums != [])
        ranked = [tuple(row) for row in connection.execute(select(listings.c.item_id, has_words).where(VISIBLE))]
        random.Random(0).shuffle(ranked)
        ids = [item_id for item_id, _ in sorted(ranked, key=lambda row: not row[1])[:MOST_ITEMS]]
        listed = {row.item_id: row for row in rows_in(connection, select(listings), listings.c.item_id, ids)}
        # In order of time, so that the halves which validate each other do not share events.
        ids.sort(key=lambda item_id: listed[item_id].taken_at)
        stored = read_vectors(connection, ids, model.id)
    from ingest.detectors import refine

    texts = [texts_of(listed[ids[at]]) for at in stored.positions]
    better = refine(bank, stored.parts(model.width), texts) if any(any(text.values()) for text in texts) else {}
    names = bank.vocabulary.names
    rows = [{"concept": names[n], "bank": bank.id, "vector": row.astype("<f4").tobytes()} for n, row in better.items()]
    with database.writing() as connection:
        dropped = connection.execute(delete(refinements)).rowcount
        execute_many(connection, insert(refinements), rows)
        write_setting(connection, "refined", f"{bank.id} {count}")
    return bool(rows or dropped)
