"""The cached tables, opened for reading."""

import logging
import sqlite3
import threading
from functools import cache
from pathlib import Path
from typing import Any

from vqe.cache import built_once

VERSION = 5  # raise it when the tables' layout, rules or data change
DATABASE = "places.sqlite"
POINTS = "points.npy"

_lock = threading.Lock()


@cache
def folder() -> Path:
    return built_once(f"places-{VERSION}", _build)


def rows(sql: str, *parameters: object) -> list[Any]:
    with _lock:
        return _database().execute(sql, parameters).fetchall()


@cache
def _database() -> sqlite3.Connection:
    return sqlite3.connect(f"{(folder() / DATABASE).resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False)


def _build(into: Path) -> None:
    from ingest.places.build import build

    logging.getLogger(__name__).warning("Preparing the place names. This is done once, in a few seconds.")
    build(into)
