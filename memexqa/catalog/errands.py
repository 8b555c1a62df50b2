"""The queue of the second pass: which step each content is worth, and how far that has come."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import product

from sqlalchemy import Connection, Row, bindparam, delete, func, select, update

from memexqa.catalog.schema import directories, files, settings
from memexqa.catalog.schema.second_pass import errands
from memexqa.catalog.settings import read_setting, write_setting
from memexqa.replies import Pass

STEPS = ("shots", "faces", "print", "soundtrack")  # in the order in which they run
ATTEMPTS = 3  # at a file on which the process dies
SET_BACK = 10**7  # more than any priority, which is the number of a day


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    POSTPONED = "postponed"  # its file is out of reach, or the process died on it
    DONE = "done"
    FAILED = "failed"


OPEN = errands.c.state.in_([State.WAITING, State.RUNNING])
_MARK = update(errands).where(errands.c.hash == bindparam("its_hash"), errands.c.step == bindparam("its_step"), OPEN)


def is_on(connection: Connection, step: str) -> bool:
    return read_setting(connection, f"off:{step}") is None


def switch(connection: Connection, step: str, on: bool) -> None:
    """What is done stays done."""
    if on != is_on(connection, step):
        write_setting(connection, f"off:{step}", None if on else "yes")
        restart(connection, step, keep_done=True)


def restart(connection: Connection, step: str, keep_done: bool = False) -> None:
    its = delete(errands).where(errands.c.step == step)
    connection.execute(its.where(errands.c.state != State.DONE) if keep_done else its)
    note_problem(connection, step, None)
    write_setting(connection, "triaged", None)


def note_problem(connection: Connection, step: str, problem: str | None) -> None:
    """A step with a problem waits for `retry`."""
    write_setting(connection, f"problem:{step}", problem)


def problems(connection: Connection) -> dict[str, str]:
    noted = select(settings).where(settings.c.name.in_([f"problem:{step}" for step in STEPS]))
    return {row.name.removeprefix("problem:"): row.value for row in connection.execute(noted)}


def retry(connection: Connection) -> None:
    """Except on drives that are still unplugged."""
    in_reach = select(files.c.id).join(directories).where(files.c.hash == errands.c.hash, directories.c.online).exists()
    connection.execute(update(errands).where(errands.c.state == State.POSTPONED, in_reach).values(state=State.WAITING))
    for step in problems(connection):
        note_problem(connection, step, None)


def next_errand(connection: Connection, steps: Sequence[str]) -> Row | None:
    return next(iter(next_errands(connection, steps, 1)), None)


def next_errands(connection: Connection, steps: Sequence[str], limit: int) -> list[Row]:
    """Step by step. One that was cut short comes first, then the newest file's."""
    stuck, found = problems(connection), list[Row]()
    for step, state in product(steps, (State.RUNNING, State.WAITING)):
        if step not in stuck and len(found) < limit:
            queued = select(errands).where(errands.c.state == state, errands.c.step == step)
            found += connection.execute(queued.order_by(errands.c.priority.desc()).limit(limit - len(found)))
    return found


def set_aside_running(connection: Connection) -> None:
    connection.execute(update(errands).where(errands.c.state == State.RUNNING).values(state=State.WAITING))


def mark(connection: Connection, errand: Row, **values: object) -> bool:
    """False if the errand is withdrawn, as when its folder was removed."""
    return bool(connection.execute(_MARK, values | {"its_hash": errand.hash, "its_step": errand.step}).rowcount)


def blame_running(connection: Connection, steps: Sequence[str]) -> Row | None:
    """Counts the death of the process against the errand that it was on. Later steps' had made way for that one."""
    stuck = problems(connection)
    running = {row.step: row for row in connection.execute(select(errands).where(errands.c.state == State.RUNNING))}
    errand = next((running[step] for step in steps if step in running and step not in stuck), None)
    if errand:
        state = State.FAILED if errand.attempts + 1 >= ATTEMPTS else State.POSTPONED
        mark(connection, errand, state=state, attempts=errand.attempts + 1, problem="The reader crashed on this file.")
    return errand


def pardon(connection: Connection, errand: Row) -> None:
    """Undoes `blame_running`. It goes to the back of the queue, lest a few fatal files hold up the rest for good."""
    before = {"state": State.WAITING, "attempts": errand.attempts, "problem": None}
    its = update(errands).filter_by(hash=errand.hash, step=errand.step).where(errands.c.state != State.DONE)
    connection.execute(its.values(**before, priority=errand.priority - SET_BACK))


def count_doable(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(OPEN, errands.c.step.not_in(list(problems(connection))))) or 0


def read_progress(connection: Connection) -> list[Pass]:
    """Of the steps that have had any work."""
    grouped = errands.c["state", "step"]
    rows = connection.execute(select(*grouped, func.count().label("size")).group_by(*grouped))
    counts = {(row.state, row.step): row.size for row in rows}
    stuck = problems(connection)

    def count(step: str, *states: State) -> int:
        return sum(counts.get((state, step), 0) for state in states)

    return [
        Pass(
            step,
            done=count(step, State.DONE),
            waiting=count(step, State.WAITING, State.RUNNING, State.POSTPONED),
            failed=count(step, State.FAILED),
            problem=stuck.get(step),
        )
        for step in STEPS
        if count(step, *State)
    ]
