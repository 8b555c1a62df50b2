"""From an address to a crew that has the library's queues to itself."""

import gc
import ipaddress
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib import import_module

from memexqa.catalog.columns import lies_in
from memexqa.catalog.store import Store
from memexqa.errors import BadInput, Unavailable
from memexqa.indexing.cluster.crew import Crew
from memexqa.indexing.folders import StrPath, real
from memexqa.indexing.locks import CLUSTERED, lock_if_free

LOCK_SECONDS = 5  # other processes take the lock for a moment, to see whether it is held
_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[\da-f:.]+\]):(\d{1,5})", re.ASCII | re.IGNORECASE)

log = logging.getLogger(__name__)


@contextmanager
def connected(store: Store, address: str, folders: Sequence[StrPath]) -> Iterator[Crew]:
    """Workers are given the files in `folders`, or without any, in all. Uploads stay on this computer."""
    address, roots = checked(address), [real(folder) for folder in folders]
    uploads = str(store.uploads)

    def is_shared(path: str) -> bool:
        return not lies_in(path, uploads) and (not roots or any(lies_in(path, root) for root in roots))

    with _quiet_dask(), _alone(store), _fewer_collections(), closing(Crew(address, is_shared)) as crew:
        yield crew


def checked(address: str) -> str:
    if not (match := _ADDRESS.fullmatch(address.strip())) or not 0 < int(match[3]) < 1 << 16:
        raise BadInput(f"{address[:200]!r} is not the address of a Dask scheduler, such as tls://10.0.0.5:8786.")
    scheme, host, port = (match[1] or "tcp").lower(), match[2], match[3]
    if scheme == "tcp" and not _is_loopback(host):
        log.warning("Without tls://, anyone on the network to %s can see your photos and run code here.", host)
    return f"{scheme}://{host}:{port}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """It logs tracebacks for faults that the crew mends, or puts in a line."""
    try:
        import_module("distributed")  # sets up its logging
    except ImportError as error:
        raise Unavailable("A cluster needs Dask, which is an extra: pip install 'memexqa[cluster]'.") from error
    levels = {logger: logger.level for logger in map(logging.getLogger, ("distributed", "distributed.client"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


@contextmanager
def _alone(store: Store) -> Iterator[None]:
    with lock_if_free(store, CLUSTERED, LOCK_SECONDS) as held:
        if not held:
            raise Unavailable("Another `memexqa add --scheduler` is at work on this library. Let it finish first.")
        yield


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """With thousands of records in flight, Python's usual search for cycles takes an eighth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(20_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
