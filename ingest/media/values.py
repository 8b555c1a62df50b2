"""Dates, positions and words as metadata spells them, made valid or dropped."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta

from ingest.dates import is_possible
from ingest.record import Claims, Position, Stamp, valid_position

_OFFSET = re.compile(r"Z|([+-])(\d\d?)(?::?(\d\d))?")
_DATE = re.compile(
    r"(\d{4})(?:[-:/.]?(\d\d?)(?:[-:/.]?(\d\d?)"
    r"(?:[T :]+(\d\d?)[:.](\d\d?)(?:[:.](\d\d?)(?:[.,]\d+)?)?\s*([AP]M)?\s*(\S*).*)?)?)?[ :]*"
)
_MAX_DATE_LENGTH = 64
_MAX_OFFSET = timedelta(hours=14)
_NUMBER = re.compile(r"(\d+(?:\.\d+)?)(?:/(\d+))?")
_NOT_TEXT = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
# What cameras and programs write where a caption belongs. Case matters: an owner's "My digital camera" stays.
_BRANDING = re.compile(
    r"(\S+ ){0,2}(DIGITAL (STILL )?CAMERA|Digital (Still ?)?Camera|DSC|CSC|CAMERA PICTURES)"
    r"|<(?i:Digimax|KENOX|Samsung|VLUU).*>"
    r"|DCIM[\\/].*|(?i:Exif_JPEG\w*)|Created with (The )?GIMP|default|Default|dav|cof|mde|ptr|[rs]?[hs]dr|[0-9a-f]{32,}"
)


def text(value: str) -> str | None:
    """Composed, up to its first NUL, and without control characters or stray surrogates."""
    lines = value.partition("\0")[0].replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _NOT_TEXT.sub("", lines)).strip() or None


def words(values: Iterable[str]) -> tuple[str, ...]:
    """In order, without blanks, and without repeats in any letter case."""
    found: dict[str, str] = {}
    for word in filter(None, map(text, values)):
        found.setdefault(word.casefold(), word)
    return tuple(found.values())


def caption(*candidates: str | None, camera: str | None = None) -> str | None:
    """The first that a person wrote: not blank, not branding, and not just the camera's name."""
    camera_words = set((camera or "").casefold().split())
    for written in filter(None, (text(candidate or "") for candidate in candidates)):
        if not _BRANDING.fullmatch(written) and not set(written.casefold().split()) <= camera_words:
            return written
    return None


def camera_name(make: str, model: str) -> str | None:
    """Make and model, without the make twice: many models' names begin with it."""
    make, model = text(make) or "", text(model) or ""
    repeated = make.casefold().split()[:1] == model.casefold().split()[:1]
    return text(model if repeated else f"{make} {model}")


def offset_minutes(value: str) -> int | None:
    match = _OFFSET.fullmatch(value.strip("\0 "))
    if not match:
        return None
    sign, hours, minutes = match.groups("0")
    offset = int(hours) * 60 + int(minutes)
    if int(minutes) >= 60 or timedelta(minutes=offset) > _MAX_OFFSET:
        return None
    return -offset if sign == "-" else offset


def stamp(source: str, value: str, offset: str = "", utc: bool = False) -> tuple[Stamp, ...]:
    """The stamp in an EXIF or ISO 8601 date, if it is valid. Parts left out, as XMP allows, take their lowest value."""
    match = _DATE.fullmatch(text(value[:_MAX_DATE_LENGTH]) or "")
    if not match:
        return ()
    year, month, day = (int(part or 1) for part in match.group(1, 2, 3))
    hour, minute, second = (int(part or 0) for part in match.group(4, 5, 6))
    if match[7]:
        hour = hour % 12 + (12 if match[7] == "PM" else 0)
    try:
        time = datetime(year, month, day, hour, minute, second)
    except ValueError:
        return ()
    if not is_possible(time):
        return ()
    recorded = offset_minutes(match[8] or offset)
    if utc:
        return (Stamp(source, (time - timedelta(minutes=recorded or 0)).isoformat(), True, recorded or None),)
    return (Stamp(source, time.isoformat(), False, recorded),)


def sexagesimal(value: str) -> float:
    """Degrees or hours from up to three decimals or fractions, such as `52/1 31/1 12/1`; NaN if there are none."""
    parts = [(float(top), float(bottom or 1)) for top, bottom in _NUMBER.findall(value)]
    # Cameras write 0/0 for minutes or seconds they do not use, and for all three when they had no fix.
    if not 1 <= len(parts) <= 3 or not parts[0][1] or any(top and not bottom for top, bottom in parts):
        return math.nan
    return sum(top / bottom / 60**place for place, (top, bottom) in enumerate(parts) if top)


def position(latitude: str, longitude: str) -> Position | None:
    """From EXIF's or XMP's notation, with a sign or the hemisphere's letter."""
    north, east = (
        sexagesimal(value) * (-1 if re.search(r"^\s*-|(?<![A-Z])[SW]", value.upper()) else 1)
        for value in (latitude, longitude)
    )
    return valid_position(north, east)


def merged(*sources: Claims, offset: int | None = None) -> Claims:
    """All the stamps, tags and people, and otherwise the first source's value.

    UTC stamps get the first offset recorded with a local one, else `offset`.
    """
    stamps = [stamp for claims in sources for stamp in claims.stamps]
    offset = next((stamp.offset_minutes for stamp in stamps if stamp.offset_minutes is not None), offset)
    return Claims(
        stamps=tuple(Stamp(stamp.source, stamp.time, True, offset) if stamp.utc else stamp for stamp in stamps),
        position=next((claims.position for claims in sources if claims.position), None),
        title=next((claims.title for claims in sources if claims.title), None),
        description=next((claims.description for claims in sources if claims.description), None),
        tags=words(tag for claims in sources for tag in claims.tags),
        people=words(name for claims in sources for name in claims.people),
        favourite=any(claims.favourite for claims in sources),
        regions=tuple(region for claims in sources for region in claims.regions),
    )
