"""Builds a large library quickly: a few real photos are indexed, and synthetic items are written beside them.

Each synthetic item has a real photo's vectors and concept scores, perturbed, and no file or thumbnail.
"""

import random
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import Connection, Table, func, insert, select

from benchmarks.measuring import note
from benchmarks.search.life import shots
from memexqa import Library
from memexqa.catalog.changes import latest_change
from memexqa.catalog.database import chunks, execute_many
from memexqa.catalog.schema import changes, contents, detections, embeddings, items, labels, listings
from memexqa.catalog.settings import write_setting
from memexqa.catalog.store import Store
from memexqa.indexing.describing import _labels
from vqe.training.captioned import read_captions
from vqe.vectors import WHOLE, pack_wholes, unit, unpack_wholes

NOISE = 0.3  # the length added to a unit vector, which leaves a cosine of 0.96 with the real photo
CAPTIONED_SHARE = 0.1
REAL_FOLDER = "genuine"

Rows = dict[Table, list[dict[str, Any]]]


def real_photos(data: Path, count: int) -> dict[str, list[str]]:
    """Their names and captions."""
    return dict(random.Random(0).sample(list(read_captions(data / "flickr-train").items()), count))


def described(photos: int) -> str:
    return f"synthetic: perturbed vectors and tags of {photos} real photos; drawn dates, places and people"


def build(data: Path, work: Path, photos: int, size: int) -> Path:
    """A library of `size` items, `photos` of them real. What `work` already holds is used again."""
    if size < photos:
        sys.exit("--items must be at least --photos.")
    work /= f"from-{photos}-photos"
    folder, real, built = work / REAL_FOLDER, work / "library", work / f"library-{size}"
    captions = real_photos(data, photos)
    if not built.exists():
        note(f"Building a library of {size:,} items")
        folder.mkdir(parents=True, exist_ok=True)
        for name in captions:
            if not (folder / name).exists():
                shutil.copyfile(data / "flickr-train" / "photos" / name, folder / name)
        with Library(real) as library:
            library.add(folder, quick=True)
        unfinished = work / "unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        shutil.copytree(real, unfinished)
        with closing(Store(unfinished).database) as database, database.engine.begin() as connection:
            # Nothing here needs to survive a crash, and a journal would hold every page a second time.
            for pragma in ("journal_mode = OFF", "synchronous = OFF", "cache_size = -1000000"):
                connection.exec_driver_sql(f"PRAGMA {pragma}")
            connection.exec_driver_sql("BEGIN")
            _fill(connection, size, captions)
            write_setting(connection, "triaged", str(latest_change(connection)))  # no file awaits a second pass
            connection.exec_driver_sql("COMMIT")
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        unfinished.rename(built)
    with Library(built) as library:
        library.add(quick=True)  # builds the indexes, or brings them up to date
    _read_through(built)
    return built


def _read_through(library: Path) -> None:
    """Brings it into the system's cache, where a library that was kept from an earlier run no longer is."""
    block = bytearray(1 << 24)
    for path in (library / "catalog.sqlite", *library.glob("index/*/*")):
        with open(path, "rb", buffering=0) as file:
            while file.readinto(block):
                pass


def _fill(connection: Connection, size: int, captions: dict[str, list[str]]) -> None:
    real: dict[str, Rows] = defaultdict(lambda: defaultdict(list))
    for table in (contents, embeddings, detections, listings):
        for row in connection.execute(select(table)).mappings():
            real[row["hash"]][table].append(dict(row))
    templates, chance = list(real.values()), random.Random(0)
    life, first = shots(chance), connection.execute(select(func.max(items.c.id))).scalar_one() + 1
    for item_ids in chunks(range(first, first + size - len(templates))):
        rows: Rows = {table: [] for table in (items, contents, embeddings, detections, listings, labels, changes)}
        copied = chance.choices(templates, k=len(item_ids))
        for item_id, template, whole in zip(item_ids, copied, _perturbed(copied, item_ids[0]), strict=True):
            for table, made in _item(item_id, template, whole, next(life), captions, chance):
                rows[table].append(made)
        for table, batch in rows.items():
            execute_many(connection, insert(table), batch)


def _item(
    item_id: int, real: Rows, whole: bytes, shot: dict[str, Any], captions: dict[str, list[str]], chance: random.Random
) -> Iterator[tuple[Table, dict[str, Any]]]:
    key, (content,), (listing,) = {"hash": chance.randbytes(32).hex()}, real[contents], real[listings]
    yield items, {"id": item_id, "uid": chance.randbytes(16).hex()}
    yield contents, key | {"item_id": item_id, "version": content["version"], "facts": content["facts"]}
    for row in real[embeddings]:
        # Regions are stored as differences from the whole, so they move with it.
        yield embeddings, row | key | ({"vectors": whole} if row["part"] == WHOLE else {})
    for row in real[detections]:
        scores = np.fromiter(row["scores"].values(), float) ** chance.uniform(0.7, 1.4)
        yield detections, row | key | {"scores": dict(zip(row["scores"], scores.round(3).tolist(), strict=True))}
    caption = chance.choice(captions[Path(listing["files"][0]).name]) if chance.random() < CAPTIONED_SHARE else None
    listed = listing | key | shot | {"item_id": item_id, "files": [f"/synthetic/{item_id}.jpg"], "description": caption}
    yield listings, listed
    yield from ((labels, label) for label in _labels(listed))
    yield changes, {"item_id": item_id}


def _perturbed(real: list[Rows], seed: int) -> list[bytes]:
    wholes = unpack_wholes([row["vectors"] for each in real for row in each[embeddings] if row["part"] == WHOLE])
    wholes += np.random.default_rng(seed).standard_normal(wholes.shape, np.float32) * NOISE / wholes.shape[1] ** 0.5
    return list(map(bytes, pack_wholes(unit(wholes))))
