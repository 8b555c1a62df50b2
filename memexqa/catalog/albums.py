"""The albums that the owner saved.

An item's place in one is a correction, with the album's id in its field and the album's name as its value. So it
follows the item through moves, merges and splits as every other correction does.
"""

import json
import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from ingest.record import Album
from memexqa.catalog.database import chunks, execute_many, utc_now
from memexqa.catalog.schema import corrections, items, listings
from memexqa.catalog.schema.albums import albums
from memexqa.errors import BadInput, NotFound

FIELD = "album:"


def saved_albums(corrected: Mapping[str, Any]) -> list[Album]:
    """Of an item with these corrections."""
    return [Album(name) for field, name in sorted(corrected.items()) if field.startswith(FIELD)]


def read_names(connection: Connection) -> dict[str, str]:
    """By id."""
    return dict(map(tuple, connection.execute(select(*albums.c["id", "name"]))))


def name_of(connection: Connection, album_id: str) -> str:
    if (name := read_names(connection).get(album_id)) is None:
        raise NotFound(f"No album has the id {album_id!r}.")
    return name


def create(connection: Connection, name: str) -> str:
    album_id = secrets.token_hex(12)
    _refuse_if_taken(connection, album_id, name)
    connection.execute(insert(albums).values(id=album_id, name=name, created_at=utc_now()))
    return album_id


def rename(connection: Connection, album_id: str, name: str) -> None:
    _refuse_if_taken(connection, album_id, name)
    connection.execute(update(albums).where(albums.c.id == album_id).values(name=name))
    connection.execute(
        update(corrections).where(corrections.c.field == FIELD + album_id).values(value=json.dumps(name))
    )


def drop(connection: Connection, album_id: str) -> None:
    connection.execute(delete(corrections).where(corrections.c.field == FIELD + album_id))
    connection.execute(delete(albums).where(albums.c.id == album_id))


def put_in(connection: Connection, album_id: str, item_ids: Collection[int]) -> None:
    take_out(connection, album_id, item_ids)
    place = {"field": FIELD + album_id, "value": json.dumps(name_of(connection, album_id)), "made_at": utc_now()}
    execute_many(connection, insert(corrections), [place | {"item_id": item_id} for item_id in set(item_ids)])


def take_out(connection: Connection, album_id: str, item_ids: Collection[int]) -> None:
    for chunk in chunks(item_ids):
        connection.execute(
            delete(corrections).where(corrections.c.field == FIELD + album_id, corrections.c.item_id.in_(chunk))
        )


def hashes_in(connection: Connection, album_id: str) -> Sequence[str]:
    """Of the main files of its items."""
    held = select(listings.c.hash).join(corrections, corrections.c.item_id == listings.c.item_id)
    return connection.scalars(held.where(corrections.c.field == FIELD + album_id)).all()


def export_albums(connection: Connection) -> Iterator[dict[str, Any]]:
    for row in connection.execute(select(albums).order_by(albums.c.created_at)).all():
        held = select(items.c.uid).join(corrections).where(corrections.c.field == FIELD + row.id)
        uids = connection.scalars(held.where(items.c.merged_into.is_(None)).order_by(items.c.id))
        yield {"type": "album", "id": row.id, "name": row.name, "items": list(uids)}


def _refuse_if_taken(connection: Connection, album_id: str, name: str) -> None:
    for other_id, other in read_names(connection).items():
        if other_id != album_id and other.casefold() == name.casefold():
            raise BadInput(f"There is already an album called {other!r}. Add to it, or choose another name.")
