"""The albums that the files name, and those that the owner saves."""

from dataclasses import dataclass

from pydantic import Field

from memexqa.replies.browsing import Album
from server.api.inputs import Body, Ids, Text
from server.context import library
from server.routes import Routes

routes = Routes("albums")


class NewAlbum(Body):
    name: Text
    items: Ids = Field([])


class AlbumChange(Body):
    name: Text | None = None
    add: Ids = Field([])
    remove: Ids = Field([])


@dataclass(frozen=True)
class Albums:
    albums: list[Album]


@routes.get("/albums")
@routes.returns("One whose `id` is null comes from the files, and cannot be changed.")
def albums() -> Albums:
    """List the albums"""
    return Albums(library().albums.all())


@routes.post("/albums")
@routes.body(NewAlbum)
@routes.returns("The album, which searches now know by its name.", 201)
def create(body: NewAlbum) -> Album:
    """Save items as an album"""
    return library().albums.create(body.name, body.items)


@routes.patch("/albums/<album_id>")
@routes.body(AlbumChange)
@routes.returns("The album.")
def change(album_id: str, body: AlbumChange) -> Album:
    """Rename an album, add items or take them out"""
    return library().albums.change(album_id, name=body.name, add=body.add, remove=body.remove)


@routes.delete("/albums/<album_id>")
@routes.returns("The albums that remain. Its items stay in the library.")
def delete(album_id: str) -> Albums:
    """Delete an album"""
    library().albums.delete(album_id)
    return Albums(library().albums.all())
