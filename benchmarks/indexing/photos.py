"""Makes the files to index."""

import math
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from importlib import import_module
from pathlib import Path
from typing import Any

from PIL import Image, JpegImagePlugin

from benchmarks.measuring import cores

makers = import_module("tests.makers")  # by name, since mypy would hold the tests to the source's rules

LEAST_PIXELS = 8_000_000
EXIF_TIME = re.compile(rb"\d{4}:\d\d:\d\d \d\d:\d\d:\d\d")


def originals(data: Path) -> list[Path]:
    return sorted((data / "fullsize").glob("*.jpg")) or sys.exit(f"{data / 'fullsize'} holds no camera JPEGs.")


def mean_mb(paths: list[Path]) -> float:
    return round(sum(path.stat().st_size for path in paths) / len(paths) / 1e6, 2)


def taken(number: int) -> datetime:
    return datetime(2015, 1, 1) + timedelta(minutes=317 * number)


def redated(data: bytes, number: int) -> bytes:
    """With EXIF times of its own, a copy is another shot to the indexer."""
    return EXIF_TIME.sub(taken(number).strftime("%Y:%m:%d %H:%M:%S").encode(), data)


def write_crops(sources: list[Path], folder: Path, count: int) -> None:
    """Distinct JPEGs of at least 8 megapixels, each with its source's EXIF, quantisation tables and subsampling."""

    def write_all_of(first: int, source: Path) -> None:
        with Image.open(source) as image:
            assert isinstance(image, JpegImagePlugin.JpegImageFile)
            quality: dict[str, Any] = {
                "qtables": image.quantization,
                "subsampling": JpegImagePlugin.get_sampling(image),
            }
            for number in range(first, count, len(sources)):
                exif = redated(image.info.get("exif", b""), number)
                _crop(image, random.Random(number)).save(folder / f"IMG_{number:05}.jpg", exif=exif, **quality)

    folder.mkdir()
    with ThreadPoolExecutor(cores()) as pool:
        list(pool.map(write_all_of, range(len(sources)), sources))


def _crop(image: Image.Image, chance: random.Random) -> Image.Image:
    width, height = (round(side * chance.uniform(0.92, 1)) for side in image.size)
    left, top = chance.randint(0, image.width - width), chance.randint(0, image.height - height)
    crop = image.crop((left, top, left + width, top + height))
    growth = math.sqrt(LEAST_PIXELS / (width * height))
    return crop.resize((math.ceil(width * growth), math.ceil(height * growth))) if growth > 1 else crop


def album_paths(folder: Path, count: int) -> list[Path]:
    """Paths in new folders by year and occasion: most hold a few dozen files, and some hold thousands."""
    chance, paths = random.Random(0), list[Path]()
    while (start := len(paths)) < count:
        album = folder / str(2005 + 20 * start // count) / f"occasion {start}"
        album.mkdir(parents=True)
        end = min(count, start + math.ceil(chance.lognormvariate(4, 1.2)))
        paths += [album / f"IMG_{number:06}.jpg" for number in range(start, end)]
    return paths


def write_small(paths: list[Path]) -> None:
    for number, path in enumerate(paths):
        makers.photo(path, picture=makers.picture(number), taken=taken(number).isoformat())
