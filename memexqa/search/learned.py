"""What a lesson has learned, and the tags that follow from it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import msgspec
import numpy as np
from sqlalchemy import Connection, Row, select

from ingest.teaching import Lesson
from memexqa.catalog import lessons, schema
from memexqa.catalog.database import rows_in
from memexqa.catalog.vectors import read_vectors
from memexqa.replies import Item
from vqe.calibration import SHOWN, sigmoid
from vqe.models import Model
from vqe.vectors import project

Listed = TypeVar("Listed", bound=Item)


class Learned(msgspec.Struct):
    """A lesson's detector: one taught from examples, or a text's vector after "not this"."""

    taught: Lesson | None = None
    nudged: list[float] | None = None


def learned_in(lesson: Row | None, model: Model) -> Learned:
    """Nothing, if there is no lesson or another model learned it."""
    if lesson is None or lesson.model.split()[0] != model.id:
        return Learned()
    return msgspec.json.decode(lesson.detector, type=Learned)


def with_lessons(connection: Connection, model: Model, items: Sequence[Listed]) -> list[Listed]:
    """Adds taught concepts to items' own, and takes rejected ones away. So a lesson needs no pass over the library."""
    if not items or not (given := connection.execute(select(schema.lessons)).all()):
        return list(items)
    named = rows_in(connection, select(schema.items), schema.items.c.uid, [item.id for item in items])
    at = {row.uid: row.id for row in named}
    ids = [at[item.id] for item in items]
    stored, vocabulary = read_vectors(connection, ids, model.id), model.bank().vocabulary
    concepts = {item_id: dict(item.concepts) for item_id, item in zip(ids, items, strict=True)}
    for lesson in given:
        number = vocabulary.find(lesson.name)
        name = lesson.name if number is None else vocabulary.names[number]
        scores: dict[int, float] = {}
        if (taught := learned_in(lesson, model).taught) and stored.positions:
            cosines = project(stored.wholes, stored.regions, np.array(taught.vector, np.float32))
            found = sigmoid(taught.scores(cosines, stored.backgrounds())).tolist()
            scores = {ids[position]: score for position, score in zip(stored.positions, found, strict=True)}
        scores |= dict.fromkeys(lessons.example_items(connection, lesson.concept), 1.0)
        scores |= dict.fromkeys(lessons.rejected_items(connection, lesson.concept), 0.0)
        for item_id in scores.keys() & concepts.keys():
            concepts[item_id][name] = round(scores[item_id], 4)
    ranked = (sorted(concepts[item_id].items(), key=lambda pair: -pair[1]) for item_id in ids)
    return [
        replace(item, concepts={name: score for name, score in pairs if score >= SHOWN})
        for item, pairs in zip(items, ranked, strict=True)
    ]
