"""Puts each new face into the group that it is most like, and joins groups that grow alike.

Likeness is the mean cosine over all pairs of faces, which the groups' sums give in one product. Unlike the nearest
face's cosine, it lets no chain of look-alikes lead from one person to another.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from sqlalchemy import Connection, Row, delete, func, insert, select, update

from ingest.faces import WIDTH, Face
from ingest.sidecars.names import fold
from memexqa.catalog.database import chunks, execute_many, rows_in
from memexqa.catalog.faces import mark_on, pack, unpack
from memexqa.catalog.schema.faces import face_groups, face_marks, faces
from memexqa.indexing.faces.labelling import photos_in, relabel
from memexqa.indexing.faces.photos import Clue, Photo, read_photos
from memexqa.indexing.faces.sketches import Sketches, total_of

# One pair of strangers in a thousand reaches this, most of them babies (`python -m benchmarks faces`). SFace's
# published 0.363 suits a single comparison; here each face meets every group.
ALIKE = 0.5
MIRRORED = 0.1  # one person is twice in at most this share of their photos: mirrors, collages
COMPARED = 200  # photos in which that share is measured


class Grouper:
    def __init__(self, model: str) -> None:
        self._model, self._sketches = model, Sketches(model)

    def add(self, connection: Connection, content_hash: str, found: Sequence[Face]) -> None:
        """The faces of a content that has none stored."""
        if not found:
            return
        blank = {"hash": content_hash, "model": self._model, "likeness": ALIKE, "clue": Clue.NONE, "shown": False}
        rows = [blank | {"box": face.box, "quality": face.quality, "vector": pack(face.vector)} for face in found]
        execute_many(connection, insert(faces), rows)
        self._sketches.catch_up(connection)
        if photo := read_photos(connection, [content_hash]).get(content_hash):
            _renew_marks(connection, photo)
        touched = [content_hash]
        doubted: set[int] = set()
        for group_id, near in self._place(connection, content_hash, photo):
            touched += self._absorb(connection, group_id, near, doubted)
        relabel(connection, touched, doubted)

    def _place(self, connection: Connection, content_hash: str, photo: Photo | None) -> list[tuple[int, list[int]]]:
        """No two faces of a photo join one group. Returns each group that grew, with the others near its new face."""
        new = connection.execute(select(faces).where(faces.c.hash == content_hash)).all()
        stated = {key: name for key, (clue, name) in (photo.told if photo else {}).items() if clue >= Clue.REGION}
        near = {face.id: self._groups(connection, self._sketches.shortlist(unpack(face))) for face in new}
        offers = [
            (likeness, face.id, group.id)
            for face in new
            for group in near[face.id]
            if (likeness := float(total_of(group) @ unpack(face)) / group.size) >= ALIKE
            and not (face.id in stated and _is_other(group, stated[face.id]))
        ]
        joined: dict[int, tuple[int, float]] = {}
        for likeness, face_id, group_id in sorted(offers, reverse=True):
            if all(group_id != taken for taken, _ in joined.values()):
                joined.setdefault(face_id, (group_id, likeness))
        for face in new:
            group_id, likeness = joined.get(face.id) or (new_group(connection, self._model), ALIKE)
            connection.execute(update(faces).where(faces.c.id == face.id).values(group_id=group_id, likeness=likeness))
            self._sketches.put([group_id], _resize(connection, group_id, 1, unpack(face))[None])
        return [(group_id, [group.id for group in near[face_id]]) for face_id, (group_id, _) in joined.items()]

    def _absorb(self, connection: Connection, group_id: int, near: list[int], doubted: set[int]) -> list[str]:
        """Merges the group with the likest of `near` that can be the same person. Returns the photos to name afresh."""
        groups = {group.id: group for group in self._groups(connection, near) if not group.apart}
        if (grown := groups.pop(group_id, None)) is None:
            return []
        likeness = {key: total_of(grown) @ total_of(one) / (grown.size * one.size) for key, one in groups.items()}
        for key in sorted((key for key in groups if likeness[key] >= ALIKE), key=lambda key: -likeness[key]):
            small, large = sorted((grown, groups[key]), key=lambda group: group.size)
            if not (small.strength and _is_other(large, small.name)) and not _seen_together(connection, small, large):
                touched = photos_in(connection, small.id)
                connection.execute(update(faces).where(faces.c.group_id == small.id).values(group_id=large.id))
                connection.execute(delete(face_groups).where(face_groups.c.id == small.id))
                self._sketches.put([large.id], _resize(connection, large.id, small.size, total_of(small))[None])
                doubted.add(large.id)
                return touched
        return []

    def _groups(self, connection: Connection, ids: list[int]) -> list[Row]:
        return rows_in(connection, select(face_groups).where(face_groups.c.model == self._model), face_groups.c.id, ids)


def drop(connection: Connection, hashes: Collection[str]) -> None:
    """Deletes the faces of these contents. What the owner said of them stays."""
    gone = rows_in(connection, select(faces), faces.c.hash, hashes)
    for chunk in chunks(face.id for face in gone):
        connection.execute(delete(faces).where(faces.c.id.in_(chunk)))
    _subtract(connection, gone)
    relabel(connection, {face.hash for face in gone}, {face.group_id for face in gone if face.clue})


def new_group(connection: Connection, model: str, apart: bool = False) -> int:
    empty = {"model": model, "size": 0, "total": bytes(4 * WIDTH), "strength": 0, "apart": apart}
    return int(connection.execute(insert(face_groups).returning(face_groups.c.id), empty).scalar_one())


def move(connection: Connection, moved: Sequence[Row], group_id: int) -> None:
    for chunk in chunks(face.id for face in moved):
        connection.execute(update(faces).where(faces.c.id.in_(chunk)).values(group_id=group_id))
    _resize(connection, group_id, len(moved), np.sum([unpack(face) for face in moved], axis=0))
    _subtract(connection, moved)


def _renew_marks(connection: Connection, photo: Photo) -> None:
    """A mark follows an edit by its vector, or another model by its place, so it must never be behind on both."""
    for mark in photo.marks:
        if face := photo.marked_by(mark):
            connection.execute(update(face_marks).where(face_marks.c.id == mark.id).values(mark_on(face)))


def _subtract(connection: Connection, left: Sequence[Row]) -> None:
    vectors = defaultdict(list)
    for face in left:
        vectors[face.group_id].append(unpack(face))
    for group_id, some in vectors.items():
        _resize(connection, group_id, -len(some), -np.sum(some, axis=0))


def _resize(connection: Connection, group_id: int, count: int, vectors: np.ndarray) -> np.ndarray:
    """Adds so many faces, with that sum, to the group's books. Returns its new sum. An empty group goes."""
    this = face_groups.c.id == group_id
    group = connection.execute(select(face_groups).where(this)).one()
    total = (total_of(group) + vectors).astype("<f4")
    if size := group.size + count:
        connection.execute(update(face_groups).where(this).values(size=size, total=total.tobytes()))
    else:
        connection.execute(delete(face_groups).where(this))
    return total


def _is_other(group: Row, name: str | None) -> bool:
    return bool(group.strength) and fold(group.name or "") != fold(name or "")


def _seen_together(connection: Connection, small: Row, large: Row) -> bool:
    sample = select(faces.c.hash).where(faces.c.group_id == small.id).limit(COMPARED).subquery()
    beside = select(func.count()).where(faces.c.hash == sample.c.hash, faces.c.group_id + 0 == large.id)  # by hash
    return bool((connection.scalar(beside) or 0) > MIRRORED * min(small.size, COMPARED))
