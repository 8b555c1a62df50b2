"""Builds a large library quickly: a few real photos are indexed, and synthetic items are written beside them.

Each synthetic item has a real photo's vectors and concept scores, perturbed, and no file or thumbnail.
"""

import random
import shutil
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
from memexqa.catalog.database import chunks, execute_many
from memexqa.catalog.schema import changes, contents, detections, embeddings, items, labels, listings
from memexqa.catalog.store import Store
from memexqa.indexing.describing import _labels
from vqe.training.captioned import read_captions
from vqe.vectors import WHOLE, pack, unpack_wholes

NOISE = 0.3  # the length added to a unit vector, which leaves a cosine of 0.96 with the real photo
CAPTIONED_SHARE = 0.1
REAL_FOLDER = "genuine"

Rows = dict[Table, list[dict[str, Any]]]


def real_photos(data: Path, count: int) -> dict[str, list[str]]:
    """Their names and captions."""
    return dict(random.Random(0).sample(list(read_captions(data / "flickr-train").items()), count))


def build(data: Path, work: Path, photos: int, size: int) -> Path:
    """A library of `size` items, `photos` of them real. What `work` already holds is used again."""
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
        with closing(Store(unfinished).database) as database, database.writing() as connection:
            _fill(connection, size, captions)
        unfinished.rename(built)
    with Library(built) as library:
        library.add(quick=True)  # builds the indexes, or brings them up to date
    return built


def _fill(connection: Connection, size: int, captions: dict[str, list[str]]) -> None:
    real: dict[str, Rows] = defaultdict(lambda: defaultdict(list))
    for table in (contents, embeddings, detections, listings):
        for row in connection.execute(select(table)).mappings():
            real[row["hash"]][table].append(dict(row))
    templates, chance = list(real.values()), random.Random(0)
    life, first = shots(chance), connection.execute(select(func.max(items.c.id))).scalar_one() + 1
    for item_ids in chunks(range(first, first + size - len(templates))):
        rows: Rows = {table: [] for table in (items, contents, embeddings, detections, listings, labels, changes)}
        for item_id in item_ids:
            for table, made in _item(item_id, chance.choice(templates), next(life), captions, chance):
                rows[table].append(made)
        for table, batch in rows.items():
            execute_many(connection, insert(table), batch)


def _item(
    item_id: int, real: Rows, shot: dict[str, Any], captions: dict[str, list[str]], chance: random.Random
) -> Iterator[tuple[Table, dict[str, Any]]]:
    key, (content,), (listing,) = {"hash": chance.randbytes(32).hex()}, real[contents], real[listings]
    yield items, {"id": item_id, "uid": chance.randbytes(16).hex()}
    yield contents, key | {"item_id": item_id, "version": content["version"], "facts": content["facts"]}
    for row in real[embeddings]:
        # Regions are stored as differences from the whole, so they move with it.
        yield embeddings, row | key | ({"vectors": _perturbed(row["vectors"], item_id)} if row["part"] == WHOLE else {})
    for row in real[detections]:
        power = chance.uniform(0.7, 1.4)
        yield detections, row | key | {"scores": {name: round(p**power, 3) for name, p in row["scores"].items()}}
    caption = chance.choice(captions[Path(listing["files"][0]).name]) if chance.random() < CAPTIONED_SHARE else None
    listed = listing | key | shot | {"item_id": item_id, "files": [f"/synthetic/{item_id}.jpg"], "description": caption}
    yield listings, listed
    yield from ((labels, label) for label in _labels(listed))
    yield changes, {"item_id": item_id}


def _perturbed(stored: bytes, seed: int) -> bytes:
    whole = unpack_wholes([stored])
    whole += np.random.default_rng(seed).standard_normal(whole.shape, np.float32) * NOISE / whole.size**0.5
    return pack(whole / np.linalg.norm(whole))[WHOLE]
