"""Keeps one worker supplied with orders, one task at a time, and takes back what it does not answer."""

import asyncio
import itertools
import pickle
import secrets
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from memexqa.indexing.cluster.backlog import KINDS, Backlog, Ticket
from memexqa.indexing.cluster.orders import Brief, Crashed, Errand, Order, Read, Unfit, Unseen
from memexqa.indexing.cluster.relay import Reply, Request
from memexqa.indexing.hashing import hash_file
from memexqa.indexing.second.step import STUCK_SECONDS, Report
from memexqa.indexing.walk import version_of

SILENT_SECONDS = 120  # for a task that should take one, after which its orders go to other workers
IDLE_SECONDS = 30  # between two exchanges that only keep the station alive
PARTING_SECONDS = 3
FAILURES = 3  # in a row, with no errand to blame
KILLED = -9

Relay = Callable[[list], Awaitable[tuple[list[Reply], int | None]]]


class Terms(Protocol):
    current_brief: Brief | None
    wait_seconds: float


class Lane:
    def __init__(self, relay: Relay, cores: int, backlog: Backlog, terms: Terms) -> None:
        self._relay, self._cores, self._backlog, self._terms = relay, cores, backlog, terms
        self._held: dict[int, Ticket] = {}
        self._numbers = itertools.count()
        self._allowed = dict.fromkeys(KINDS, 2 * cores)
        self._failures = 0

    async def run(self) -> None:
        """Until it is cancelled, or raises Unfit. A station that ends is replaced."""
        while True:
            await self._backlog.wait()
            token = secrets.token_hex(8)
            try:
                reason = self._blame(await self._serve(token))
            except Unfit:
                raise
            except Exception as error:  # Dask raises its own errors, the network's and those of the worker
                reason = reason_for(error)
            finally:
                self._backlog.give_back(self._held.values())
                self._held = {}
                with suppress(Exception):  # else it ends by itself, later
                    await asyncio.wait_for(self._relay([*Request(token, False, 0, None, 0, 0)]), PARTING_SECONDS)
            self._failures += reason is not None
            if self._failures >= FAILURES:
                raise Unfit(f"keeps failing: {reason}")

    async def _serve(self, token: str) -> int:
        """Returns the exit status of the station."""
        briefed, heard = None, time.monotonic()
        while time.monotonic() - heard < STUCK_SECONDS:
            if not self._held:
                await self._backlog.wait(IDLE_SECONDS)
                heard = time.monotonic()
            first, brief = briefed is None, self._terms.current_brief
            orders = [*([] if brief is briefed else [(next(self._numbers), brief)]), *self._take()]
            briefed = brief
            request = Request(
                token, first, self._cores, pickle.dumps(orders), len(self._held), self._terms.wait_seconds
            )
            started = time.monotonic()
            replies, status = await asyncio.wait_for(self._relay([*request]), SILENT_SECONDS)
            self._adapt(await self._deliver(replies), time.monotonic() - started)
            if status is not None:
                return status
            if replies:
                heard, self._failures = time.monotonic(), 0
        return KILLED

    def _take(self) -> list[tuple[int, Order]]:
        held = Counter(type(ticket.order) for ticket in self._held.values())
        # Nothing waits behind a video, which may take hours.
        busy = any(_is_long(ticket.order) for ticket in self._held.values())
        taken = []
        for kind, waiting in self._backlog.waiting.items():
            for _ in range(min(len(waiting), self._allowed[kind] - held[kind])):
                if busy and kind is Errand:
                    break
                self._held[number := next(self._numbers)] = ticket = waiting.popleft()
                taken.append((number, ticket.order))
                busy = busy or _is_long(ticket.order)
        return taken

    async def _deliver(self, replies: list[Reply]) -> Counter[type[Order]]:
        """Returns how many orders of each kind are finished."""
        answered = Counter[type[Order]]()
        for number, last, pickled in replies:
            if isinstance(answer := pickle.loads(pickled), Unfit):
                raise answer
            if (ticket := self._held.get(number)) is None:
                continue
            if isinstance(answer, Unseen):
                answer = await asyncio.to_thread(_own_fault, ticket.order, answer.reason)
            ticket.answer(answer)
            if last:
                answered[type(self._held.pop(number).order)] += 1
            elif isinstance(order := ticket.order, Errand) and isinstance(answer, Report):
                ticket.order = replace(order, job=replace(order.job, resume_seconds=answer.found.through_seconds))
        return answered

    def _adapt(self, answered: Counter[type[Order]], seconds: float) -> None:
        """Work for two exchanges keeps a worker busy, and leaves little to wait for at the end."""
        early = min(max(self._terms.wait_seconds / max(seconds, 0.001), 1), 4)
        for kind, count in answered.items():
            self._allowed[kind] = max(2 * self._cores, int(2 * count * early), self._allowed[kind] * 3 // 4)

    def _blame(self, status: int) -> str | None:
        """Returns what to hold against the worker, if no errand caused it. Each errand is forgiven one crash."""
        number = next((number for number, ticket in self._held.items() if isinstance(ticket.order, Errand)), None)
        if number is None or not status:
            return f"its process ended with status {status}"
        if (ticket := self._held[number]).crashed:
            self._held.pop(number).answer(Crashed(status))
        ticket.crashed = True
        return None


def reason_for(error: BaseException) -> str:
    while isinstance(error.__cause__, Exception):  # a timeout's cause is only the cancelling of its wait
        error = error.__cause__
    return " ".join(f"{type(error).__name__} {error}".split())


def _is_long(order: Order) -> bool:
    return isinstance(order, Errand) and order.job.facts.kind == "video"


def _own_fault(order: Order, reason: str) -> OSError:
    """The answer for a file that has changed, or that cannot be read from here either. Else the worker is at fault."""
    try:
        digest = hash_file(order.path)
        if version_of(order.path) != order.version or (isinstance(order, Read | Errand) and digest != order.hash):
            return OSError("The file changed while it was read.")
    except OSError as error:
        return error
    raise Unfit(f"cannot read {order.path!r} as this computer does: {reason}")
