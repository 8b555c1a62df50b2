"""What the owner says of people and faces. It outranks the files and the model."""

from collections.abc import Sequence

from sqlalchemy import Connection, Row, delete, insert, select, update

from memexqa.catalog import facts
from memexqa.catalog.database import chunks, execute_many, rows_in
from memexqa.catalog.faces import IS_PERSON, PLACED, Who, identify, mark_on, read_renamings
from memexqa.catalog.schema import labels, listings
from memexqa.catalog.schema.faces import face_groups, face_marks, faces, file_names, renamings
from memexqa.errors import BadInput, NotFound
from memexqa.indexing.faces.grouping import move, new_group
from memexqa.indexing.faces.labelling import AT_ONCE, photos_in, relabel
from memexqa.indexing.faces.photos import read_photos


def name_person(connection: Connection, who: Who, name: str) -> None:
    """If the name is someone's already, the two become one."""
    old, theirs = identify(connection, who)
    if old is None:
        members = connection.execute(PLACED.where(theirs)).all()
        _refuse_if_unborn(connection, name, max(members, key=lambda face: face.day))
        _regroup(connection, members, apart=False)
        _mark(connection, members, name)
    elif old != name:
        _rename(connection, old, name)


def merge(connection: Connection, one: Who, other: Who) -> Who:
    """The name of `other` holds, if it has one. Returns who they are now."""
    (name, theirs), (other_name, others) = identify(connection, one), identify(connection, other)
    if kept := other_name or name:
        name_person(connection, one if other_name else other, kept)
        return kept
    members = connection.execute(PLACED.where(theirs | others)).all()
    _regroup(connection, members, apart=False)
    relabel(connection, [face.hash for face in members], [face.group_id for face in members])
    return other


def name_faces(connection: Connection, chosen: Sequence[Row], name: str | None) -> None:
    """Takes them out of their groups, so that later faces like them follow them."""
    if name:
        if len({face.hash for face in chosen}) < len(chosen):
            raise BadInput(f"Two of these faces are in one photo, and only one of them can be {name}.")
        _refuse_if_unborn(connection, name, min(chosen, key=lambda face: face.day))
    _regroup(connection, chosen, apart=True)
    _mark(connection, chosen, name)


def restore(connection: Connection, spelling: str) -> None:
    if (name := read_renamings(connection).get(spelling)) is None:
        raise NotFound(f"No name {spelling!r} from the files was changed.")
    connection.execute(delete(renamings).where(renamings.c.spelling == spelling))
    reconsider(connection, name)


def reconsider(connection: Connection, name: str) -> None:
    """Every photo that has this name or could have it, as after a change of the birth date."""
    groups = connection.scalars(select(face_groups.c.id).where(face_groups.c.name == name)).all()
    marked = connection.scalars(select(face_marks.c.hash).where(face_marks.c.name == name)).all()
    grouped = [key for group_id in groups for key in photos_in(connection, group_id)]
    relabel(connection, [*_photos_of(connection, name), *marked, *grouped], groups)


def erase(connection: Connection) -> None:
    """Items keep the names that their files hold."""
    for table in (faces, face_groups, face_marks):
        connection.execute(delete(table))
    relabel(connection, connection.scalars(select(file_names.c.hash)).all())


def _rename(connection: Connection, old: str, new: str) -> None:
    hashes, renamed = _photos_of(connection, old), read_renamings(connection)
    spellings = {
        spelling
        for chunk in chunks(hashes, AT_ONCE)
        for photo in read_photos(connection, chunk).values()
        for spelling in photo.spellings
    }
    if old in spellings and old not in renamed:
        connection.execute(insert(renamings).values(spelling=old, name=new))
    for table in (renamings, face_groups, face_marks):
        connection.execute(update(table).where(table.c.name == old).values(name=new))
    connection.execute(delete(renamings).where(renamings.c.spelling == renamings.c.name))
    facts.rename(connection, old, new)
    relabel(connection, hashes)
    if new in facts.births(connection):  # which may have come with the old name
        reconsider(connection, new)


def _photos_of(connection: Connection, name: str) -> list[str]:
    return list(connection.scalars(select(listings.c.hash).join(labels).where(IS_PERSON, labels.c.name == name)))


def _refuse_if_unborn(connection: Connection, name: str, face: Row) -> None:
    if (born := facts.births(connection).get(name)) and face.day < born:
        raise BadInput(f"{name} was born on {born}, after this photo of {face.day}. Correct one of the dates first.")


def _regroup(connection: Connection, members: Sequence[Row], apart: bool) -> None:
    """Into one new group, or one for each model while a new one is taking over."""
    were = rows_in(connection, select(face_groups.c.apart), face_groups.c.id, {face.group_id for face in members})
    for model in {face.model for face in members}:
        group_id = new_group(connection, model, apart or any(group.apart for group in were))
        move(connection, [face for face in members if face.model == model], group_id)


def _mark(connection: Connection, members: Sequence[Row], name: str | None) -> None:
    for some in chunks(members, AT_ONCE):
        ids = {face.id for face in some}
        outdated = [
            mark.id
            for photo in read_photos(connection, {face.hash for face in some}).values()
            for mark in photo.marks
            if (face := photo.marked_by(mark)) and face.id in ids
        ]
        connection.execute(delete(face_marks).where(face_marks.c.id.in_(outdated)))
        execute_many(connection, insert(face_marks), [mark_on(face) | {"name": name} for face in some])
    relabel(connection, [face.hash for face in members], [face.group_id for face in members])
