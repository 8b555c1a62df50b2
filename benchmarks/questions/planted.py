"""Libraries with planted dates, places and people."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from xml.sax.saxutils import escape

from PIL import Image

from memexqa import Library
from vqe.cache import cache_folder

TOWNS = {
    "Bristol": (51.4545, -2.5879),
    "York": (53.9590, -1.0815),
    "Rome": (41.8933, 12.4829),
    "Innsbruck": (47.2654, 11.3928),
    "Barcelona": (41.3888, 2.1590),
    "Nice": (43.7031, 7.2661),
    "Tokyo": (35.6895, 139.6917),
    "Kyoto": (35.0211, 135.7538),
    "New York": (40.7143, -74.0060),
}
HOME = "Bristol"
_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description xmlns:e="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" xmlns:dc="http://purl.org/dc/elements/1.1/">'
    "<e:PersonInImage><rdf:Bag>{}</rdf:Bag></e:PersonInImage><dc:description>{}</dc:description>"
    "</rdf:Description></rdf:RDF></x:xmpmeta>"
)


@dataclass(frozen=True)
class Shot:
    taken: datetime
    town: str
    people: tuple[str, ...] = ()
    caption: str = ""
    picture: Path | None = None  # without one, a grey square


def planted_library(name: str, shots: Iterable[Shot]) -> Library:
    """Kept in the cache, and only brought up to date the next time."""
    work = cache_folder() / "benchmarks" / "questions" / name
    (photos := work / "photos").mkdir(parents=True, exist_ok=True)
    for shot in shots:
        if not (path := photos / f"IMG_{shot.taken:%Y%m%d%H%M}.jpg").exists():
            _write(shot, path)
    library = Library(work / "library")
    library.add(photos, quick=True)
    return library


def _write(shot: Shot, path: Path) -> None:
    exif, (latitude, longitude) = Image.Exif(), TOWNS[shot.town]
    exif.get_ifd(0x8769)[0x9003] = f"{shot.taken:%Y:%m:%d %H:%M:%S}"
    exif.get_ifd(0x8825).update(
        {1: "NS"[latitude < 0], 2: (abs(latitude), 0, 0), 3: "EW"[longitude < 0], 4: (abs(longitude), 0, 0)}
    )
    xmp = _XMP.format("".join(f"<rdf:li>{escape(name)}</rdf:li>" for name in shot.people), escape(shot.caption))
    picture = Image.open(shot.picture) if shot.picture else Image.new("RGB", (224, 224), "grey")
    picture.save(path, exif=exif, xmp=xmp.encode(), quality=92)
