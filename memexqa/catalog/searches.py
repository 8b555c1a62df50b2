"""Writes and reads the search log."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, timedelta
from typing import Any

from sqlalchemy import Connection, Row, delete, exc, func, insert, select, update

from memexqa.catalog.database import Database, rows_in, utc_now
from memexqa.catalog.schema import items
from memexqa.catalog.schema.searches import clicks, habits, imported_queries, searches, tuned_networks
from memexqa.catalog.settings import read_setting, write_setting
from memexqa.errors import Unavailable
from memexqa.replies.search_log import Click, LoggedSearch

KEPT_SEARCHES = 10_000  # older ones go, unless they led to a click
SKIPPED_NUMBERS = 100  # PostgreSQL skips some after a crash, and their turn to drop an old search
STILL_TYPING = timedelta(seconds=4)
SAME_SITTING = timedelta(hours=1)

OFF, NETWORK = "search_log_off", "query_network"  # settings
TRIED = "query_tuning_tried"  # a setting: the digest of what fine-tuning last ran on
REVISION = "search_log_revision"  # a random setting, which changes with anything that is learned or learned from

CLICKED_ITEM = func.coalesce(items.c.merged_into, items.c.id)


def is_enabled(connection: Connection) -> bool:
    return read_setting(connection, OFF) is None


def revise(connection: Connection) -> None:
    write_setting(connection, REVISION, secrets.token_hex(8))


def record_search(database: Database, query: str, total: int) -> None:
    """Of the beginnings of one query that are searched as it is typed, or deleted, the longest is kept."""
    # A lost entry matters less than a slow search.
    with suppress(Unavailable, exc.DBAPIError), database.erasing(hasty=True) as connection:
        if not is_enabled(connection):
            return
        entry = {"query": query, "total": total, "searched_at": utc_now()}
        unclicked = ~select(clicks.c.id).where(clicks.c.search_id == searches.c.id).exists()
        last = connection.execute(
            select(searches, unclicked.label("open")).order_by(searches.c.id.desc()).limit(1)
        ).first()
        typing = last and last.open and utc_now() - last.searched_at < STILL_TYPING
        if last and typing and (query.startswith(last.query) or last.query.startswith(query)):
            kept = entry if len(query) >= len(last.query) else {"searched_at": utc_now()}
            connection.execute(update(searches).where(searches.c.id == last.id).values(kept))
            return
        number = connection.execute(insert(searches).returning(searches.c.id), entry).scalar_one()
        expired = searches.c.id.between(number - KEPT_SEARCHES - SKIPPED_NUMBERS, number - KEPT_SEARCHES)
        connection.execute(delete(searches).where(expired, unclicked))


def record_click(connection: Connection, query: str, item_id: int, rank: int | None, **subject: str | None) -> None:
    """Under the latest search for `query`, which is added if there is none. To open a photo again counts once."""
    recent = (searches.c.query == query) & (searches.c.searched_at > utc_now() - SAME_SITTING)
    number = connection.scalar(select(func.max(searches.c.id)).where(recent))
    if number is None:
        entry = {"query": query, "searched_at": utc_now()}
        number = connection.execute(insert(searches).returning(searches.c.id), entry).scalar_one()
    if not connection.scalar(select(clicks.c.id).where(clicks.c.search_id == number, clicks.c.item_id == item_id)):
        connection.execute(insert(clicks).values(search_id=number, item_id=item_id, rank=rank, **subject))
        revise(connection)


def clicked_items(connection: Connection, key: str, most: int) -> list[int]:
    """For the latest clicks on a subject, the latest first. An item may repeat."""
    query = select(CLICKED_ITEM).join_from(clicks, items).where(clicks.c.key == key)
    return list(connection.scalars(query.order_by(clicks.c.id.desc()).limit(most)))


def clicks_on_subjects(connection: Connection, most: int) -> list[Row]:
    """The latest, as `subject`, `item_id` and `rank`."""
    query = select(clicks.c.subject, CLICKED_ITEM.label("item_id"), clicks.c.rank)
    query = query.join_from(clicks, items).where(clicks.c.key.is_not(None))
    return list(connection.execute(query.order_by(clicks.c.id.desc()).limit(most)))


def read_entries(connection: Connection, limit: int | None = None) -> list[LoggedSearch]:
    """The newest first."""
    rows = connection.execute(select(searches).order_by(searches.c.id.desc()).limit(limit)).all()
    survivors = items.alias()
    made = select(clicks, survivors.c.uid).join_from(clicks, items).join(survivors, survivors.c.id == CLICKED_ITEM)
    opened = defaultdict(list)
    for click in rows_in(connection, made.order_by(clicks.c.id), clicks.c.search_id, [row.id for row in rows]):
        opened[click.search_id].append(Click(click.uid, click.rank))
    return [
        LoggedSearch(
            row.query, row.searched_at.replace(tzinfo=UTC).isoformat("T", "seconds"), row.total, opened[row.id]
        )
        for row in rows
    ]


def count_entries(connection: Connection) -> tuple[int, int]:
    """Searches and clicks."""
    searched, clicked = (connection.scalar(select(func.count()).select_from(table)) for table in (searches, clicks))
    return searched or 0, clicked or 0


def clear(database: Database) -> None:
    """With all that was learned, and from the database's files too."""
    tables = (clicks, searches, habits, imported_queries, tuned_networks)
    with database.erasing() as connection:
        for table in tables:
            connection.execute(delete(table))
        write_setting(connection, TRIED, None)
        revise(connection)
    if not database.purge(tables, erased=True):
        raise Unavailable(
            "The log is cleared, but traces of it stay in the library's files while another program reads them. "
            "Clear it again when that is done."
        )


def export(connection: Connection) -> Iterator[dict[str, Any]]:
    for entry in reversed(read_entries(connection)):
        yield {"type": "search"} | asdict(entry)
    for row in connection.execute(select(imported_queries)):
        yield {"type": "imported_query", "query": row.query, "concepts": row.labels}
