"""The one task that a Dask worker runs. It holds no model, so nothing in a file can crash or hang it."""

import os
import queue
import sys
import time
from contextlib import suppress
from typing import NamedTuple

from ingest.children import ENDED, Child
from vqe.threads import CORES

Reply = tuple[int, bool, bytes]  # an order's number, whether this is its last answer, and the answer, pickled

_stations: dict[str, Child] = {}


class Request(NamedTuple):
    token: str  # names a station; several libraries may share a cluster
    first: bool
    cores: int
    orders: bytes | None  # None ends the station
    unanswered: int  # with these
    wait_seconds: float


def exchange(fields: list) -> tuple[list[Reply], int | None]:
    """Passes on the orders of a Request. Returns the replies of the time that follows, and the exit status if any.

    The station works on between exchanges, so its decoders and its encoder never run dry.
    """
    request = Request(*fields)
    if request.first and request.orders is not None:
        _start(request)
    if (station := _stations.get(request.token)) is None:
        return [], 0
    if request.orders is None:
        return [], _end(request.token)
    station.send(request.orders)
    replies: list[Reply] = []
    unanswered, deadline = request.unanswered, time.monotonic() + request.wait_seconds
    with suppress(queue.Empty):
        while True:
            reply = station.replies.get(timeout=max(deadline - time.monotonic(), 0) if unanswered else 0)
            if reply is ENDED:
                return replies, _end(request.token)
            replies.append(reply)
            unanswered -= reply[1]
    return replies, None


def _start(request: Request) -> None:
    for token, station in list(_stations.items()):
        if station.process.poll() is not None:  # its coordinator is gone
            _end(token)
    environment = {CORES: str(request.cores), "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    _stations[request.token] = Child("memexqa.indexing.cluster.station", request.cores, environment)


def _end(token: str) -> int:
    if station := _stations.pop(token, None):
        station.close()
    return (station and station.process.returncode) or 0
