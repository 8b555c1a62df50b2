"""HEIC and RAW beside JPEG, all of one 12 MP picture: indexing, and decoding beside each library's plain call."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pillow_heif
import rawpy
from PIL import Image, ImageOps

from benchmarks.indexing.photos import makers, mean_mb, originals, redated
from benchmarks.indexing.runs import add, measure_rate, sample_of
from benchmarks.measuring import median_ms, note, seconds
from ingest import media

SIZE = (4032, 3024)
DECODES = 3


def measure(data: Path, files: int) -> dict[str, Any]:
    with Image.open(max(originals(data), key=lambda path: path.stat().st_size)) as source:
        picture = ImageOps.fit(source, SIZE)
    picture.info.clear()
    heic = partial(makers.photo, tile_size=512, quality=55)  # phones write a grid of 512 px tiles
    formats: dict[str, tuple[str, Callable[..., Path], Callable[[str], object]]] = {
        "jpeg": (".jpg", partial(makers.photo, quality=95), _whole_jpeg),
        "heic_with_thumbnail": (".heic", partial(heic, thumbnails=[320]), pillow_heif.read_heif),
        "heic": (".heic", heic, pillow_heif.read_heif),
        "raw_with_preview": (".dng", partial(makers.raw, preview=picture), _whole_raw),
        "raw": (".dng", makers.raw, _whole_raw),
    }
    figures = {}
    for name, (suffix, write, plain) in formats.items():
        with TemporaryDirectory() as work:
            path = write(Path(work, name + suffix), picture=picture)
            figures[name] = {"file_mb": mean_mb([path]), **_indexing(path, files), **_decoding(str(path), plain)}
        note(f"{name}: {figures[name]}")
    return {"files": files, **figures}


def _indexing(path: Path, files: int) -> dict[str, Any]:
    """Of copies that differ in their dates."""
    encoded, folder = path.read_bytes(), path.with_name("photos")
    folder.mkdir()
    for number in range(files):
        (folder / f"IMG_{number:05}{path.suffix}").write_bytes(redated(encoded, number))
    return measure_rate(add, sample_of(folder), folder)._asdict()


def _decoding(path: str, plain: Callable[[str], object]) -> dict[str, float]:
    """In processor time, since the plain calls use several threads and indexing has no idle core to give them."""
    ours, theirs = (
        median_ms([seconds(decode, path, clock=time.process_time) for _ in range(DECODES)])
        for decode in (media.read, plain)
    )
    return {"decode_cpu_ms": ours, "plain_decode_cpu_ms": theirs, "vs_plain_decode": round(theirs / ours, 2)}


def _whole_jpeg(path: str) -> None:
    with Image.open(path) as image:
        image.load()


def _whole_raw(path: str) -> None:
    with rawpy.imread(path) as raw:
        raw.postprocess()
