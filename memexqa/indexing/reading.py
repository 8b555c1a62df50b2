"""Runs the first pass over the queued contents, and stores what it finds."""

import time
from datetime import timedelta

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from ingest.fingerprint import alike
from ingest.first_pass import FirstPass, Outcome, Record
from ingest.media.worker import DecoderDied
from ingest.record import Facts, Unreadable
from memexqa.catalog import work
from memexqa.catalog.database import chunks, execute_many, rows_in, utc_now
from memexqa.catalog.schema import Stage, contents, detections, embeddings, files, jobs
from memexqa.catalog.store import Store
from memexqa.indexing.file_rows import UPDATE_BY_ID, URGENT, path_of, unread, version_in
from memexqa.indexing.hashing import mark_broken, mark_unreachable, settle, waiting_for
from memexqa.indexing.pairing import identifier_of
from memexqa.indexing.tags import save_tags
from memexqa.indexing.walk import version_of
from vqe.models import Model

IN_FLIGHT = 256  # enough to keep a GPU fed between two transactions
SECONDS_PER_TRANSACTION = 1.0
SAVED_AT_ONCE = 2000  # other writers wait meanwhile
ATTEMPTS = 2  # a decoder may be killed once through no fault of the file's
SAVED_WITHIN = timedelta(hours=1)  # how long an editor may leave a path empty while it saves


class Reader:
    def __init__(self, store: Store, model: Model, version: str) -> None:
        self._store, self._model, self._version = store, model, version
        self._first_pass: FirstPass | None = None
        self._in_flight: dict[str, Row] = {}  # hash: the file that is being read for it

    @property
    def capacity(self) -> int:
        return IN_FLIGHT

    @property
    def room(self) -> int:
        return max(self.capacity - len(self._in_flight), 0)

    def dispatch(self) -> None:
        with self._store.database.reading() as connection:
            queued = work.next_jobs(connection, Stage.FIRST_PASS, self.capacity)
            hashes = [key for key in queued if key not in self._in_flight][: self.room]
            holders = {row.next_hash: row for row in waiting_for(connection, hashes)}
        if orphans := set(hashes) - holders.keys():
            with self._store.database.writing() as connection:
                work.finish(connection, Stage.FIRST_PASS, orphans)
        self._submit(holders)
        self._in_flight |= holders

    def collect(self, patient: bool) -> int:
        """Stores the outcomes that are ready. If `patient`, first waits for enough to be worth a transaction."""
        if not self._in_flight:
            return 0
        outcomes = self._ready(0)
        deadline = time.monotonic() + patient * SECONDS_PER_TRANSACTION
        while (left := deadline - time.monotonic()) > 0 and not self._is_enough(outcomes):
            outcomes |= self._ready(left)
        for some in chunks(outcomes.items(), SAVED_AT_ONCE):
            with self._store.database.writing() as connection:
                self._save(connection, dict(some))
        return len(outcomes)

    def close(self) -> None:
        if self._first_pass:
            self._first_pass.close()

    def _submit(self, holders: dict[str, Row]) -> None:
        for key, row in holders.items():
            self._first_pass = self._first_pass or FirstPass(self._model)
            self._first_pass.submit(key, path_of(row), row.priority)

    def _ready(self, wait_seconds: float) -> dict[str, Outcome]:
        assert self._first_pass
        return self._first_pass.collect(wait_seconds)

    def _is_enough(self, outcomes: dict[str, Outcome]) -> bool:
        awaited = any(self._in_flight[key].priority >= URGENT for key in outcomes)
        return awaited or len(outcomes) >= min(len(self._in_flight), self.capacity // 2)

    def _save(self, connection: Connection, outcomes: dict[str, Outcome]) -> None:
        records: dict[str, Record] = {}
        for key, outcome in outcomes.items():
            row = self._in_flight.pop(key)
            try:
                # What was decoded must be the bytes that were hashed.
                if (version := version_of(path_of(row))) != version_in(row):
                    connection.execute(UPDATE_BY_ID, unread(version) | {"file_id": row.id})
                    continue
            except OSError as error:
                outcome = error
            if isinstance(outcome, Record):
                records[key] = outcome
            elif isinstance(outcome, OSError):
                mark_unreachable(connection, row, outcome)
            else:
                _give_up_or_retry(connection, key, outcome)
        # Nothing is kept of a file whose folder was removed meanwhile.
        if holders := waiting_for(connection, list(records)):
            self._save_records(connection, {row.next_hash: records[row.next_hash] for row in holders}, holders)

    def _save_records(self, connection: Connection, records: dict[str, Record], holders: list[Row]) -> None:
        for key, record in records.items():
            self._store.save_thumbnail(key, record.thumbnail)
        known = {row.hash for row in rows_in(connection, select(contents.c.hash), contents.c.hash, records)}
        read = {
            key: {"version": self._version, "facts": record.facts, "content_identifier": identifier_of(record.facts)}
            for key, record in records.items()
        }
        execute_many(connection, insert(contents), [read[key] | {"hash": key} for key in read if key not in known])
        again = update(contents).where(contents.c.hash == bindparam("key"))
        execute_many(connection, again, [read[key] | {"key": key} for key in known])
        if known:
            drop_derived(connection, list(known))
        connection.execute(
            insert(embeddings),
            [
                {"hash": key, "part": part, "model": self._model.id, "vectors": vectors}
                for key, record in records.items()
                for part, vectors in record.vectors.items()
            ],
        )
        save_tags(connection, self._model, {key: record.tags for key, record in records.items()})
        settle(connection, holders)
        _inherit(connection, [row for row in holders if row.next_hash not in known], records)
        work.finish(connection, Stage.FIRST_PASS, records)


def drop_derived(connection: Connection, hashes: list[str]) -> None:
    for table in (embeddings, detections):
        connection.execute(delete(table).where(table.c.hash.in_(hashes)))


def _give_up_or_retry(connection: Connection, key: str, error: Unreadable) -> None:
    job = (jobs.c.hash == key) & (jobs.c.stage == Stage.FIRST_PASS)
    attempts = connection.scalar(
        update(jobs).where(job).values(attempts=jobs.c.attempts + 1).returning(jobs.c.attempts)
    )
    if not isinstance(error, DecoderDied) or (attempts or 0) >= ATTEMPTS:
        mark_broken(connection, waiting_for(connection, [key]), str(error))
        work.finish(connection, Stage.FIRST_PASS, [key])


def _inherit(connection: Connection, arrivals: list[Row], records: dict[str, Record]) -> None:
    """A new content that an editor wrote over an old one takes its item. `arrivals` are the files before that."""
    held = select(files.c.id).where(files.c.hash == contents.c.hash).exists()
    former = select(contents, held.label("held")).where(contents.c.facts.is_not(None)).order_by(contents.c.left_at)
    by_hash = {old.hash: old for old in rows_in(connection, former, contents.c.hash, {r.hash for r in arrivals})}
    by_path = {old.left_path: old for old in rows_in(connection, former, contents.c.left_path, map(path_of, arrivals))}
    for row in arrivals:
        if old := by_hash.get(row.hash) or by_path.get(path_of(row)):
            replaced = not old.held and utc_now() - old.left_at < SAVED_WITHIN
            if _is_rewrite(old.facts, records[row.next_hash].facts, replaced):
                connection.execute(update(contents).where(contents.c.hash == row.next_hash).values(item_id=old.item_id))


def _is_rewrite(old: Facts, new: Facts, replaced: bool) -> bool:
    """Another photo can come to the same path, as when a camera's counter starts again."""
    old_times, new_times = ({stamp.time for stamp in facts.claims.stamps} for facts in (old, new))
    if alike(old.fingerprint, new.fingerprint) or old_times & new_times:
        return True
    return replaced and not (old_times and new_times)
