"""Orders that no worker holds yet. Used in the crew's thread only."""

import asyncio
from collections import deque
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from dataclasses import dataclass

from memexqa.indexing.cluster.orders import Errand, Hash, Order, Read, Withdrawn

KINDS = (Hash, Read, Errand)


@dataclass(eq=False)
class Ticket:
    order: Order
    answer: Callable[[object], None]
    crashed: bool = False  # a station has died on it once


class Backlog:
    def __init__(self) -> None:
        self.waiting: dict[type[Order], deque[Ticket]] = {kind: deque() for kind in KINDS}
        self._arrived = asyncio.Event()

    def __bool__(self) -> bool:
        return any(self.waiting.values())

    def add(self, tickets: Iterable[Ticket]) -> None:
        for ticket in tickets:
            self.waiting[type(ticket.order)].append(ticket)
        self._arrived.set()

    def give_back(self, tickets: Iterable[Ticket]) -> None:
        for ticket in reversed(list(tickets)):
            self.waiting[type(ticket.order)].appendleft(ticket)
        self._arrived.set()

    def withdraw(self, steps: Container[str]) -> None:
        waiting = self.waiting[Errand]
        for ticket in [waiting.popleft() for _ in range(len(waiting))]:
            if isinstance(ticket.order, Errand) and ticket.order.step in steps:
                ticket.answer(Withdrawn())
            else:
                waiting.append(ticket)

    async def wait(self, seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self:
                    self._arrived.clear()
                    await self._arrived.wait()
