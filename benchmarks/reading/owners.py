"""Libraries of the MemexQA data set's training owners, and their questions.

The set has no pixels, so each photo is a plain square with the title, caption, tags, date and position of the real one.
"""

import html
import json
import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from PIL import Image

from memexqa import Library

_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:subject><rdf:Bag>{}</rdf:Bag></dc:subject>'
    "</rdf:Description></rdf:RDF></x:xmpmeta>"
)


def read_questions(data: Path) -> dict[str, dict[str, list[str]]]:
    """By owner and question, the true answers. One question may have been asked of several albums."""
    owners: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in json.loads((data / "memexqa/train.json").read_bytes()):
        owners[row["user"]][" ".join(row["question"].split())].append(row["answer"])
    return dict(sorted(owners.items()))


def library_of(data: Path, owner: str, work: Path) -> Library:
    """Built in `work`, or brought up to date there."""
    if not (export := work / "exports" / owner).exists():
        for album in json.loads((data / "memexqa/albums.json").read_bytes()):
            if album["flickr_user_id"] == owner:
                _export(album, export / album["album_id"])
    library = Library(work / "libraries" / owner)
    library.add(export, quick=True)
    return library


def _export(album: dict[str, Any], folder: Path) -> None:
    """In the layout of Google Takeout."""
    folder.mkdir(parents=True)
    about = {part: _text(album[f"album_{part}"]) for part in ("title", "description")}
    (folder / "metadata.json").write_text(json.dumps(about | {"location": album["album_where"] or ""}))
    day = datetime.strptime(album["album_when"].strip(), "on %B %d %Y").replace(tzinfo=UTC)
    for n, name in enumerate(album["photo_ids"]):
        taken, exif = day + timedelta(hours=12, minutes=n), Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = taken.strftime("%Y:%m:%d %H:%M:%S")
        tags = "".join(f"<rdf:li>{escape(tag)}</rdf:li>" for tag in album["photo_tags"][n].split())
        square = Image.new("RGB", (256, 256), (100 + n,) * 3)
        square.save(folder / f"{name}.jpg", exif=exif, comment=name, xmp=_XMP.format(tags).encode())
        written = (_text(album[part][n]) for part in ("photo_titles", "photo_captions"))
        sidecar = {
            "title": f"{name}.jpg",
            "description": ". ".join(text for text in written if text),
            "photoTakenTime": {"timestamp": f"{taken.timestamp():.0f}"},
            "geoData": dict(zip(("latitude", "longitude"), album["photo_gps"][n], strict=True)),
        }
        (folder / f"{name}.jpg.json").write_text(json.dumps(sidecar))


def _text(markup: str | None) -> str:
    return " ".join(re.sub("<.*?>", " ", html.unescape(markup or ""), flags=re.DOTALL).split())
