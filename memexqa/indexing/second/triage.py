"""Follows the change log, and queues the steps that each listed file is worth."""

from collections.abc import Iterable

from sqlalchemy import Connection, Row, insert, select

from memexqa.catalog import errands
from memexqa.catalog.changes import latest_change
from memexqa.catalog.database import execute_many, rows_in
from memexqa.catalog.key_frames import frames_of
from memexqa.catalog.schema import changes, listings
from memexqa.catalog.schema.second_pass import errands as queue
from memexqa.catalog.settings import read_setting, write_setting
from memexqa.catalog.vectors import read_vectors
from vqe.models import Model
from vqe.vectors import unpack

AT_ONCE = 500
CAUGHT_UP = "triage_caught_up"  # a setting: the whole log was read since a step last started afresh


def is_due(connection: Connection) -> bool:
    return _triaged(connection) < latest_change(connection)


def triage_some(connection: Connection, model: Model) -> None:
    recent = select(changes).where(changes.c.sequence > _triaged(connection)).order_by(changes.c.sequence)
    changed = connection.execute(recent.limit(AT_ONCE)).all()
    listed = select(*listings.c["item_id", "hash", "kind", "day"])
    rows = rows_in(connection, listed, listings.c.item_id, [change.item_id for change in changed])
    known = {
        (e.hash, e.step): e.state for e in rows_in(connection, select(queue), queue.c.hash, {r.hash for r in rows})
    }
    worth = {row.hash: _video_steps(connection, model, row, known) for row in rows if row.kind == "video"}
    # Each errand changes its item again. A photo that has one was judged already, unless a step has started afresh.
    caught_up = bool(_triaged(connection) and read_setting(connection, CAUGHT_UP))
    judged = {key for key, _ in known} if caught_up else set()
    photos = [row for row in rows if row.kind == "photo" and row.hash not in judged]
    stored = read_vectors(connection, [row.item_id for row in photos], model.id)
    for at, whole, regions in zip(stored.positions, stored.wholes, stored.regions, strict=True):
        worth[photos[at].hash] = model.hints(unpack([whole], [regions])[0])  # one at a time stays in the cache
    on = {step for step in errands.STEPS if errands.is_on(connection, step)}
    fresh = {"state": errands.State.WAITING, "attempts": 0, "through_seconds": 0}
    new = [
        fresh | {"hash": row.hash, "step": step, "priority": row.day.toordinal()}
        for row in rows
        for step in on.intersection(worth.get(row.hash, ()))
        if (row.hash, step) not in known
    ]
    execute_many(connection, insert(queue), new)
    if changed:
        write_setting(connection, "triaged", str(changed[-1].sequence))
        write_setting(connection, CAUGHT_UP, "yes" if caught_up or not is_due(connection) else None)


def hints_of(model: Model, frame: Row) -> frozenset[str]:
    return model.hints(unpack([frame.whole], [frame.regions])[0])


def _video_steps(connection: Connection, model: Model, video: Row, known: dict[tuple[str, str], str]) -> Iterable[str]:
    is_cut = known.get((video.hash, "shots")) in (errands.State.DONE, errands.State.FAILED)
    frames = frames_of(connection, video.hash, model.id) if is_cut and (video.hash, "print") not in known else []
    has_print = any("print" in hints_of(model, frame) for frame in frames)
    return ("shots", "soundtrack", "print") if has_print else ("shots", "soundtrack")


def _triaged(connection: Connection) -> int:
    return int(read_setting(connection, "triaged") or 0)
