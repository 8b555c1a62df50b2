"""What ingestion learns about a file.

`Facts` and `Outside` are stored in the catalog as JSON, so they hold only plain values and other records,
and a field added later needs a default.
"""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["photo", "video"]
Position = tuple[float, float]  # signed degrees: latitude, longitude


class Unreadable(Exception):
    """A file's content cannot be used. The message is the reason, worded for its owner."""


def valid_position(latitude: float, longitude: float) -> Position | None:
    """None off the globe, and for exactly 0, 0, which is what a device without a fix writes."""
    return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude) else None


@dataclass(frozen=True)
class Stamp:
    """A valid date and time that one source gives."""

    source: str  # one of ingest.dates.SOURCES
    time: str  # ISO 8601 to the second, without an offset
    utc: bool = False  # whether `time` is UTC rather than the photographer's clock
    offset_minutes: int | None = None  # the photographer's offset from UTC, where it was recorded


@dataclass(frozen=True)
class Region:
    """A face that another program named. Some draw on the picture as stored, others on it as shown."""

    name: str
    box: tuple[float, float, float, float]  # left, top, right and bottom, as shares of the picture


@dataclass(frozen=True)
class Claims:
    """What one source (the file itself, a sidecar, an export's list) says about a shot."""

    stamps: tuple[Stamp, ...] = ()
    position: Position | None = None
    title: str | None = None
    description: str | None = None
    tags: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    favourite: bool = False
    regions: tuple[Region, ...] = ()


@dataclass(frozen=True)
class Facts:
    """Everything that follows from a media file's bytes, whatever its name and wherever it lies."""

    kind: Kind
    media_type: str  # by content, such as image/jpeg or video/quicktime
    width: int  # as shown upright
    height: int
    claims: Claims = Claims()
    raw: bool = False
    duration_seconds: float | None = None
    camera: str | None = None
    subsecond: str | None = None  # EXIF SubSecTimeOriginal, which tells burst frames apart
    content_identifier: str | None = None  # shared by the still and the clip of a Live Photo
    fingerprint: str = ""  # see ingest.fingerprint


@dataclass(frozen=True)
class Album:
    title: str
    description: str | None = None
    location: str | None = None


@dataclass(frozen=True)
class Outside:
    """What the sidecars and export lists around a media file say about it."""

    xmp: Claims | None = None
    export: Claims | None = None  # Google Takeout or iCloud
    fallback_position: Position | None = None  # Takeout's geoDataExif, which ranks below the file's own
    albums: tuple[Album, ...] = ()
    left_out: bool = False  # trashed, deleted or locked in the export


@dataclass(frozen=True)
class Source:
    """One media file of an item, with all that is known of it."""

    path: str
    size: int
    modified: float  # seconds since the epoch
    content_hash: str
    facts: Facts
    outside: Outside = Outside()


@dataclass(frozen=True)
class Passage:
    """Something said, heard or printed in a file."""

    modality: Literal["speech", "sound", "print"]
    text: str  # the words; a sound's name; or printed rows, one to a line, with a tab between a row's cells
    score: float = 1.0  # the probability that it is there
    start: float | None = None  # seconds into a video
    end: float | None = None
    word_starts: tuple[float, ...] = ()  # of speech: when each of text.split() begins, if that is known


@dataclass(frozen=True)
class Place:
    city: str | None  # None far from any town
    region: str | None
    country: str
    country_code: str
