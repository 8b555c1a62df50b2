"""The catalog's side of errands: what a step is told, and what is kept of its reports, wherever it works."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection, Row, delete, select

from ingest.record import Unreadable
from memexqa.catalog import errands
from memexqa.catalog.changes import log_changes
from memexqa.catalog.database import Database, chunks, rows_in
from memexqa.catalog.errands import State
from memexqa.catalog.key_frames import frames_of
from memexqa.catalog.schema import contents, files, listings
from memexqa.catalog.schema.second_pass import errands as queue
from memexqa.indexing.file_rows import PLACED, path_of, version_in
from memexqa.indexing.refining import refined
from memexqa.indexing.second.printed import Printed
from memexqa.indexing.second.step import Job, Report, Span
from memexqa.indexing.second.steps import all_steps
from memexqa.indexing.second.triage import hints_of
from memexqa.indexing.walk import version_of
from vqe.models import Model, ModelUnavailable

_MAIN = select(*contents.c["hash", "facts"]).where(
    listings.c.item_id == contents.c.item_id, listings.c.hash == contents.c.hash
)


@dataclass(eq=False)
class Assignment:
    errand: Row
    file: Row
    job: Job
    fresh: bool  # nothing of this attempt is stored yet, and an older one's finds may be
    open: bool = True  # its reports are still wanted


class Ledger:
    def __init__(self, database: Database, model: Model) -> None:
        self.model = refined(database, model)
        self.steps = all_steps(self.model)

    def assign(self, connection: Connection, due: Sequence[Row]) -> list[Assignment]:
        """Those of the errands that can be done now."""
        hashes = {errand.hash for errand in due}
        facts = {row.hash: row.facts for row in rows_in(connection, _MAIN, contents.c.hash, hashes)}
        # A content that is no item's main file any more loses its errands, until it is one again.
        for chunk in chunks(hashes - facts.keys()):
            connection.execute(delete(queue).where(queue.c.hash.in_(chunk)))
        holders: dict[str, Row] = {}
        for file in rows_in(connection, PLACED, files.c.hash, facts):
            with suppress(OSError):
                if file.hash not in holders:
                    _check_unchanged(file)
                    holders[file.hash] = file
        assignments = []
        for errand in due:
            if holder := holders.get(errand.hash):
                its = facts[errand.hash]
                frames = self._frames(connection, errand) if its.kind == "video" and errand.step == Printed.name else {}
                job = Job(path_of(holder), its, errand.through_seconds, frames)
                assignments.append(Assignment(errand, holder, job, fresh=not errand.through_seconds))
            else:
                errands.mark(connection, errand, state=State.POSTPONED, problem="The file is out of reach.")
        return assignments

    def record(self, connection: Connection, reports: Sequence[tuple[Assignment, Report]]) -> None:
        """Finds and progress share a transaction, so none is lost or stored twice."""
        kept = [(each, report) for each, report in reports if each.open and _note(connection, each, report)]
        outdated = defaultdict(list)
        for assignment, report in kept:
            if assignment.fresh and not report.fault:
                outdated[assignment.errand.step].append(assignment.errand.hash)
                assignment.fresh = False
        for step, hashes in outdated.items():
            self.steps[step].drop(connection, hashes)
        for assignment, report in kept:
            if report.found.things:
                self.steps[assignment.errand.step].save(connection, assignment.errand.hash, report.found.things)
        changed = {assignment.errand.hash for assignment, _ in kept}
        items = rows_in(connection, select(contents.c.item_id), contents.c.hash, changed)
        log_changes(connection, (row.item_id for row in items))

    def _frames(self, connection: Connection, errand: Row) -> dict[float, Span]:
        frames = frames_of(connection, errand.hash, self.model.id)
        return {frame.at: (frame.start, frame.end) for frame in frames if errand.step in hints_of(self.model, frame)}


def _note(connection: Connection, assignment: Assignment, report: Report) -> bool:
    """Stores how far the errand has come. Returns whether its item has changed by that."""
    fault = report.fault
    try:
        _check_unchanged(assignment.file)  # also after a fault: to a decoder, a drive that is pulled out is damage
    except OSError as error:
        fault = error
    progress: dict[str, object] = {"problem": fault and str(fault)}
    if isinstance(fault, OSError):
        progress = {"state": State.POSTPONED, "problem": fault.strerror or str(fault)}
    elif isinstance(fault, ModelUnavailable):
        errands.note_problem(connection, assignment.errand.step, str(fault))
        progress["state"] = State.WAITING
    elif report.last:
        progress["state"] = State.FAILED if fault else State.DONE
    else:
        progress["through_seconds"] = report.found.through_seconds
    wanted = errands.mark(connection, assignment.errand, **progress)
    assignment.open = wanted and "state" not in progress
    return wanted and (fault is None or isinstance(fault, Unreadable))  # what came before the damage is worth triage


def _check_unchanged(file: Row) -> None:
    """What is read must be the bytes that were hashed."""
    if version_of(path_of(file)) != version_in(file):
        raise OSError("The file changed while it was read.")
