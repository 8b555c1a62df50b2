"""The workers of a cluster, as they come and go. A thread of its own keeps them busy while this process writes."""

import asyncio
import logging
import operator
import pickle
import queue
import threading
import time
from collections.abc import Callable, Container, Hashable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from importlib import metadata
from pkgutil import resolve_name
from typing import Any

from memexqa.errors import Unavailable
from memexqa.indexing.cluster import relay
from memexqa.indexing.cluster.backlog import Backlog, Ticket
from memexqa.indexing.cluster.lane import Lane, reason_for
from memexqa.indexing.cluster.orders import Brief, Order, Unfit, makeup
from vqe.models import Model
from vqe.threads import usable_cores

CONNECT_SECONDS = 10
ANSWER_SECONDS = 60  # for the scheduler, which may be busy
NO_WORKERS_SECONDS = 30  # time enough for a nanny to replace its worker
ROLL_CALL_SECONDS = 1.0
ORDERS_A_CORE, FEWEST_ORDERS, MOST_ORDERS = 64, 256, 8192  # in flight
LEAST_WAIT_SECONDS, TASKS_A_SECOND = 0.5, 50  # each task costs this process as much as several photos
CARRY_ON = "Nothing is lost: run `memexqa add` again, with or without --scheduler."

log = logging.getLogger(__name__)


class Crew:
    def __init__(self, address: str, is_shared: Callable[[str], bool]) -> None:
        """Files that are not shared are read on this computer. Raises Unavailable if there is no such scheduler."""
        self._address, self._is_shared = address, is_shared
        self.capacity, self.wait_seconds = FEWEST_ORDERS, LEAST_WAIT_SECONDS
        self.current_brief: Brief | None = None
        self._there, self._here = Backlog(), Backlog()
        self._lanes: dict[str, asyncio.Task[None]] = {}
        self._unfit: dict[str, str] = {}
        self._fault: Exception | None = None
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._connected: Future[None] = Future()
        self._client: Any = None
        self._thread = threading.Thread(target=self._run_loop, daemon=True)
        self._thread.start()
        try:
            self._connected.result()
        except BaseException:
            self.close()
            raise

    @property
    def slack(self) -> int:
        """The changes that may gather before they are indexed. A large crew's then fill a segment in one go."""
        return 6 * self.capacity

    def brief(self, model: Model) -> None:
        """Orders from now on are for this model."""
        if self.current_brief is None or self.current_brief.makeup != makeup(model):
            self.current_brief = Brief(pickle.dumps(model), makeup(model))

    def submit(self, orders: Mapping[Any, Order], answers: queue.SimpleQueue[tuple[Any, Any]]) -> None:
        """Each answer comes with the key of its order."""

        def answer(key: Hashable, given: object) -> None:
            answers.put((key, given))

        sorted_out: dict[bool, list[Ticket]] = {True: [], False: []}
        for key, order in orders.items():
            sorted_out[self._is_shared(order.path)].append(Ticket(order, partial(answer, key)))
        for shared, tickets in sorted_out.items():
            if tickets:
                self._loop.call_soon_threadsafe((self._there if shared else self._here).add, tickets)

    def withdraw(self, steps: Container[str]) -> None:
        for backlog in (self._there, self._here):
            self._loop.call_soon_threadsafe(backlog.withdraw, steps)

    def check(self) -> None:
        """Raises Unavailable once no more answers can come."""
        if self._fault:
            raise self._fault

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._run())

    async def _run(self) -> None:
        tasks = [asyncio.create_task(self._keep_connected()), asyncio.create_task(self._run_own_lane())]
        await self._closing.wait()
        for task in (tasks := [*tasks, *self._lanes.values()]):
            task.cancel()
        await asyncio.wait(tasks)  # each lane ends its station
        with suppress(Exception):
            await asyncio.wait_for(self._client.close(), CONNECT_SECONDS)

    async def _keep_connected(self) -> None:
        from distributed import Client

        try:
            self._client = Client(self._address, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS)
            await asyncio.wait_for(self._client, 2 * CONNECT_SECONDS)
            await self._call_roll()
            self._connected.set_result(None)
            await self._watch()
        except Unavailable as error:
            self._fault = error
        except Exception as error:  # Dask raises its own errors, the network's and those of TLS
            cause = reason_for(error)
            if self._connected.done():
                self._fault = Unavailable(f"The scheduler at {self._address} is gone ({cause}). {CARRY_ON}")
            else:
                advice = "Is it running, and do both sides have the same TLS settings?"
                refusal = Unavailable(f"Cannot reach a Dask scheduler at {self._address} ({cause}). {advice}")
                self._connected.set_exception(refusal)

    async def _watch(self) -> None:
        served, reported = time.monotonic(), 0
        while True:
            await asyncio.sleep(ROLL_CALL_SECONDS)
            present = await self._call_roll()
            refusals = [self._unfit[address] for address in present if address in self._unfit]
            if len(refusals) < len(present) or not self._there:
                served = time.monotonic()
            elif refusals:
                raise Unavailable(f"{refusals[0]} {CARRY_ON}")
            elif time.monotonic() - served > NO_WORKERS_SECONDS:
                waited = f"has had no workers for {NO_WORKERS_SECONDS} seconds"
                raise Unavailable(f"The scheduler at {self._address} {waited}. {CARRY_ON}")
            if len(self._unfit) > reported:
                log.warning("%s Workers left out: %d.", list(self._unfit.values())[-1], reported := len(self._unfit))

    async def _call_roll(self) -> dict[str, int]:
        """Returns the cores of each worker."""
        present: dict[str, int] = await asyncio.wait_for(self._client.nthreads(), ANSWER_SECONDS)
        for address in self._lanes.keys() - present.keys():
            self._lanes.pop(address).cancel()
        for address in present.keys() - self._lanes.keys():
            self._lanes[address] = asyncio.create_task(self._run_lane(address, present[address]))
        self.capacity = min(max(ORDERS_A_CORE * sum(present.values()), FEWEST_ORDERS), MOST_ORDERS)
        self.wait_seconds = max(len(present) / TASKS_A_SECOND, LEAST_WAIT_SECONDS)
        return present

    async def _run_lane(self, address: str, cores: int) -> None:
        # Tasks name only the standard library, so that a worker without MemexQA can say so, and a scheduler needs none.
        there = partial(self._client.submit, workers=[address], pure=False)
        try:
            if (theirs := await there(metadata.version, "memexqa")) != (ours := metadata.version("memexqa")):
                raise Unfit(f"runs MemexQA {theirs}, where this computer runs {ours}")
            await (exchange := there(resolve_name, f"{relay.__name__}:{relay.exchange.__name__}"))
            await Lane(lambda fields: there(operator.call, exchange, fields).result(), cores, self._there, self).run()
        except Exception as error:
            reason = error if isinstance(error, Unfit) else f"cannot run MemexQA: {reason_for(error)}"
            self._unfit[address] = f"The worker at {address} {reason}".rstrip(".") + "."

    async def _run_own_lane(self) -> None:
        try:
            await Lane(lambda fields: asyncio.to_thread(relay.exchange, fields), usable_cores(), self._here, self).run()
        except Unfit as error:
            self._fault = Unavailable(f"This computer {error}")
