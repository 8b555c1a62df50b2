"""What the owner taught: example photos under a name, and results that they marked "not this"."""

from collections.abc import Sequence
from datetime import UTC
from typing import NamedTuple

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from memexqa.catalog.database import execute_many, utc_now
from memexqa.catalog.schema import contents, examples, items, lessons, rejections
from memexqa.replies import Lesson
from vqe.vocabulary import Vocabulary
from vqe.words import stemmed


class Example(NamedTuple):
    hash: str
    path: str
    whole: bytes
    regions: bytes


def concept_key(text: str, vocabulary: Vocabulary) -> str:
    """The same for every spelling, plural and synonym of a concept."""
    number = vocabulary.find(text)
    return " ".join(stemmed(text if number is None else vocabulary.names[number]))


def read_lesson(connection: Connection, concept: str) -> Row | None:
    return connection.execute(select(lessons).where(lessons.c.concept == concept)).first()


def taught_names(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(lessons.c.name).where(lessons.c.concept.in_(select(examples.c.concept)))).all()


def read_examples(connection: Connection, concept: str) -> list[Example]:
    query = select(*examples.c[Example._fields]).where(examples.c.concept == concept).order_by(examples.c.hash)
    return [Example(*row) for row in connection.execute(query)]


def example_items(connection: Connection, concept: str) -> Sequence[int]:
    held = select(contents.c.item_id).join(examples, examples.c.hash == contents.c.hash)
    return connection.scalars(held.where(examples.c.concept == concept, contents.c.item_id.is_not(None))).all()


def rejected_items(connection: Connection, concept: str) -> Sequence[int]:
    merged = select(func.coalesce(items.c.merged_into, items.c.id)).join(rejections, rejections.c.item_id == items.c.id)
    return connection.scalars(merged.where(rejections.c.concept == concept).distinct()).all()


def outdated_lessons(connection: Connection, model: str, version: str) -> list[tuple[str, str]]:
    """Concepts and names. A lesson's version is its model's id, a space, and whatever else it was learned with."""
    outdated = lessons.c.model.startswith(f"{model} ", autoescape=True) & (lessons.c.model != version)
    return [
        (row.concept, row.name) for row in connection.execute(select(*lessons.c["concept", "name"]).where(outdated))
    ]


def update_lesson(connection: Connection, concept: str, version: str, detector: str) -> bool:
    learned = update(lessons).where(lessons.c.concept == concept).values(model=version, detector=detector)
    return bool(connection.execute(learned).rowcount)


def save_lesson(connection: Connection, concept: str, name: str, version: str, detector: str) -> None:
    if not update_lesson(connection, concept, version, detector):
        new = {"concept": concept, "name": name, "taught_at": utc_now(), "model": version, "detector": detector}
        connection.execute(insert(lessons).values(new))


def add_examples(connection: Connection, concept: str, given: Sequence[Example]) -> None:
    execute_many(connection, insert(examples), [example._asdict() | {"concept": concept} for example in given])


def add_rejection(connection: Connection, concept: str, item_id: int) -> None:
    if item_id not in rejected_items(connection, concept):
        connection.execute(insert(rejections).values(concept=concept, item_id=item_id))


def forget_lesson(connection: Connection, concept: str) -> bool:
    return bool(connection.execute(delete(lessons).where(lessons.c.concept == concept)).rowcount)


def list_lessons(connection: Connection, concept: str | None = None) -> list[Lesson]:
    query = select(*lessons.c["concept", "name", "taught_at"]).order_by(lessons.c.concept)
    found = []
    for key, name, taught_at in map(
        tuple, connection.execute(query.where(lessons.c.concept == concept) if concept else query).all()
    ):
        paths = connection.scalars(select(examples.c.path).where(examples.c.concept == key).order_by(examples.c.path))
        rejected = connection.scalars(select(items.c.uid).where(items.c.id.in_(rejected_items(connection, key))))
        found.append(Lesson(name, list(paths), list(rejected), taught_at.replace(tzinfo=UTC).isoformat("T", "seconds")))
    return found
