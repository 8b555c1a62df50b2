"""The queues of scans and jobs. Anyone may add to them; the one indexer empties them."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, delete, exists, func, insert, select

from memexqa.catalog.database import chunks, execute_many, rows_in
from memexqa.catalog.schema import FileState, Stage, directories, files, jobs, scans

WAITING = files.c.state.in_([FileState.UNREAD, FileState.QUEUED])


def request_scans(connection: Connection, paths: Iterable[str], *, deep: bool, urgent: bool = False) -> None:
    execute_many(connection, insert(scans), [{"path": path, "deep": deep, "urgent": urgent} for path in paths])


def enqueue(connection: Connection, stage: Stage, priorities: Mapping[str, int], version: str = "") -> None:
    """Adds a job for each hash that has none at this stage."""
    new = priorities.keys() - queued(connection, stage, priorities)
    shared = {"stage": stage, "version": version, "attempts": 0}
    execute_many(connection, insert(jobs), [shared | {"hash": key, "priority": priorities[key]} for key in new])


def queued(connection: Connection, stage: Stage, hashes: Iterable[str]) -> set[str]:
    """Those of `hashes` that have a job at this stage."""
    at_stage = select(jobs.c.hash).where(jobs.c.stage == stage)
    return {row.hash for row in rows_in(connection, at_stage, jobs.c.hash, hashes)}


def reassemble(connection: Connection, hashes: Iterable[str | None]) -> None:
    enqueue(connection, Stage.ASSEMBLE, dict.fromkeys(filter(None, hashes), 0))


def next_jobs(connection: Connection, stage: Stage, limit: int) -> list[str]:
    query = select(jobs.c.hash).where(jobs.c.stage == stage).order_by(jobs.c.priority.desc()).limit(limit)
    return list(connection.scalars(query))


def is_queued(connection: Connection, content_hash: str) -> bool:
    return bool(connection.scalar(select(exists().where(jobs.c.hash == content_hash))))


def finish(connection: Connection, stage: Stage, hashes: Iterable[str]) -> None:
    for chunk in chunks(hashes):
        connection.execute(delete(jobs).where(jobs.c.stage == stage, jobs.c.hash.in_(chunk)))


def count_unread(connection: Connection) -> int:
    """Media files that are found and not yet read."""
    return connection.scalar(select(func.count()).where(WAITING, ~files.c.is_sidecar)) or 0


def has_unread(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().where(WAITING, ~files.c.is_sidecar))))


def has_work(connection: Connection) -> bool:
    queues = (exists(scans.select()), exists(jobs.select()), exists().where(WAITING))
    return any(connection.execute(select(*queues, exists().where(directories.c.reattach))).one())
