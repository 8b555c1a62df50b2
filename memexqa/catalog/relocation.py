"""The uploads lie inside the library's folder, so their paths change when it is moved or restored elsewhere."""

import json
import os

from sqlalchemy import Connection, select, update

from ingest.sidecars import neighbourhood
from memexqa.catalog.changes import log_changes
from memexqa.catalog.columns import at_or_under, lies_in
from memexqa.catalog.database import Database, rows_in
from memexqa.catalog.schema import contents, directories, files, folders, listings
from memexqa.catalog.settings import read_setting, write_setting


def uploads_folder(connection: Connection) -> str | None:
    """Where they lay when the library was last opened."""
    return json.loads(read_setting(connection, "uploads") or "null")


def relocate_uploads(database: Database, present: str) -> None:
    with database.reading() as connection:
        if uploads_folder(connection) == present:
            return
    with database.writing() as connection:
        # If the owner has added that very folder already, the former one stays on as a folder like any other.
        added = any(connection.scalar(select(t.c.path).where(t.c.path == present)) for t in (folders, directories))
        if (former := uploads_folder(connection)) and not added:
            _move(connection, former, present)
        write_setting(connection, "uploads", json.dumps(present))  # whose escapes can hold what is not valid text


def _move(connection: Connection, former: str, present: str) -> None:
    def moved(path: str) -> str:
        return present + path[len(former) :] if lies_in(path, former) else path

    inside = at_or_under(directories.c.path, former)
    held = select(contents.c.item_id).join(files, files.c.hash == contents.c.hash).join(directories).where(inside)
    listed = rows_in(connection, select(*listings.c["item_id", "files"]), listings.c.item_id, connection.scalars(held))
    for item_id, paths in listed:
        connection.execute(update(listings).where(listings.c.item_id == item_id).values(files=list(map(moved, paths))))
    log_changes(connection, (row.item_id for row in listed))
    for row in connection.execute(select(directories).where(inside)).all():
        path = moved(row.path)
        place = {"path": path, "parent": os.path.dirname(path), "neighbourhood": neighbourhood(path)}
        connection.execute(update(directories).where(directories.c.id == row.id).values(place))
    connection.execute(update(folders).where(folders.c.path == former).values(path=present))
