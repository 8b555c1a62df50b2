"""The three ways in. Each is a new process, and gives a call for each feature that returns with the whole reply."""

import json
import multiprocessing
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import psutil

from benchmarks.measuring import CHECKOUT, MEMEXQA, run
from memexqa import Library

# `memexqa serve` without its indexer, which would start learning from the synthetic captions.
SERVE = "import sys, memexqa, server; server.serve(memexqa.Library(sys.argv[1]), '127.0.0.1', 0, print)"
TAUGHT = "Biscuit"


@dataclass(frozen=True)
class Call:
    feature: str  # search, ask, teach, status or timeline
    text: str = ""
    items: tuple[str, ...] = ()  # the ids of examples
    files: tuple[str, ...] = ()  # and their paths


@dataclass(frozen=True)
class Front:
    call: Callable[[Call], object]
    memory_mb: Callable[[], int]  # resident now, mapped files included


@contextmanager
def python(path: Path) -> Iterator[Front]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        yield Front(
            lambda call: process.submit(_in_python, path, call).result(), lambda: process.submit(_resident).result()
        )


def _in_python(path: Path, call: Call) -> None:
    library = _opened(path)
    actions: dict[str, Callable[[], object]] = {
        "search": lambda: library.search(call.text, like_items=call.items),
        "ask": lambda: library.ask(call.text),
        "teach": lambda: library.teach(TAUGHT, items=call.items),
        "status": library.status,
        "timeline": lambda: (library.browse.months(), library.browse.tiles()),
    }
    actions[call.feature]()


@cache
def _opened(path: Path) -> Library:
    return Library(path)


@contextmanager
def command(path: Path, first: Call) -> Iterator[Front]:
    """`search` and `ask` read lines, and so stay warm. Any other command starts anew for each call."""
    words = (*MEMEXQA, first.feature, "--json", "--library", str(path))
    if first.feature not in ("search", "ask"):
        peaks: list[int] = []
        named = (TAUGHT,) if first.feature == "teach" else ()
        yield Front(lambda call: peaks.append(run(*words, *named, *call.files).peak_mb), lambda: max(peaks))
        return
    with started(*words, *(word for item in first.items for word in ("--like-item", item)), "-") as process:

        def exchange(call: Call) -> None:
            assert process.stdin and process.stdout
            print(call.text, file=process.stdin)
            if "took_ms" not in json.loads(reply := process.stdout.readline()):
                sys.exit(f"A query failed: {reply}")  # a refusal is quick, and must not pass for an answer

        yield Front(exchange, partial(_resident, process.pid))


@contextmanager
def rest(path: Path, token: str) -> Iterator[Front]:
    with started(sys.executable, "-u", "-c", SERVE, str(path)) as server:
        assert server.stdout
        with closing(HTTPConnection("127.0.0.1", urlsplit(server.stdout.readline()).port or 0)) as connection:
            yield Front(partial(_over_rest, connection, token), partial(_resident, server.pid))


def _over_rest(connection: HTTPConnection, token: str, call: Call) -> None:
    requests: dict[str, dict[str, Any]] = {
        "search": {f"search?{urlencode({'q': call.text, 'like': ','.join(call.items)})}": None},
        "ask": {"ask": {"question": call.text}},
        "teach": {"lessons": {"name": TAUGHT, "items": call.items}},
        "status": {"status": None},
        "timeline": {"timeline/months": None, "timeline": None},
    }
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    for route, body in requests[call.feature].items():
        connection.request("POST" if body else "GET", f"/api/v1/{route}", body and json.dumps(body), headers)
        reply = connection.getresponse()
        if (content := reply.read()) and reply.status >= 400:
            sys.exit(f"A request failed: {content!r}")


@contextmanager
def started(*words: str) -> Iterator["subprocess.Popen[str]"]:
    pipe = subprocess.PIPE
    with subprocess.Popen(words, cwd=CHECKOUT, stdin=pipe, stdout=pipe, encoding="utf-8", bufsize=1) as process:
        try:
            yield process
        finally:
            process.terminate()


def _resident(pid: int | None = None) -> int:
    return round(psutil.Process(pid).memory_info().rss / 1e6)
