"""Many Dask workers in one process, which answer every order at once from records that were made beforehand.

python -m benchmarks.indexing.ready ADDRESS WORKERS RECORDS
"""

import asyncio
import hashlib
import pickle
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.indexing.photos import taken
from ingest.faces import WIDTH, Face
from ingest.first_pass import Record
from ingest.record import Passage, Stamp
from memexqa.indexing.cluster import relay
from memexqa.indexing.cluster.orders import Errand, Hash, Order, Read
from memexqa.indexing.second.step import Found, Report
from vqe.vectors import unit

PLACES = ((38.72, -9.14), (48.86, 2.35), (35.68, 139.69), (40.71, -74.01), None)
PEOPLE = unit(np.random.default_rng(0).standard_normal((200, WIDTH), np.float32))
# A hundred workers that watch themselves as closely as usual would fill a core.
CALM = {
    "distributed.admin.tick.interval": "5s",
    "distributed.admin.tick.limit": "1h",
    "distributed.admin.system-monitor.interval": "60s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.worker.profile.enabled": False,
}

records: list[Record] = []


def exchange(fields: list) -> tuple[list[relay.Reply], None]:
    orders = pickle.loads(pickled) if (pickled := relay.Request(*fields).orders) else []
    return [(number, True, pickle.dumps(_answer(order))) for number, order in orders if isinstance(order, Order)], None


def _answer(order: Order) -> object:
    if isinstance(order, Hash):
        return hashlib.sha256(order.path.encode()).hexdigest()
    number = int(Path(order.path).stem.removeprefix("IMG_"))
    chance = np.random.default_rng(number)
    if isinstance(order, Read):
        record, place = records[number % len(records)], PLACES[number // 40 % len(PLACES)]
        position = place and (place[0] + chance.normal(0, 0.05), place[1] + chance.normal(0, 0.05))
        claims = replace(record.facts.claims, stamps=(Stamp("exif", taken(number % 40_000).isoformat()),))
        return replace(record, facts=replace(record.facts, claims=replace(claims, position=position)))
    assert isinstance(order, Errand)
    if order.step == "print":
        return Report(Found([Passage("print", f"Harbour Lane {number}")]))
    vector = unit(PEOPLE[min(chance.zipf(1.5), len(PEOPLE)) - 1] + chance.normal(0, 0.05, WIDTH)).astype(np.float32)
    return Report(Found([Face((0.2, 0.2, 0.4, 0.5), 0.8, vector)]))


async def _serve(address: str, count: int) -> None:
    from distributed import Worker

    closed: dict[str, Any] = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    workers = [await Worker(address, nthreads=1, memory_limit=0, **closed) for _ in range(count)]
    await workers[0].finished()


if __name__ == "__main__":
    import dask

    dask.config.set(CALM)
    records += pickle.loads(Path(sys.argv[3]).read_bytes())
    relay.exchange = exchange
    asyncio.run(_serve(sys.argv[1], int(sys.argv[2])))
