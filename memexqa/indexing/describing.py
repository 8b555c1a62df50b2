"""Writes each item's listing: what its files say, with the owner's corrections and the recognised faces on top."""

import hashlib
import os
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from ingest.dates import localise
from ingest.describe import describe
from ingest.record import Place, Source
from memexqa.catalog.albums import saved_albums
from memexqa.catalog.columns import lies_in
from memexqa.catalog.database import chunks, execute_many, rows_in
from memexqa.catalog.identity import read_corrections
from memexqa.catalog.schema import contents, folders, labels, listings
from memexqa.indexing.faces.labelling import note_file_names, relabel


def write_listings(
    connection: Connection, shots: Mapping[int, Sequence[Source]], unlisted: Collection[int]
) -> list[int]:
    """Returns the items whose listing changed or went."""
    roots = sorted(connection.scalars(select(folders.c.path)), key=len)
    corrections = read_corrections(connection, shots)
    mains = {shot[0].content_hash for shot in shots.values()}
    versions = dict(map(tuple, rows_in(connection, select(*contents.c["hash", "version"]), contents.c.hash, mains)))
    listed = select(*listings.c["item_id", "hash", "digest"])
    before = {row.item_id: row for row in rows_in(connection, listed, listings.c.item_id, [*shots, *unlisted])}
    rows: list[dict[str, Any]] = []
    for item_id, shot in shots.items():
        row = _listing(shot, corrections.get(item_id, {}), roots)
        digest = int.from_bytes(hashlib.sha256(ascii((row, versions[row["hash"]])).encode()).digest()[:8], signed=True)
        if item_id not in before or before[item_id].digest != digest:
            rows.append(row | {"item_id": item_id, "digest": digest})
    changed = [*unlisted, *(row["item_id"] for row in rows)]
    for chunk in chunks(changed):
        connection.execute(delete(listings).where(listings.c.item_id.in_(chunk)))
    note_file_names(connection, {row["hash"]: (row["people"], row.pop("regions")) for row in rows})
    execute_many(connection, insert(listings), rows)
    execute_many(connection, insert(labels), [label for row in rows for label in _labels(row)])
    relabel(connection, [*(row["hash"] for row in rows), *(before[key].hash for key in changed if key in before)])
    return changed


def _listing(shot: Sequence[Source], corrected: Mapping[str, Any], roots: list[str]) -> dict[str, Any]:
    where = corrected.get("place")
    said = describe(shot, (where["latitude"], where["longitude"]) if where else None)
    taken_at, date_source = said.taken_at, said.date_source
    if "taken_at" in corrected:
        taken_at, date_source = localise(datetime.fromisoformat(corrected["taken_at"]), said.position), "owner"
    offset = taken_at.utcoffset()
    place = Place(**where["named"]) if where and where.get("named") else said.place
    return {
        "hash": shot[0].content_hash,
        "files": [source.path for source in shot],
        "kind": said.kind,
        "media_type": shot[0].facts.media_type,
        "taken_at": taken_at.replace(tzinfo=None),
        "offset_minutes": None if offset is None else offset // timedelta(minutes=1),
        "day": taken_at.date(),
        "date_source": date_source,
        "latitude": said.position and said.position[0],
        "longitude": said.position and said.position[1],
        **{field: place and getattr(place, field) for field in ("city", "region", "country", "country_code")},
        "width": said.width,
        "height": said.height,
        "duration_seconds": said.duration_seconds,
        "title": said.title,
        "description": corrected.get("description", said.description) or None,
        "tags": list(said.tags),
        "people": list(said.people),
        "regions": list(said.regions),
        "albums": [*said.albums, *saved_albums(corrected)],
        "folders": list(dict.fromkeys(name for source in shot for name in _folder_names(source.path, roots))),
        "favourite": said.favourite,
        "hidden": corrected.get("hidden", False),
    }


def _folder_names(path: str, roots: list[str]) -> list[str]:
    """From the outermost added folder, itself included, down to the file."""
    directory = os.path.dirname(path)
    root = next((root for root in roots if lies_in(directory, root)), directory)
    names = directory[len(os.path.dirname(root)) :].split(os.sep)
    return [os.fsencode(name).decode(errors="replace") for name in names if name]


def _labels(row: Mapping[str, Any]) -> list[dict[str, Any]]:
    names = {"person": row["people"], "album": [album.title for album in row["albums"]], "folder": row["folders"]}
    return [{"item_id": row["item_id"], "field": field, "name": name} for field in names for name in set(names[field])]
