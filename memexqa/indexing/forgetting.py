"""Drops what was derived from contents that no file holds any more. What the owner said of them stays."""

from collections.abc import Iterable
from datetime import timedelta

from sqlalchemy import Connection, select, update

from memexqa.catalog.database import chunks, rows_in, utc_now
from memexqa.catalog.schema import contents, files, listings
from memexqa.catalog.store import Store
from memexqa.indexing.reading import drop_derived
from memexqa.indexing.second.steps import drop_found

KEPT_FOR = timedelta(days=30)  # so that a photo taken back out of the bin is not embedded again

_UNUSED = select(contents.c.hash).where(
    contents.c.version.is_not(None),
    ~select(files.c.id).where(files.c.hash == contents.c.hash).exists(),
    ~select(listings.c.item_id)
    .where(listings.c.item_id == contents.c.item_id, listings.c.hash == contents.c.hash)
    .exists(),
)


def prune(store: Store) -> None:
    with store.database.writing() as connection:
        expired = contents.c.left_at < utc_now() - KEPT_FOR
        forget(store, connection, connection.scalars(select(contents.c.hash).where(expired)).all())
        connection.execute(update(contents).where(expired).values(left_path=None, left_at=None))


def forget(store: Store, connection: Connection, hashes: Iterable[str]) -> None:
    """Those of `hashes` that are unused. Only the hash and its item's id are kept."""
    for chunk in chunks(row.hash for row in rows_in(connection, _UNUSED, contents.c.hash, hashes)):
        drop_derived(connection, chunk)
        drop_found(connection, chunk)
        blank = dict.fromkeys(("version", "facts", "content_identifier", "left_path", "left_at"))
        connection.execute(update(contents).where(contents.c.hash.in_(chunk)).values(blank))
        for key in chunk:
            store.thumbnail_path(key).unlink(missing_ok=True)
