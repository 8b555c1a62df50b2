"""What one photo says of who its faces are, and the names that they get from that and from their groups."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import IntEnum
from functools import cached_property

from sqlalchemy import Connection, Row, select

from ingest.faces import overlap
from ingest.faces.regions import place
from ingest.record import Region
from ingest.sidecars.names import fold
from memexqa.catalog.database import rows_in
from memexqa.catalog.faces import IS_MAIN, read_renamings, unpack
from memexqa.catalog.facts import births
from memexqa.catalog.schema import contents, listings
from memexqa.catalog.schema.faces import face_groups, face_marks, faces, file_names
from memexqa.replies.people import Source

SAME_BOX = 0.4  # overlap; another detector draws a little differently
SAME_SHOT = 0.7  # cosine between one face in two edits of a photo
SURE = 0.6  # likeness at which a face is its group's, though its photo lists only someone else


class Clue(IntEnum):
    NONE = 0
    LISTED = 1  # the photo has names, but not which is whose
    ONLY = 2  # one name and one face
    REGION = 3
    OWNER = 4


@dataclass
class Photo:
    listing: Row  # with the columns of `file_names`
    renamed: Mapping[str, str]
    born: Mapping[str, date]
    faces: list[Row] = field(default_factory=list)  # with their group's name and strength
    marks: list[Row] = field(default_factory=list)

    @property
    def spellings(self) -> list[str]:
        """The names as the files have them."""
        return list(self.listing.people if self.listing.names is None else self.listing.names)

    @cached_property
    def listed(self) -> list[str]:
        return [self.renamed.get(name, name) for name in self.spellings]

    @cached_property
    def _regions(self) -> list[Region]:
        return [Region(self.renamed.get(one.name, one.name), one.box) for one in self.listing.regions or ()]

    @cached_property
    def _drawn(self) -> dict[int, str]:
        placed = place(self._regions, [face.box for face in self.faces])
        return {self.faces[position].id: name for position, name in placed.items()}

    @cached_property
    def unplaced(self) -> list[str]:
        """The listed names that could be any face's."""
        drawn = {fold(region.name) for region in self._regions}
        return [name for name in self.listed if fold(name) not in drawn and self.may_show(name)]

    @cached_property
    def told(self) -> dict[int, tuple[Clue, str | None]]:
        """Whom the photo itself says that a face is, by the face's id, the surest first."""
        said: list[tuple[int, Clue, str | None]] = [
            (face.id, Clue.OWNER, mark.name)
            for mark in sorted(self.marks, key=lambda mark: -mark.id)
            if (face := self.marked_by(mark))
        ]
        said += [(face_id, Clue.REGION, name) for face_id, name in self._drawn.items()]
        if len(self.faces) == len(self.unplaced) == 1:
            said.append((self.faces[0].id, Clue.ONLY, self.unplaced[0]))
        told: dict[int, tuple[Clue, str | None]] = {}
        for face_id, clue, name in said:
            if name is None or self._is_free(name, (taken for _, taken in told.values())):
                told.setdefault(face_id, (clue, name))
        return told

    def clue(self, face: Row) -> Clue:
        return self.told[face.id][0] if face.id in self.told else Clue.LISTED if self.unplaced else Clue.NONE

    def marked_by(self, mark: Row) -> Row | None:
        """In another version of the photo, which may be cropped or turned, by its look. Else by its place."""
        if not self.faces:
            return None
        if mark.hash != self.listing.hash and mark.model == self.faces[0].model:
            fits, least = [unpack(face) @ unpack(mark) for face in self.faces], SAME_SHOT
        else:
            fits, least = [overlap(face.box, mark.box) for face in self.faces], SAME_BOX
        return self.faces[fits.index(max(fits))] if max(fits) >= least else None

    def may_show(self, name: str) -> bool:
        return self.listing.day >= self.born.get(name, date.min)

    @cached_property
    def names(self) -> dict[int, tuple[str | None, Source | None]]:
        """Of every face, by its id. Of two faces with a claim to one name, the one more like its group has it."""
        names: dict[int, tuple[str | None, Source | None]] = {}
        for face_id, (clue, name) in self.told.items():
            if clue >= Clue.REGION:
                names[face_id] = (name, "owner" if clue == Clue.OWNER else "file") if name else (None, None)
        for face in sorted((face for face in self.faces if face.id not in names), key=lambda face: -face.likeness):
            _, only = self.told.get(face.id, (None, None))
            free = face.group_name and self._is_free(face.group_name, (taken for taken, _ in names.values()))
            if only and not (free and face.likeness >= SURE and fold(face.group_name) != fold(only)):
                names[face.id] = only, "file"
            else:
                names[face.id] = (face.group_name, "recognised") if free else (None, None)
        return names

    def people(self) -> list[str]:
        """The files' names, less those on a face that the owner corrected, and then the recognised ones."""
        overruled = {self._drawn.get(face_id) for face_id, (clue, _) in self.told.items() if clue == Clue.OWNER}
        found = [self.names[face.id][0] for face in sorted(self.faces, key=lambda face: face.box)]
        kept = [name for name in self.listed if name in found or name not in overruled]
        spelled = {fold(name): name for name in filter(None, [*kept, *found])}
        return list(spelled.values())

    def _is_free(self, name: str, taken: Iterable[str | None]) -> bool:
        return self.may_show(name) and fold(name) not in map(fold, filter(None, taken))


_LISTINGS = select(
    *listings.c["item_id", "hash", "day", "people", "hidden"], *file_names.c["names", "regions"]
).select_from(contents.join(listings, IS_MAIN).outerjoin(file_names, file_names.c.hash == contents.c.hash))
_FACES = (
    select(faces, face_groups.c.name.label("group_name"), face_groups.c.strength)
    .select_from(faces.outerjoin(face_groups))
    .order_by(faces.c.hash, faces.c.id)
)
_MARKS = select(face_marks, contents.c.item_id).join(contents)


def read_photos(connection: Connection, hashes: Iterable[str]) -> dict[str, Photo]:
    """Of those contents that are an item's main one."""
    renamed, born = read_renamings(connection), births(connection)
    photos = {row.hash: Photo(row, renamed, born) for row in rows_in(connection, _LISTINGS, contents.c.hash, hashes)}
    by_item: dict[int, Photo] = {}
    for face in rows_in(connection, _FACES, faces.c.hash, photos):
        photo = photos[face.hash]
        photo.faces.append(face)
        by_item[photo.listing.item_id] = photo
    for mark in rows_in(connection, _MARKS, contents.c.item_id, by_item):
        by_item[mark.item_id].marks.append(mark)
    return photos
