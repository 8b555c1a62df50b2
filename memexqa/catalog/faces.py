"""Reads people and faces as the owner sees them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Row, func, select

from ingest.sidecars.names import fold
from memexqa.catalog.database import Database, rows_in
from memexqa.catalog.facts import births
from memexqa.catalog.schema import contents, items, labels, listings
from memexqa.catalog.schema.faces import face_groups, face_marks, faces, renamings
from memexqa.errors import NotFound, Unavailable
from memexqa.replies.people import Face, Person

Who = int | str  # a face's id, or a name

IS_MAIN = (listings.c.item_id == contents.c.item_id) & (listings.c.hash == contents.c.hash)
IS_PERSON = labels.c.field == "person"
SHOWN = faces.c.shown.is_(True)
PLACED = select(faces, items.c.uid, listings.c.day).select_from(
    faces.join(contents).join(listings, IS_MAIN).join(items, items.c.id == listings.c.item_id)
)
_IN_SIGHT = IS_PERSON & labels.c.item_id.not_in(select(listings.c.item_id).where(listings.c.hidden.is_(True)))


def pack(vector: np.ndarray) -> bytes:
    return vector.astype("<f2").tobytes()


def unpack(row: Row) -> np.ndarray:
    """The vector of a face or a mark."""
    return np.frombuffer(row.vector, "<f2").astype(np.float32)


def mark_on(face: Row) -> dict[str, Any]:
    """The columns by which a mark finds this face again."""
    return {column: getattr(face, column) for column in ("hash", "box", "model", "vector")}


def read_renamings(connection: Connection) -> dict[str, str]:
    return dict(map(tuple, connection.execute(select(renamings))))


def known_name(connection: Connection, name: str) -> str | None:
    """As the library spells it, in whatever letter case it is given."""
    names = select(labels.c.name).where(IS_PERSON)
    if connection.scalar(names.where(labels.c.name == name).limit(1)) or name in births(connection):
        return name  # a mistaken birth date can take a name off every photo
    return next((known for known in connection.scalars(names.distinct()).all() if fold(known) == fold(name)), None)


def find_faces(connection: Connection, face_ids: Sequence[int]) -> list[Row]:
    """Each once."""
    found = {row.id: row for row in rows_in(connection, PLACED, faces.c.id, {n for n in face_ids if 0 < n < 2**63})}
    if unknown := [face_id for face_id in face_ids if face_id not in found]:
        raise NotFound(f"No face has the id {unknown[0]}.")
    return list(found.values())


def identify(connection: Connection, who: Who) -> tuple[str | None, ColumnElement[bool]]:
    """A person's name, and what their faces have in common."""
    if isinstance(who, int):
        face = find_faces(connection, [who])[0]
        if (name := face.name) is None:
            return None, _unnamed_in(face.group_id)
    elif (name := known_name(connection, who)) is None:
        raise NotFound(f"No one is called {who!r}.")
    return name, faces.c.name == name


def read_person(connection: Connection, who: Who) -> Person:
    name, theirs = identify(connection, who)
    if name:
        return describe_person(connection, name)
    return _people(connection, [(None, theirs, connection.scalar(select(func.count()).where(theirs, SHOWN)) or 0)])[0]


def describe_person(connection: Connection, name: str) -> Person:
    """Even if no item has the name any more."""
    count = connection.scalar(select(func.count()).where(_IN_SIGHT, labels.c.name == name)) or 0
    return _people(connection, [(name, faces.c.name == name, count)])[0]


def list_people(connection: Connection, limit: int, offset: int, least: int) -> list[Person]:
    count = func.count()
    named = select(labels.c.name, count).where(_IN_SIGHT).group_by(labels.c.name).order_by(count.desc(), labels.c.name)
    names = connection.execute(named).all()
    found = [(name, faces.c.name == name, photos) for name, photos in names[offset : offset + limit]]
    if room := limit - len(found):
        groups = (
            select(faces.c.group_id, count)
            .where(faces.c.name.is_(None), SHOWN)
            .group_by(faces.c.group_id)
            .having(count >= least)
            .order_by(count.desc(), faces.c.group_id)
        )
        page = connection.execute(groups.limit(room).offset(max(0, offset - len(names))))
        found += [(None, _unnamed_in(group_id), photos) for group_id, photos in page]
    return _people(connection, found)


def faces_of(connection: Connection, who: Who, limit: int, offset: int) -> list[Face]:
    page = select(faces.c.id).where(identify(connection, who)[1], SHOWN).order_by(faces.c.likeness, faces.c.id)
    query = PLACED.where(faces.c.id.in_(page.limit(limit).offset(offset))).order_by(faces.c.likeness, faces.c.id)
    return [_face(row) for row in connection.execute(query)]


def faces_in(connection: Connection, listing: Row) -> list[Face]:
    found = map(_face, connection.execute(PLACED.where(faces.c.hash == listing.hash)))
    return sorted(found, key=lambda face: face.box)


def export(connection: Connection) -> Iterator[dict[str, Any]]:
    """What the owner said, without the vectors."""
    marks = select(face_marks, items.c.uid).select_from(face_marks.join(contents).join(items)).order_by(face_marks.c.id)
    for row in connection.execute(marks):
        yield {"type": "face", "item": row.uid, "sha256": row.hash, "box": list(row.box), "name": row.name}
    for spelling, name in read_renamings(connection).items():
        yield {"type": "renaming", "spelling": spelling, "name": name}


def scrub(database: Database) -> None:
    """Takes deleted faces, and the names that they gave to items, out of the database's files."""
    if not database.purge([faces, face_groups, face_marks, renamings, listings, labels]):
        raise Unavailable(
            "The faces are deleted, but another program is reading the library, so traces of them remain in its "
            "files. Stop that program, and erase them again."
        )


def _unnamed_in(group_id: int) -> ColumnElement[bool]:
    return faces.c.name.is_(None) & (faces.c.group_id == group_id)


def _people(connection: Connection, found: list[tuple[Any, ColumnElement[bool], int]]) -> list[Person]:
    born, renamed = births(connection), read_renamings(connection)
    people = []
    for name, theirs, count in found:
        # An unnamed group is sorted afresh, or the index by quality would be walked over all unnamed faces.
        quality = faces.c.quality if name else faces.c.quality + 0
        cover = connection.scalar(select(faces.c.id).where(theirs, SHOWN).order_by(quality.desc()).limit(1))
        spellings = sorted(spelling for spelling in renamed if renamed[spelling] == name)
        people.append(Person(cover, name, count, cover, born.get(name), spellings))
    return people


def _face(row: Row) -> Face:
    return Face(row.id, row.uid, list(row.box), row.name, row.source)
