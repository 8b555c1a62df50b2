"""A Dask scheduler and workers, each a process of its own on 127.0.0.1, started as docs/cluster.md says."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from benchmarks.measuring import CHECKOUT

START_SECONDS = 180
# Even without a dashboard each process serves HTTP, by default on every interface.
_CLOSED = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_NO_PAGES = {f"DASK_DISTRIBUTED__{role}__HTTP__ROUTES": "[]" for role in ("SCHEDULER", "WORKER")}


class Loopback:
    def __init__(self, folder: Path, environment: Mapping[str, str] | None = None, protocol: str = "tcp") -> None:
        self._folder, self._processes = folder, list[subprocess.Popen[bytes]]()
        self._environment = {**os.environ, **_NO_PAGES, "DASK_TEMPORARY_DIRECTORY": str(folder), **(environment or {})}
        note = folder / "scheduler.json"
        options = ("--protocol", protocol, "--port", "0", "--scheduler-file", str(note))
        self.scheduler = self.start("-m", "dask", "scheduler", *_CLOSED, *options)
        deadline = time.monotonic() + START_SECONDS
        while not (note.exists() and note.read_text().endswith("}")):
            if self.scheduler.poll() is not None or time.monotonic() > deadline:
                self.close()
                raise ChildProcessError(f"The scheduler did not start:\n{(folder / 'dask.log').read_text()}")
            time.sleep(0.05)
        self.address: str = json.loads(note.read_text())["address"]

    def add_worker(self, core: int | None = None) -> subprocess.Popen[bytes]:
        """Of one thread. It joins the scheduler a moment later."""
        worker = self.start("-m", "dask", "worker", self.address, *_CLOSED, "--nthreads", "1", "--no-nanny")
        if core is not None:
            os.sched_setaffinity(worker.pid, [core])  # before it has threads or children, which inherit this
        return worker

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        """A Python process that ends with the cluster."""
        with open(self._folder / "dask.log", "ab") as log:
            command = [sys.executable, *arguments]
            self._processes.append(
                subprocess.Popen(command, cwd=CHECKOUT, env=self._environment, stdout=log, stderr=log)
            )
        return self._processes[-1]

    def wait_for_workers(self, count: int) -> None:
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, START_SECONDS)

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
