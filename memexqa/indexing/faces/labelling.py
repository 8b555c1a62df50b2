"""Keeps the names of groups, of faces and of items in step, touching only the photos that a change reaches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from ingest.record import Region
from ingest.sidecars.names import fold
from memexqa.catalog.changes import log_changes
from memexqa.catalog.database import chunks, execute_many
from memexqa.catalog.faces import IS_PERSON
from memexqa.catalog.schema import labels, listings
from memexqa.catalog.schema.faces import face_groups, faces, file_names
from memexqa.indexing.faces.photos import Clue, Photo, read_photos
from memexqa.indexing.faces.voting import SETTLED, vote

AT_ONCE = 1000
MOST_CHANGES = 3  # of one group's name in one go: contradictory tags could pass a name back and forth for ever


def note_file_names(connection: Connection, said: Mapping[str, tuple[Sequence[str], Sequence[Region]]]) -> None:
    """For main contents whose listings were just written afresh, with the files' names as their people."""
    for chunk in chunks(said):
        connection.execute(delete(file_names).where(file_names.c.hash.in_(chunk)))
    rows = [{"hash": key, "names": names, "regions": regions} for key, (names, regions) in said.items() if regions]
    execute_many(connection, insert(file_names), rows)


def relabel(connection: Connection, hashes: Iterable[str], doubted: Iterable[int] = ()) -> None:
    """Names the faces of these contents afresh. `doubted` groups, and those that this puts in doubt, vote again."""
    waiting = set(doubted) | _refresh(connection, hashes)
    changes: Counter[int] = Counter()
    while waiting:
        changed = []
        for group_id in sorted(waiting):
            if changes[group_id] < MOST_CHANGES and _revote(connection, group_id):
                changes[group_id] += 1
                changed += photos_in(connection, group_id)
        waiting = _refresh(connection, changed)


def photos_in(connection: Connection, group_id: int) -> list[str]:
    return list(connection.scalars(select(faces.c.hash).where(faces.c.group_id == group_id)))


def _revote(connection: Connection, group_id: int) -> bool:
    """Returns whether the name changed."""
    this = face_groups.c.id == group_id
    before = connection.execute(select(*face_groups.c["name", "strength"]).where(this)).first()
    name, strength = vote(connection, group_id)
    if before is None or before == (name, strength):
        return False
    connection.execute(update(face_groups).where(this).values(name=name, strength=strength))
    return name != before.name


def _refresh(connection: Connection, hashes: Iterable[str]) -> set[int]:
    """Returns the groups whose vote may now go otherwise."""
    doubted: set[int] = set()
    for chunk in chunks(set(hashes), AT_ONCE):
        photos = read_photos(connection, chunk)
        gone = faces.c.hash.in_(set(chunk) - photos.keys())
        doubted.update(connection.scalars(select(faces.c.group_id).where(gone, faces.c.clue > Clue.NONE)))
        connection.execute(update(faces).where(gone).values(clue=Clue.NONE, shown=False, name=None, source=None))
        doubted.update(group_id for photo in photos.values() for group_id in _doubts(photo))
        _write_faces(connection, photos.values())
        _write_people(connection, photos.values())
    return doubted


def _doubts(photo: Photo) -> Iterator[int]:
    claims = Counter(fold(face.group_name) for face in photo.faces if face.group_name)
    for face in photo.faces:
        clue = photo.clue(face)
        named = [photo.told[face.id][1]] if face.id in photo.told else photo.listed
        agrees = face.strength >= SETTLED and face.group_name in named and clue >= face.clue
        if claims[fold(face.group_name or "")] > 1 or ((clue or face.clue) and not agrees):
            yield face.group_id


def _write_faces(connection: Connection, photos: Iterable[Photo]) -> None:
    rows = []
    for photo in photos:
        for face in photo.faces:
            name, source = photo.names[face.id]
            row = {"clue": photo.clue(face), "shown": not photo.listing.hidden, "name": name, "source": source}
            if any(getattr(face, column) != value for column, value in row.items()):
                rows.append(row | {"face": face.id})
    execute_many(connection, update(faces).where(faces.c.id == bindparam("face")), rows)


def _write_people(connection: Connection, photos: Iterable[Photo]) -> None:
    changed = [(photo.listing, people) for photo in photos if (people := photo.people()) != photo.listing.people]
    if not changed:
        return
    first_time = [{"hash": old.hash, "names": old.people, "regions": []} for old, _ in changed if old.names is None]
    execute_many(connection, insert(file_names), first_time)
    rows = [{"item": old.item_id, "people": people} for old, people in changed]
    execute_many(connection, update(listings).where(listings.c.item_id == bindparam("item")), rows)
    execute_many(connection, delete(labels).where(labels.c.item_id == bindparam("item"), IS_PERSON), rows)
    named = [{"item_id": old.item_id, "field": "person", "name": name} for old, people in changed for name in people]
    execute_many(connection, insert(labels), named)
    log_changes(connection, [old.item_id for old, _ in changed])
