"""`Library.albums`: the albums that the files name, and those that the owner saves."""

from collections.abc import Sequence

from sqlalchemy import Connection

from memexqa.catalog import albums, browsing
from memexqa.catalog.listing import find_listings
from memexqa.errors import BadInput, NotFound
from memexqa.indexing.assembly import assemble
from memexqa.library.core import Core, checked
from memexqa.replies.browsing import Album
from memexqa.search.browsing import named

LONGEST_NAME = 200


class Albums:
    """Searches and questions know an album by its name. One that is saved under a name from the files adds to it."""

    def __init__(self, core: Core) -> None:
        self._core = core

    def all(self) -> list[Album]:
        """The empty ones, and then those with the latest photos first."""
        with self._core.indexes() as view:
            saved = {name: album_id for album_id, name in albums.read_names(view.connection).items()}
            found = named(view, "album")
            covers = browsing.uids_of(view.connection, (one.cover for one in found))
        filled = [
            Album(saved.pop(one.name, None), one.name, one.size, covers[one.cover], one.first, one.last)
            for one in found
        ]
        return [*(Album(album_id, name, 0, None, None, None) for name, album_id in saved.items()), *filled]

    def create(self, name: str, items: Sequence[str] = ()) -> Album:
        with self._core.database.writing() as connection:
            _change(connection, album_id := albums.create(connection, _checked(name)), add=items)
        return self._album(album_id)

    def change(
        self, album_id: str, *, name: str | None = None, add: Sequence[str] = (), remove: Sequence[str] = ()
    ) -> Album:
        with self._core.database.writing() as connection:
            _change(connection, album_id, name, add, remove)
        return self._album(album_id)

    def delete(self, album_id: str) -> None:
        """Its items stay in the library."""
        with self._core.database.writing() as connection:
            albums.name_of(connection, album_id)
            held = albums.hashes_in(connection, album_id)
            albums.drop(connection, album_id)
            assemble(connection, held)

    def _album(self, album_id: str) -> Album:
        if found := next((album for album in self.all() if album.id == album_id), None):
            return found
        raise NotFound("The album has just been deleted.")


def _checked(name: str) -> str:
    if len(name := checked(name, "name")) > LONGEST_NAME:
        raise BadInput(f"An album's name has at most {LONGEST_NAME} characters.")
    return name


def _change(
    connection: Connection, album_id: str, name: str | None = None, add: Sequence[str] = (), remove: Sequence[str] = ()
) -> None:
    albums.name_of(connection, album_id)
    added, removed = find_listings(connection, add), find_listings(connection, remove)
    touched = [row.hash for row in (*added, *removed)]
    if name is not None:
        albums.rename(connection, album_id, _checked(name))
        touched += albums.hashes_in(connection, album_id)
    albums.put_in(connection, album_id, [row.item_id for row in added])
    albums.take_out(connection, album_id, [row.item_id for row in removed])
    assemble(connection, touched)
