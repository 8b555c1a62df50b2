"""Video against real time, real clips by their captions, and what skipping photos saves and misses."""

import json
import random
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import av
import numpy as np
from PIL import Image, ImageOps

from benchmarks.measuring import note, seconds
from ingest.detectors.embedded import embed_photos, photo_names
from ingest.faces import face_model
from ingest.media import reading
from ingest.printed.reader import PrintReader, long_side_for
from memexqa import Library
from memexqa.indexing.second.faces import LONG_SIDE
from vqe.siglip import Siglip

FRAME, RATE, SCENE_SECONDS, BITS_PER_SECOND = (1920, 1080), 30, 6, 15_000_000


def measure(data: Path, photos: int, seconds: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        return {
            "clips": _clips(data / "videos", Path(scratch, "clips")),
            "phone_video": _phone_video(data / "fullsize", Path(scratch), seconds),
            **{name: _skipping(data / name, photos) for name in ("flickr", "coco")},
        }


def _clips(folder: Path, work: Path) -> dict[str, float]:
    captions = json.loads((folder / "captions.json").read_bytes())
    pairs = [(text, name) for name, some in captions.items() for text in ([some] if isinstance(some, str) else some)]
    with Library(work) as library:
        library.add(folder)
        first = [Path(library.search(text, limit=1, cutoff=False).results[0].path).name for text, _ in pairs]
    right = [found == name for found, (_, name) in zip(first, pairs, strict=True)]
    return {"clips": len(captions), "captions": len(pairs), "recall_at_1": round(float(np.mean(right)), 3)}


def _phone_video(stills: Path, work: Path, length: int) -> dict[str, float]:
    """`add --quick`, less the time that it takes for a clip of one second, which is mostly start-up."""
    note("Encoding a 1080p video.")
    taken = {}
    for name, size in (("warming", 1), ("clip", 1), ("long", length + 1)):
        (folder := work / name).mkdir()
        _film(folder / "walk.mp4", sorted(stills.glob("*.jpg")), size)
        with Library(work / f"{name}-library") as library:
            taken[name] = seconds(partial(library.add, folder, quick=True))
    with av.open(folder / "walk.mp4") as container:
        container.streams.video[0].thread_type = "AUTO"
        decoding = seconds(lambda: sum(1 for _ in container.decode(video=0)))
    net = taken["long"] - taken["clip"]
    return {
        "seconds": length,
        "start_up_seconds": round(taken["clip"], 1),
        "times_real_time": round(length / net, 1),
        "vs_decoding": round(decoding / net, 2),
    }


def _film(path: Path, stills: list[Path], length: int) -> None:
    """A shaky pan over each photo, in H.264 with a whole frame every second."""
    chance, (width, height) = random.Random(0), FRAME
    with av.open(path, "w") as out:
        options = {"preset": "superfast", "g": str(RATE)}
        stream = out.add_stream("libx264", RATE, options, width=width, height=height, bit_rate=BITS_PER_SECOND)
        for number in range(length * RATE):
            scene, step = divmod(number, SCENE_SECONDS * RATE)
            if not step:
                still = ImageOps.fit(Image.open(stills[scene % len(stills)]), (width + 1000, height + 100))
            left, top = 5 * step + chance.randrange(8), 40 + chance.randrange(8)
            out.mux(stream.encode(av.VideoFrame.from_image(still.crop((left, top, left + width, top + height)))))
        out.mux(stream.encode())


def _skipping(folder: Path, count: int) -> dict[str, Any]:
    """Every model runs on every photo, in processor time; the hints then choose among those runs."""
    note(f"Reading and finding faces in {folder.name}.")
    model, reader, faces = Siglip(), PrintReader(), face_model()
    steps = {
        "print": lambda path: len(reader.read(reading.pixels(path, long_side_for(*Image.open(path).size))).split()),
        "faces": lambda path: len(faces.faces(reading.pixels(path, LONG_SIDE))),
    }
    paths = [str(folder / "photos" / name) for name in photo_names(folder)[-count:]]
    hints = [model.hints(parts) for parts in embed_photos(model, folder)[-count:]]
    runs = {}
    for name, step in steps.items():
        step(paths[0])
        timed = [(time.process_time(), step(path), time.process_time()) for path in paths]
        runs[name] = np.array(
            [(end - start, found, name in h) for (start, found, end), h in zip(timed, hints, strict=True)]
        )
    return {name: _shares(rows) for name, rows in (runs | {"both": np.vstack(list(runs.values()))}).items()}


def _shares(runs: np.ndarray) -> dict[str, float]:
    """What is found is words and faces."""
    cost, found, passed = runs.T
    return {
        "found": int(found.sum()),
        "cost": round(cost @ passed / cost.sum(), 3),
        "missed": round(found @ (1 - passed) / found.sum(), 3),
        "photos_missed": round((found > 0) @ (1 - passed) / (found > 0).sum(), 3),
    }
