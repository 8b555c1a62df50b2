"""Reads the lists of an iCloud Photos export: "Photo Details.csv" and one CSV for each album."""

import csv
import io
import os
import re
from collections.abc import Iterator

from ingest.dates import written_stamp
from ingest.record import Album, Claims, Unreadable
from ingest.sidecars.names import fold, text
from ingest.sidecars.record import Entry, Sidecar

_DETAILS_FILE = re.compile(r"photo[\s_-]*details")
_NAME_HEADERS = ("imgname", "imagename", "images")  # exports differ
_YES = ("yes", "true", "1")


def may_be_list(path: str) -> bool:
    """Whether a CSV file is one of the export's lists, judged without reading more than its first line."""
    if _named_details(path):
        return True
    with open(path, "rb") as file:
        header = _header(file.readline(1024))
    return "originalcreationdate" in header or (_in_albums(path) and any(name in header for name in _NAME_HEADERS))


def parse(path: str, content: bytes) -> Sidecar | None:
    try:
        rows = _rows(content.decode("utf-8-sig"))
        if _in_albums(path):
            return _album(path, rows)
        entries = tuple(map(_details, rows))
    except UnicodeDecodeError:
        raise Unreadable("This list is not UTF-8 text. Save it as CSV UTF-8, or unpack it again.") from None
    except csv.Error as error:
        raise Unreadable(f"This list is not valid CSV ({error}). Unpack it from the export again.") from None
    return Sidecar("icloud_details", entries) if entries else None


def _named_details(path: str) -> bool:
    return bool(_DETAILS_FILE.match(fold(os.path.basename(path))))


def _in_albums(path: str) -> bool:
    return fold(os.path.basename(os.path.dirname(path))) == "albums"


def _header(line: bytes) -> str:
    return line.decode("ascii", "ignore").lower()


def _rows(content: str) -> Iterator[dict[str, str]]:
    """Each row that names a file, by lower-case header, with the file's name under "name"."""
    lines = (row for row in csv.reader(io.StringIO(content, newline=""), strict=True) if any(row))
    header = [cell.strip().lower() for cell in next(lines, [])]
    header = ["name" if cell in _NAME_HEADERS else cell for cell in header]
    if header and "name" not in header:
        raise Unreadable("This list has no imgName column. Its first line must name its columns, with commas between.")
    for cells in lines:
        row = dict(zip(header, cells, strict=False))
        if name := text(row.get("name")):
            yield row | {"name": name}


def _details(row: dict[str, str]) -> Entry:
    def says(column: str) -> bool:
        return row.get(column, "").strip().lower() in _YES

    stamp = written_stamp("icloud", row.get("originalcreationdate", ""))
    claims = Claims(stamps=(stamp,) if stamp else (), favourite=says("favorite"))
    return Entry(row["name"], claims, left_out=says("hidden") or says("deleted"))


def _album(path: str, rows: Iterator[dict[str, str]]) -> Sidecar | None:
    title = text(os.path.splitext(os.path.basename(path))[0])
    entries = tuple(Entry(row["name"]) for row in rows)
    return Sidecar("icloud_album", entries, Album(title)) if title and entries else None
