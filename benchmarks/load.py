"""Many clients search, ask and scroll on loopback, while `memexqa serve` indexes a folder of new photos."""

import json
import random
import shutil
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from itertools import chain, cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode, urlsplit

import psutil

from benchmarks.measuring import MEMEXQA, note, spread
from benchmarks.search import synthetic
from benchmarks.search.fronts import started
from benchmarks.search.queries import QUESTIONS, of_each_kind
from memexqa import Library
from vqe.models import default_model

PAUSE_SECONDS = 1.0  # the mean wait between a reply and that client's next action
ACTIONS = {"search": 2, "ask": 1, "scroll": 2}  # how often each is chosen
THUMBNAILS = 12  # that one scroll brings into view
WARMING = 32  # searches and questions, enough for one that needs a reader
INDEXER_START_SECONDS = 300


class Texts:
    """Searches take turns among their kinds, and a description is never repeated, so each one is encoded."""

    def __init__(self, captions: list[str]) -> None:
        kinds = of_each_kind(default_model().bank().vocabulary, captions, len(captions))
        self.questions: Iterator[str] = cycle(kinds.pop(QUESTIONS))
        self.searches: Iterator[str] = chain.from_iterable(zip(*map(cycle, kinds.values()), strict=False))


class Client:
    def __init__(self, port: int, token: str, texts: Texts, real_items: list[str], seed: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._texts, self._real_items, self._chance = texts, real_items, random.Random(seed)
        self._cursor: str | None = None

    def close(self) -> None:
        self._connection.close()

    def call(self, route: str, body: object = None) -> bytes:
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self._connection.request(method, f"/api/v1/{route}", sent, self._headers)
        reply = self._connection.getresponse()
        content = reply.read()
        if reply.status != 200:
            raise HTTPException(f"{reply.status} {content.decode()[:200]}")
        return content

    def search(self) -> None:
        self.call(f"search?{urlencode({'q': next(self._texts.searches)})}")

    def ask(self) -> None:
        self.call("ask", {"question": next(self._texts.questions)})

    def scroll(self) -> None:
        """Synthetic items have no pictures, so the thumbnails are those of real ones."""
        if self._cursor is None:
            self.call("timeline/months")
        page = {"limit": 200} | ({"cursor": self._cursor} if self._cursor else {})
        self._cursor = json.loads(self.call(f"timeline?{urlencode(page)}"))["next"]
        for item in self._chance.choices(self._real_items, k=THUMBNAILS):
            self.call(f"items/{item}/thumbnail")

    def act_until(self, deadline: float, pause_seconds: float) -> list[tuple[str, float | str]]:
        """Each action, with its seconds or its error."""
        done: list[tuple[str, float | str]] = []
        while True:
            time.sleep(self._chance.uniform(0, 2 * pause_seconds))
            if (begun := time.perf_counter()) > deadline:
                return done
            (action,) = self._chance.choices(list(ACTIONS), list(ACTIONS.values()))
            try:
                getattr(self, action)()
                done.append((action, time.perf_counter() - begun))
            except (HTTPException, OSError) as error:
                self._connection.close()
                done.append((action, repr(error)))

    def progress(self) -> dict[str, Any]:
        return json.loads(self.call("progress"))


def measure(data: Path, items: int, photos: int, clients: int, seconds: int, work: Path | None) -> dict[str, Any]:
    real = synthetic.real_photos(data, photos)
    texts = Texts([caption for captions in real.values() for caption in captions])
    with TemporaryDirectory() as temporary:
        path = shutil.copytree(synthetic.build(data, work or Path(temporary), photos, items), Path(temporary, "served"))
        with Library(path) as library:
            token = library.access.new_token("benchmark")
            real_items = [found.id for found in library.search(f"folder:{synthetic.REAL_FOLDER}", limit=photos).results]
        serve = ("serve", str(data / "flickr-train" / "photos"), "--no-browser", "--port", "0", "--library", str(path))
        with started(*MEMEXQA, *serve) as server:
            assert server.stdout
            port = urlsplit(server.stdout.readline().removeprefix("Open ")).port or 0
            crowd = [Client(port, token, texts, real_items, seed) for seed in range(clients)]
            with closing(Client(port, token, texts, real_items, -1)) as watcher:
                _warm_up(watcher, items)
                figures = _round(server.pid, crowd, watcher, seconds, PAUSE_SECONDS)
                without_pauses = _round(server.pid, crowd, watcher, seconds / 4, 0)
            for client in crowd:
                client.close()
    return {"items": items, "clients": clients, **figures, "without_pauses": without_pauses}


def _warm_up(watcher: Client, items: int) -> None:
    """Models load once, and the clock starts when new items are arriving."""
    note("Waiting for the server and its indexer")
    for _ in range(WARMING):
        watcher.search()
        watcher.ask()
    deadline = time.monotonic() + INDEXER_START_SECONDS
    while (progress := watcher.progress())["items"] == items:
        if progress["problem"] or time.monotonic() > deadline:
            sys.exit(f"Indexing did not start: {progress}")
        time.sleep(0.5)


def _round(pid: int, crowd: list[Client], watcher: Client, seconds: float, pause_seconds: float) -> dict[str, Any]:
    note(f"{len(crowd)} clients for {seconds:g} s, with pauses of {pause_seconds:g} s")
    before, deadline = watcher.progress(), time.perf_counter() + seconds
    (server := psutil.Process(pid)).cpu_percent()
    with ThreadPoolExecutor(len(crowd)) as pool:
        done = list(chain.from_iterable(pool.map(lambda client: client.act_until(deadline, pause_seconds), crowd)))
    after, errors, times = watcher.progress(), Counter[str](), defaultdict(list)
    for action, outcome in done:
        if isinstance(outcome, str):
            errors[f"{action}: {outcome}"] += 1
        else:
            times[action].append(outcome)
    return {
        "seconds": seconds,
        "pause_seconds": pause_seconds,
        "errors": errors.total(),
        "causes": dict(errors.most_common(5)),
        **{action: {"count": len(taken), **spread(taken)} for action, taken in sorted(times.items())},
        "server_cores": round(server.cpu_percent() / 100, 2),
        "indexed_meanwhile": after["items"] - before["items"],
        "still_indexing": after["indexing"],
    }
