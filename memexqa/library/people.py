"""`Library.people`: faces, and their names."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from sqlalchemy import Connection

from ingest.media import THUMBNAIL_SIDE
from ingest.sidecars.names import composed
from memexqa.catalog import errands, facts
from memexqa.catalog import faces as catalog
from memexqa.catalog.faces import Who
from memexqa.catalog.listing import find_listing
from memexqa.errors import BadInput, Unavailable
from memexqa.indexing.faces import owner
from memexqa.library.core import Core, checked
from memexqa.replies.people import Face, Person

STEP = "faces"
LONGEST_NAME = 200
MOST_AT_ONCE = 10_000
SHARP_PIXELS = 64  # a face this large in the thumbnail needs no original


class People:
    """`who` is a name, or the id of any of a person's faces."""

    def __init__(self, core: Core) -> None:
        self._core, self._database = core, core.database

    def person(self, who: Who) -> Person:
        with self._database.reading() as connection:
            return catalog.read_person(connection, _who(who))

    def faces(self, who: Who, limit: int = 200, offset: int = 0) -> list[Face]:
        """The least typical first, since that is where mistakes are."""
        _check_page(limit, offset)
        with self._database.reading() as connection:
            return catalog.faces_of(connection, _who(who), limit, offset)

    def in_item(self, item_id: str) -> list[Face]:
        """From left to right."""
        with self._database.reading() as connection:
            return catalog.faces_in(connection, find_listing(connection, item_id))

    def item_of(self, face_id: int) -> str:
        """The id of the item that the face is in."""
        with self._database.reading() as connection:
            return str(catalog.find_faces(connection, [face_id])[0].uid)

    def picture(self, face_id: int) -> bytes:
        """A square JPEG. It is cut on demand, so that no pictures of faces are kept."""
        from ingest.faces.portraits import portrait

        with self._database.reading() as connection:
            face = catalog.find_faces(connection, [face_id])[0]
            listing = find_listing(connection, face.uid)
        share = (face.box[3] - face.box[1]) * listing.height / max(listing.width, listing.height)
        if share * THUMBNAIL_SIDE < SHARP_PIXELS:
            with suppress(Unavailable):  # a blurred face is better than none
                return portrait(self._core.originals.preview(listing), face.box)
        return portrait(self._core.originals.thumbnail(listing), face.box)

    def name(self, who: Who, name: str) -> Person:
        """Names a group, or renames a person. If someone has that name already, the two become one."""
        with self._database.writing() as connection:
            spelled = _spelled(connection, name)
            if spelled == catalog.identify(connection, who := _who(who))[0]:
                spelled = _name(name)  # only the letter case changes
            owner.name_person(connection, who, spelled)
            return catalog.describe_person(connection, spelled)

    def merge(self, who: Who, into: Who) -> Person:
        with self._database.writing() as connection:
            return catalog.read_person(connection, owner.merge(connection, _who(who), _who(into)))

    def name_faces(self, face_ids: Sequence[int], name: str | None) -> Person:
        """Corrects one face, or splits several off. Without a name they become a group of their own."""
        if not 1 <= len(face_ids) <= MOST_AT_ONCE:
            raise BadInput(f"Choose from 1 to {MOST_AT_ONCE:,} faces.")
        with self._database.writing() as connection:
            spelled = None if name is None else _spelled(connection, name)
            owner.name_faces(connection, catalog.find_faces(connection, face_ids), spelled)
            return catalog.read_person(connection, face_ids[0])

    def set_birth(self, who: Who, day: date | None) -> Person:
        """No face in an earlier photo is given their name. None withdraws the date."""
        if day and day > date.today():
            raise BadInput(f"{day} is in the future.")
        with self._database.writing() as connection:
            name, _ = catalog.identify(connection, _who(who))
            if name is None:
                raise BadInput("Give these faces a name first.")
            facts.set_birth(connection, name, day)
            owner.reconsider(connection, name)
            return catalog.describe_person(connection, name)

    def restore(self, spelling: str) -> Person:
        """Gives a name from the files back, after it was changed or merged into another."""
        with self._database.writing() as connection:
            owner.restore(connection, spelling := _name(spelling))
            return catalog.describe_person(connection, spelling)

    def enabled(self) -> bool:
        with self._database.reading() as connection:
            return errands.is_on(connection, STEP)

    def switch(self, on: bool) -> None:
        """Off, no more photos are looked at, and what was found stays."""
        with self._database.writing() as connection:
            errands.switch(connection, STEP, on)

    def erase(self) -> None:
        """Switches faces off, and removes every face, group and name given to a face from the catalog's files."""
        with self._database.writing() as connection:
            errands.switch(connection, STEP, False)
            errands.restart(connection, STEP)
            owner.erase(connection)
        catalog.scrub(self._database)

    def list(self, limit: int = 200, offset: int = 0, least: int = 2) -> list[Person]:
        """Those with a name, then the groups of at least `least` faces without one. The most seen come first."""
        _check_page(limit, offset)
        with self._database.reading() as connection:
            return catalog.list_people(connection, limit, offset, min(max(1, least), 2**62))


def _who(who: Who) -> Who:
    return who if isinstance(who, int) else composed(checked(who, "name"))


def _name(text: str) -> str:
    name = composed(checked(text, "name"))
    if len(name) > LONGEST_NAME:
        raise BadInput(f"A name has at most {LONGEST_NAME} characters; this one has {len(name):,}.")
    if name.isdecimal():
        raise BadInput(f"A number, like {name}, stands for a face. A name needs a letter.")
    return name


def _spelled(connection: Connection, text: str) -> str:
    name = _name(text)
    return catalog.known_name(connection, name) or name


def _check_page(limit: int, offset: int) -> None:
    if not (1 <= limit <= MOST_AT_ONCE and 0 <= offset < 2**62):
        raise BadInput(f"A page holds from 1 to {MOST_AT_ONCE:,}, and starts at 0 or later.")
