"""Reads items as the owner sees them."""

from collections.abc import Iterator, Sequence
from datetime import timedelta, timezone

from sqlalchemy import ColumnElement, Connection, FromClause, Row, bindparam, func, select

from ingest.record import Place
from memexqa.catalog.changes import history_start, latest_change
from memexqa.catalog.database import chunks, rows_in
from memexqa.catalog.schema import changes, contents, detections, items, listings
from memexqa.errors import BadInput, NotFound
from memexqa.replies import Change, Changes, Item
from vqe.calibration import SHOWN

VISUAL = "visual"
# Given "is false", SQLite walks the index on `hidden`, and so the whole library, ahead of far narrower conditions.
VISIBLE = listings.c.hidden.is_not(True)
HIDDEN = listings.c.hidden.is_(True)
CONCEPTS = (detections.c.hash == listings.c.hash) & (detections.c.modality == VISUAL)
_LISTED = select(listings, items.c.uid, detections.c.scores).select_from(
    listings.join(items).outerjoin(detections, CONCEPTS)
)
# Built once, since every thumbnail asks.
_BY_UID = (
    select(listings, items.c.uid)
    .join_from(items, listings, listings.c.item_id == func.coalesce(items.c.merged_into, items.c.id))
    .where(items.c.uid.in_(bindparam("uids", expanding=True)))
)


def has_part(vectors: FromClause, part: str, model: str) -> ColumnElement[bool]:
    """Joins listings to `embeddings`, or to an alias of it."""
    return (vectors.c.hash == listings.c.hash) & (vectors.c.part == part) & (vectors.c.model == model)


def read_items(connection: Connection, item_ids: Sequence[int]) -> list[Item]:
    """In the given order."""
    found = {row.item_id: _item(row) for row in rows_in(connection, _LISTED, listings.c.item_id, item_ids)}
    return [found[item_id] for item_id in item_ids]


def concepts_in(connection: Connection, item_ids: Sequence[int]) -> set[str]:
    """All that any of them has a score for."""
    query = select(detections.c.scores).join_from(listings, detections, CONCEPTS)
    return set().union(*(row.scores for row in rows_in(connection, query, listings.c.item_id, item_ids)))


def all_items(connection: Connection, hidden: bool) -> Iterator[Item]:
    query = _LISTED.where(HIDDEN if hidden else VISIBLE).order_by(listings.c.taken_at.desc(), listings.c.item_id)
    return map(_item, connection.execute(query))


def count_items(connection: Connection) -> int:
    """Counting all rows and taking off the hidden ones is far quicker than testing each."""
    listed = select(func.count()).select_from(listings)
    return connection.scalar(select(listed.scalar_subquery() - listed.where(HIDDEN).scalar_subquery())) or 0


def find_listing(connection: Connection, uid: str) -> Row:
    return find_listings(connection, [uid])[0]


def find_listings(connection: Connection, uids: Sequence[str]) -> list[Row]:
    """In the given order, each once."""
    rows = (row for some in chunks(filter(str.isascii, uids)) for row in connection.execute(_BY_UID, {"uids": some}))
    found = {row.uid: row for row in rows}
    if unknown := [uid for uid in uids if uid not in found]:
        raise NotFound(f"No item has the id {unknown[0]!r}.")
    return list({found[uid].item_id: found[uid] for uid in uids}.values())


def item_holding(connection: Connection, content_hash: str) -> int | None:
    listed = contents.join(listings, listings.c.item_id == contents.c.item_id)
    return connection.scalar(select(listings.c.item_id).select_from(listed).where(contents.c.hash == content_hash))


def read_changes(connection: Connection, since: int, limit: int) -> Changes:
    if since and not history_start(connection) < since <= latest_change(connection):
        raise BadInput(f"The cursor {since} is from another library, or from before a restore. Start again from 0.")
    query = (
        select(changes, items.c.uid, listings.c.hidden)
        .select_from(changes.join(items).outerjoin(listings, listings.c.item_id == changes.c.item_id))
        .where(changes.c.sequence > since)
        .order_by(changes.c.sequence)
    )
    rows = connection.execute(query.limit(limit + 1)).all()
    page = rows[:limit]
    shown = {item.id: item for item in read_items(connection, [row.item_id for row in page if row.hidden is False])}
    cursor = page[-1].sequence if page else since
    return Changes([Change(row.uid, shown.get(row.uid)) for row in page], cursor, more=len(rows) > limit)


def place_of(row: Row) -> Place | None:
    return Place(row.city, row.region, row.country, row.country_code) if row.country_code else None


def _item(row: Row) -> Item:
    zone = None if row.offset_minutes is None else timezone(timedelta(minutes=row.offset_minutes))
    return Item(
        id=row.uid,
        kind=row.kind,
        path=row.files[0],
        files=row.files,
        taken_at=row.taken_at.replace(tzinfo=zone).isoformat(),
        date_source=row.date_source,
        latitude=row.latitude,
        longitude=row.longitude,
        place=place_of(row),
        width=row.width,
        height=row.height,
        duration_seconds=row.duration_seconds,
        title=row.title,
        description=row.description,
        tags=row.tags,
        albums=[album.title for album in row.albums],
        people=row.people,
        favourite=row.favourite,
        hidden=row.hidden,
        concepts={name: score for name, score in (row.scores or {}).items() if score >= SHOWN},
    )
