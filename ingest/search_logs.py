"""Reads another system's search log: CSV with a header, or JSON Lines, one row for each search or click."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ingest.charsets import text_of
from ingest.record import Unreadable

LARGEST_LOG = 500_000_000  # bytes
MOST_TITLE_LINES = 10  # that a report may put above the names of its columns
# The names under which logs keep each field, without case or punctuation. Where a log has two, the earlier is read.
COLUMNS = {
    "query": "query q searchquery querytext querystring userquery search searchterm searchterms term keywords keyword",
    "user": "user userid username uid anonid clientid visitorid visitor sessionid session",
    "item": "clickeditem clickedphoto clickedimage clickedurl clickurl path filepath file filename photo photoid image "
    "imageid item itemid assetid docid objectid result resultid url clicks",
    "rank": "rank itemrank clickrank resultrank position clickposition pos",
    "clicked": "clicked isclicked isclick click",
    "concepts": "concepts tags labels",
}
_BLANK = ",;| \t\r\n"  # a spreadsheet saves an empty row as its separators
_NO = {"", "0", "0.0", "false", "no", "n", "f"}
_EMPTY = {"", "-", "null", "none", "nan", "n/a", "na", "\\n"}


class Entry(NamedTuple):
    user: str | None
    query: str
    item: str | None  # None if nothing was clicked
    rank: int | None  # as written, from 0 or from 1
    concepts: list[str]


def read_log(path: Path) -> Iterator[Entry]:
    try:
        if path.stat().st_size > LARGEST_LOG:
            raise Unreadable(f"A log has at most {LARGEST_LOG // 10**6} MB. Split it, and train on each part.")
        with path.open("rb") as file:
            yield from _entries(text_of(file))
    except OSError as error:
        raise Unreadable(f"It cannot be read: {error.strerror}.") from error
    except UnicodeError:
        raise Unreadable("It is not text in one encoding. Unpack it, or save it as CSV UTF-8.") from None


def _entries(file: io.TextIOWrapper) -> Iterator[Entry]:
    skipped, first = next(((at, line) for at, line in enumerate(file) if line.strip(_BLANK)), (0, ""))
    if "\0" in first:
        raise UnicodeError  # an archive or a workbook
    if not first:
        raise Unreadable("It is empty.")
    read, head = _json_rows, [first]
    if not first.lstrip().startswith(("{", "[")):
        read, head = _csv_rows, [first, *islice(file, MOST_TITLE_LINES)]
        titles = 0 if first.startswith("sep=") else max(range(len(head)), key=lambda at: _fields_named(head[at]))
        skipped, head = skipped + titles, head[titles:]
    layouts: dict[tuple[str, ...], dict[str, str]] = {}
    for line, row in read(chain(head, file)):
        if (columns := layouts.get(names := tuple(row))) is None:
            columns = layouts[names] = _columns(names)
        if "query" in columns:
            yield from _entry({field: row[name] for field, name in columns.items()}, skipped + line)
    if layouts and not any("query" in columns for columns in layouts.values()):
        found = ", ".join(name[:30] for name in next(iter(layouts))[:8])
        raise Unreadable(f"It has no column called query, only: {found}. A line at the top must name the columns.")


def _json_rows(lines: Iterator[str]) -> Iterator[tuple[int, Mapping[str, Any]]]:
    for number, line in enumerate(lines, 1):
        try:
            value = json.loads(line.lstrip("\ufeff")) if line.strip() else []  # joined files have a mark each
        except (ValueError, RecursionError):
            raise Unreadable(f"Line {number} is not JSON. JSON Lines has one whole object on each line.") from None
        for row in value if isinstance(value, list) else [value]:
            if not isinstance(row, dict):
                raise Unreadable(f"Line {number} is not a JSON object.")
            yield number, row


def _csv_rows(lines: Iterator[str]) -> Iterator[tuple[int, Mapping[str, Any]]]:
    first = next(lines)
    declared = re.fullmatch(r"sep=(.)[\r\n]*", first)  # a line that Excel reads
    delimiter = declared[1] if declared else max(",;\t|", key=first.count)
    reader = csv.reader(
        lines if declared else chain([first], lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        header = next(reader, [])
        for cells in reader:
            line = reader.line_num + bool(declared)
            if any(cells[len(header) :]):
                raise Unreadable(f"Line {line} has more cells than the first. Is a query with {delimiter!r} unquoted?")
            if any(cells) and [cell.lstrip("\ufeff") for cell in cells] != header:  # joined files have a header each
                yield line, dict(zip(header, chain(cells, [""] * len(header)), strict=False))
    except csv.Error as error:
        raise Unreadable(f"Line {reader.line_num} is not valid CSV ({error}).") from None


def _columns(names: tuple[str, ...]) -> dict[str, str]:
    plain = {re.sub(r"[\W_]", "", name.casefold()): name for name in names}
    found = {field: [plain[alias] for alias in aliases.split() if alias in plain] for field, aliases in COLUMNS.items()}
    if not found["item"]:  # then a column called "clicked" says what was, not whether
        found["item"], found["clicked"] = found["clicked"], []
    return {field: each[0] for field, each in found.items() if each}


def _fields_named(line: str) -> int:
    fields = _columns(tuple(re.split("[,;\t|]", line)))
    return len(fields) if "query" in fields else 0


def _entry(row: Mapping[str, Any], line: int) -> Iterator[Entry]:
    """One for each clicked item, or one for a search without a click."""
    if not (query := str(row["query"] or "").strip()):
        return
    user, clicked = _text(row.get("user")), (_text(row.get("clicked", True)) or "").casefold() not in _NO
    if isinstance(several := row.get("item"), list):
        for each in several or [None]:
            inner = (
                {field: each[name] for field, name in _columns(tuple(each)).items()} if isinstance(each, dict) else {}
            )
            shared = {"query": query, "user": user, "item": each.get("id") if isinstance(each, dict) else each}
            yield from _entry(shared | inner, line)
        return
    tags = row.get("concepts") or []
    named = [str(tag) for tag in tags] if isinstance(tags, list | dict) else re.split(r"[,;|]", str(tags))
    item = _text(row.get("item")) if clicked else None
    yield Entry(user, query, item, _rank(row.get("rank"), line) if item else None, [tag.strip() for tag in named])


def _rank(value: object, line: int) -> int | None:
    if (text := _text(value)) is None:
        return None
    if not (whole := re.fullmatch(r"([0-9]{1,9})(?:[.,]0+)?", text)):  # a column with gaps is often saved as 3.0
        raise Unreadable(f"Line {line} has the rank {text[:20]!r}, which is not a whole number from 0 up.")
    return int(whole[1])


def _text(value: object) -> str | None:
    text = str(value).strip()
    return None if text.casefold() in _EMPTY else text
