"""The three ways in. Each gives a `search` and an `ask` that return once the whole reply has arrived."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from benchmarks.measuring import CHECKOUT, MEMEXQA
from memexqa import Library

Call = Callable[[str], object]

# `memexqa serve` without its indexer, which would start learning from the synthetic captions.
SERVE = "import sys, memexqa, server; server.serve(memexqa.Library(sys.argv[1]), '127.0.0.1', 0, print)"


@contextmanager
def python(path: Path) -> Iterator[tuple[Call, Call]]:
    with Library(path) as library:
        yield library.search, library.ask


@contextmanager
def command(path: Path) -> Iterator[tuple[Call, Call]]:
    with (
        _dialogue(*MEMEXQA, "search", "--json", "--library", str(path), "-") as search,
        _dialogue(*MEMEXQA, "ask", "--json", "--library", str(path), "-") as ask,
    ):
        yield search, ask


@contextmanager
def rest(path: Path) -> Iterator[tuple[Call, Call]]:
    with Library(path) as library:
        token = library.access.new_token("benchmark")
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with started(sys.executable, "-u", "-c", SERVE, str(path)) as server:
        assert server.stdout
        with closing(HTTPConnection("127.0.0.1", urlsplit(server.stdout.readline()).port or 0)) as connection:

            def request(method: str, route: str, body: str | None = None) -> None:
                connection.request(method, f"/api/v1/{route}", body, headers)
                _check(connection.getresponse().read())

            yield (
                lambda text: request("GET", f"search?{urlencode({'q': text})}"),
                lambda text: request("POST", "ask", json.dumps({"question": text})),
            )


@contextmanager
def started(*words: str) -> Iterator["subprocess.Popen[str]"]:
    pipe = subprocess.PIPE
    with subprocess.Popen(words, cwd=CHECKOUT, stdin=pipe, stdout=pipe, encoding="utf-8", bufsize=1) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def _dialogue(*words: str) -> Iterator[Call]:
    with started(*words) as process:

        def exchange(text: str) -> None:
            assert process.stdin and process.stdout
            print(text, file=process.stdin)
            _check(process.stdout.readline())

        yield exchange


def _check(reply: str | bytes) -> None:
    """A refusal is quick, and must not pass for an answer."""
    if "took_ms" not in json.loads(reply):
        sys.exit(f"A query failed: {reply!r}")
