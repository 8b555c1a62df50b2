"""Pairs files into items, and keeps each item's id with its shot as files come and go."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, Row, bindparam, select, update

from ingest.record import Outside, Source
from memexqa.catalog import identity, work
from memexqa.catalog.changes import log_changes
from memexqa.catalog.database import execute_many, rows_in
from memexqa.catalog.schema import Stage, contents, files, listings
from memexqa.indexing.describing import write_listings
from memexqa.indexing.file_rows import PLACED, path_of
from memexqa.indexing.pairing import group

ASSEMBLED_AT_ONCE = 500


def assemble_some(connection: Connection, limit: int | None = None) -> int:
    """Does the next jobs of this stage. Returns how many."""
    hashes = work.next_jobs(connection, Stage.ASSEMBLE, limit or ASSEMBLED_AT_ONCE)
    if hashes:
        assemble(connection, hashes)
    return len(hashes)


def assemble(connection: Connection, hashes: Iterable[str]) -> None:
    """Brings every item that these contents touch to what a fresh scan would make of the same files."""
    dirty = set(hashes)
    known, holders = _closure(connection, dirty)
    dirty |= work.queued(connection, Stage.ASSEMBLE, known.keys() - dirty)
    work.finish(connection, Stage.ASSEMBLE, dirty)
    offline = {path_of(row) for row in holders if not row.online}
    sources = [
        Source(path_of(row), row.size, row.modified_ns / 1e9, row.hash, facts, row.outside or Outside())
        for row in holders
        if (facts := known[row.hash].facts) and not (row.outside and row.outside.left_out)
    ]
    shots = _identify(connection, group(sources), known)

    former = {row.item_id for row in known.values() if row.item_id is not None}
    listed = select(*listings.c["item_id", "files"])
    before = {row.item_id: set(row.files) for row in rows_in(connection, listed, listings.c.item_id, former)}
    touched = {known[key].item_id for key in dirty if key in known}
    changed = {
        item_id: _reachable_first(shot, offline)
        for item_id, shot in shots.items()
        if item_id in touched or before.get(item_id) != {source.path for source in shot}
    }
    log_changes(connection, write_listings(connection, changed, unlisted=before.keys() - shots.keys()))


def _closure(connection: Connection, hashes: set[str]) -> tuple[dict[str, Row], list[Row]]:
    """All contents and files that a chain of names, identifiers or items links to `hashes`."""
    known: dict[str, Row] = {}
    holders: list[Row] = []
    followed: dict[str, set[object]] = defaultdict(set)
    while hashes:
        new_contents = rows_in(connection, select(contents), contents.c.hash, hashes)
        new_files = rows_in(connection, PLACED, files.c.hash, hashes)
        known |= {row.hash: row for row in new_contents}
        holders += new_files
        linked: set[str] = set()
        for rows, link in (
            (new_files, files.c.shot_key),
            (new_contents, contents.c.item_id),
            (new_contents, contents.c.content_identifier),
        ):
            values = {getattr(row, link.name) for row in rows} - followed[link.name] - {None}
            followed[link.name] |= values
            linked.update(row.hash for row in rows_in(connection, select(link.table.c.hash), link, values) if row.hash)
        hashes = linked - known.keys()
    return known, holders


def _identify(connection: Connection, shots: list[list[Source]], known: dict[str, Row]) -> dict[int, list[Source]]:
    """Gives each shot an item. An item that splits stays with its oldest content; of several, the oldest survives."""
    members = [
        sorted({known[source.content_hash].id: source.content_hash for source in shot}.items()) for shot in shots
    ]
    heirs: dict[int, int] = {}  # item: the number of its oldest content that has a file
    for number, key in sorted(member for some in members for member in some):
        if (item_id := known[key].item_id) is not None:
            heirs.setdefault(item_id, number)
    before = [sorted({known[key].item_id for _, key in some} - {None}) for some in members]
    kept = [[item for item in items if heirs[item] in dict(some)] for items, some in zip(before, members, strict=True)]
    new = iter(identity.new_items(connection, kept.count([])))
    identified, moves, merges = {}, [], []
    for shot, some, previous, own in zip(shots, members, before, kept, strict=True):
        item_id = own[0] if own else next(new)
        for other in previous:
            if other != item_id:
                identity.adopt_corrections(connection, item_id, other)
        merges += [(other, item_id) for other in own[1:]]
        moves += [{"key": key, "item_id": item_id} for _, key in some if known[key].item_id != item_id]
        identified[item_id] = shot
    for other, survivor in merges:
        identity.make_alias(connection, other, survivor)
    execute_many(connection, update(contents).where(contents.c.hash == bindparam("key")), moves)
    return identified


def _reachable_first(shot: list[Source], offline: set[str]) -> list[Source]:
    """Among identical copies of the main file, one on a drive that is plugged in leads."""
    copies = (source for source in shot if source.content_hash == shot[0].content_hash)
    main = min(copies, key=lambda source: source.path in offline)
    return [main, *(source for source in shot if source is not main)]
