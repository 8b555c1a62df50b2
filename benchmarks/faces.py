"""How well names spread, how often strangers look alike, and what a photo costs among a million faces."""

import random
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from sqlalchemy import Connection, insert, select

from benchmarks.measuring import median_ms, note, seconds
from ingest.faces import WIDTH, Face, face_model
from memexqa import Library
from memexqa.catalog.database import chunks
from memexqa.catalog.faces import pack
from memexqa.catalog.schema import contents
from memexqa.catalog.schema.faces import face_groups, faces
from memexqa.catalog.sqlite import CATALOG, SQLite
from memexqa.indexing.faces.grouping import ALIKE, Grouper
from memexqa.indexing.faces.sketches import Sketches
from vqe.vectors import unit

PUBLISHED = 0.363  # OpenCV's threshold for one comparison
NAMED, STRANGERS = 2, 2  # photos of each person that carry the name; people whom no photo names
SIZES = (10_000, 1_000_000)
PER_GROUP = 3
PROBES = 100
PACKET = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><r:Description '
    'xmlns:i="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"><i:PersonInImage><r:Bag><r:li>{}</r:li></r:Bag>'
    "</i:PersonInImage></r:Description></r:RDF></x:xmpmeta>"
)


def measure(data: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        note("Strangers")
        strangers = _strangers(sorted((data / "flickr-train/photos").iterdir()))
        note("Naming")
        naming, hashes = _naming(data / "faces", Path(scratch))
        note("Scale")
        return {"naming": naming, "strangers": strangers, "scale": _scale(Path(scratch, "library"), hashes)}


def _strangers(photos: Iterable[Path]) -> dict[str, float]:
    """Photos by many photographers, so nearly every pair of faces is of two people."""
    model = face_model()
    found = [face.vector for path in photos for face in model.faces(np.asarray(Image.open(path).convert("RGB")))]
    cosines = np.inner(found, found)[np.triu_indices(len(found), 1)]
    shares = {f"pairs_above_{least}": round(float(np.mean(cosines >= least)), 4) for least in (PUBLISHED, ALIKE)}
    return {"faces": len(found), **shares}


def _naming(portraits: Path, scratch: Path) -> tuple[dict[str, float], list[str]]:
    """`portraits` has a folder for each person. Who is a stranger, and which photos carry a name, is drawn."""
    chance, people = random.Random(1), sorted(folder for folder in portraits.iterdir() if folder.is_dir())
    chance.shuffle(people)
    (folder := scratch / "photos").mkdir()
    wanted: dict[str, str | None] = {}
    for number, person in enumerate(people):
        photos = sorted(person.glob("*.jpg"))
        for position, photo in enumerate(chance.sample(photos, len(photos))):
            name, path = person.name if number >= STRANGERS else None, folder / f"{chance.getrandbits(64):x}.jpg"
            if name and position < NAMED:
                Image.open(photo).save(path, quality=92, xmp=PACKET.format(name).encode())
            else:
                Image.open(photo).save(path, quality=92)
                wanted[path.name] = name
    with Library(scratch / "library") as library:
        library.add(folder)
        given = [name == wanted[file] for file in wanted for name in library.item_at(str(folder / file)).people]
    with SQLite(scratch / "library" / CATALOG).reading() as connection:
        hashes = list(connection.scalars(select(contents.c.hash)))
    recall, precision = sum(given) / sum(map(bool, wanted.values())), sum(given) / max(1, len(given))
    return {"photos": len(wanted), "recall": round(recall, 3), "precision": round(precision, 3)}, hashes


def _scale(library: Path, hashes: Sequence[str]) -> dict[str, dict[str, float]]:
    """Random groups are added to the catalog. Each probe is a face that only just belongs to one of them."""
    database, chance = SQLite(library / CATALOG), np.random.default_rng(0)
    centres = unit(chance.normal(0.35, 1, (SIZES[-1] // PER_GROUP, WIDTH)).astype("<f4"))  # their mean cosine is 0.11
    figures, first_id, filled = {}, 1000, 0
    for size in SIZES:
        with database.writing() as connection:
            for some in chunks(range(filled, filled := size // PER_GROUP)):
                _fill(connection, [first_id + n for n in some], centres[some])
        targets = chance.choice(filled, PROBES, replace=False)
        away = chance.normal(size=(PROBES, WIDTH))
        away = unit(away - np.sum(away * centres[targets], axis=1, keepdims=True) * centres[targets])
        probes = (ALIKE + 0.01) * centres[targets] + np.sqrt(1 - (ALIKE + 0.01) ** 2) * away
        with database.writing() as connection:
            sketches, grouper = Sketches("random"), Grouper("random")
            reading = seconds(sketches.catch_up, connection, clock=time.process_time)
            hits = [first_id + target in sketches.shortlist(one) for target, one in zip(targets, probes, strict=True)]
            connection.execute(faces.delete().where(faces.c.hash.in_(hashes)))
            times = [
                seconds(grouper.add, connection, key, [Face((0.4, 0.4, 0.6, 0.6), 1, probe)], clock=time.process_time)
                for key, probe in zip(hashes, probes, strict=False)
            ]
            connection.rollback()
        with Library(library) as opened:
            listing = seconds(opened.people.list, clock=time.process_time)
        figures[f"{size} faces"] = {
            "add_ms": median_ms(times),
            "group_shortlisted": float(np.mean(hits)),
            "first_read_s": round(reading, 2),
            "list_ms": median_ms([listing]),
        }
    return figures


def _fill(connection: Connection, ids: list[int], centres: np.ndarray) -> None:
    group = {"model": "random", "size": PER_GROUP, "strength": 0, "apart": False}
    face = {"box": (0, 0, 1, 1), "quality": 1, "model": "random", "likeness": 1, "clue": 0, "shown": True}
    pairs = list(zip(ids, centres, strict=True))
    connection.execute(insert(contents), [{"hash": f"{key:064}"} for key in ids])
    connection.execute(insert(face_groups), [group | {"id": n, "total": (PER_GROUP * v).tobytes()} for n, v in pairs])
    rows = [face | {"hash": f"{n:064}", "group_id": n, "vector": pack(v)} for n, v in pairs]
    connection.execute(insert(faces), rows * PER_GROUP)
