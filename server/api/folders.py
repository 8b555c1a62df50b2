"""Choosing the folders of this computer that the library follows. Only the owner may."""

import os
from dataclasses import dataclass
from urllib.parse import parse_qs

from flask import request
from pydantic import BaseModel, Field

from memexqa.errors import BadInput
from memexqa.replies import Folder
from memexqa.replies.browsing import Directories
from server.api.inputs import Body
from server.context import library
from server.routes import Routes

routes = Routes("folders")


class NewFolder(Body):
    path: str = Field(description="Absolute, or from `~`.")


class Chosen(BaseModel):
    path: str


class Looking(BaseModel):
    path: str = Field("~", description="Absolute, or from `~`.")


@dataclass(frozen=True)
class Folders:
    folders: list[Folder]
    uploads: str


@routes.get("/directories")
@routes.query(Looking)
@routes.returns("The directories in it.")
def directories(query: Looking) -> Directories:
    """Look into a directory, to choose a folder"""
    return library().directories(_path_in_query() or query.path)


@routes.get("/folders")
@routes.returns("By path. `uploads` is the library's own, which cannot be removed.")
def listed() -> Folders:
    """List the folders"""
    return _folders()


@routes.post("/folders")
@routes.body(NewFolder)
@routes.returns("The library's folders. Indexing goes on in the background.", 201)
def add(body: NewFolder) -> Folders:
    """Add a folder"""
    library().add(_absolute(body.path), wait=False)
    return _folders()


@routes.delete("/folders")
@routes.query(Chosen)
@routes.returns("The folders that remain. No file is touched.")
def remove(query: Chosen) -> Folders:
    """Forget a folder"""
    library().remove(_path_in_query() or query.path)
    return _folders()


def _folders() -> Folders:
    return Folders(library().status().folders, str(library().uploads))


def _path_in_query() -> str | None:
    """Read again, since Flask's own reading replaces the bytes of a path that are not UTF-8."""
    paths = parse_qs(os.fsdecode(request.query_string), errors="surrogateescape").get("path")
    return _absolute(paths[0]) if paths else None


def _absolute(path: str) -> str:
    """The server's working folder means nothing to a client."""
    try:
        if b"\0" not in os.fsencode(path) and os.path.isabs(os.path.expanduser(path)):
            return path
    except UnicodeError:
        pass
    raise BadInput(f"{path[:200]!r} is not a whole path. Give one that starts at the top, or with ~.")
