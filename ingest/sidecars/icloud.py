"""Reads the lists of an iCloud Photos export: "Photo Details.csv" and one CSV for each album."""

import csv
import io
import os
import re
from collections.abc import Iterator

from ingest.charsets import text_of
from ingest.dates import written_stamp
from ingest.formats import MEDIA_SUFFIXES
from ingest.record import Album, Claims, Unreadable
from ingest.sidecars.names import fold, text
from ingest.sidecars.record import Entry, Sidecar

_DETAILS_FILE = re.compile(r"photo[\s_-]*details")
_NAME_HEADERS = ("imgname", "imagename", "images")  # exports differ
_YES = ("yes", "true", "1")
_SPREADSHEET_DATE = re.compile(r"\s*\d\d?[-/]\d\d?[-/]\d")


def may_be_list(path: str) -> bool:
    """Whether a CSV file is one of the export's lists, judged by its name and its first lines."""
    if _DETAILS_FILE.match(fold(os.path.basename(path))):
        return True
    with open(path, "rb") as file:
        words = re.findall(r"\.?[a-z\d]+", file.read(1024).decode("ascii", "ignore").replace("\0", "").lower())
    if _in_albums(path):
        return not MEDIA_SUFFIXES.isdisjoint(words)
    return "imgname" in words and "originalcreationdate" in words


def parse(path: str, content: bytes) -> Sidecar | None:
    try:
        is_album = _in_albums(path)
        rows = _rows(text_of(io.BytesIO(content)).read(), one_column=is_album)
        if is_album:
            return _album(path, rows)
        entries = tuple(map(_details, rows))
    except UnicodeDecodeError:
        raise Unreadable("This list is not text in one encoding. Save it as CSV UTF-8, or unpack it again.") from None
    except csv.Error as error:
        raise Unreadable(f"This list is not valid CSV ({error}). Unpack it from the export again.") from None
    return Sidecar("icloud_details", entries) if entries else None


def _in_albums(path: str) -> bool:
    return fold(os.path.basename(os.path.dirname(path))) == "albums"


def _rows(content: str, one_column: bool) -> Iterator[dict[str, str]]:
    """Each row that names a file, by lower-case header, with the file's name under "name"."""
    delimiter = "," if one_column else max(",;\t", key=content[:40].count)  # a spreadsheet may have saved it again
    lines: Iterator[list[str]] = filter(
        any, csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, strict=True)
    )
    header = [cell.strip().lower() for cell in next(lines, [])]
    header = ["name" if cell in _NAME_HEADERS else cell for cell in header]
    if one_column and len(header) == 1:  # whatever it is called; a name with a comma may stand unquoted
        header, lines = ["name"], ([",".join(cells)] for cells in lines)
    if header and "name" not in header:
        raise Unreadable("This list has no imgName column. Its first line must name its columns.")
    for cells in lines:
        row = dict(zip(header, cells, strict=False))
        if name := text(row.get("name")):
            yield row | {"name": name}


def _details(row: dict[str, str]) -> Entry:
    def says(column: str) -> bool:
        return row.get(column, "").strip().lower() in _YES

    taken = row.get("originalcreationdate", "")
    stamp = written_stamp("icloud", taken)
    if stamp is None and _SPREADSHEET_DATE.match(taken):
        raise Unreadable(f"The date {taken[:30]!r} may put the day or the month first. Unpack this list again.")
    claims = Claims(stamps=(stamp,) if stamp else (), favourite=says("favorite"))
    return Entry(row["name"], claims, left_out=says("hidden") or says("deleted"))


def _album(path: str, rows: Iterator[dict[str, str]]) -> Sidecar | None:
    title = text(os.path.splitext(os.path.basename(path))[0])
    entries = tuple(Entry(row["name"]) for row in rows)
    return Sidecar("icloud_album", entries, Album(title)) if title and entries else None
