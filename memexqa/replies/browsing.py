"""What browsing a library returns. A `cover` is the id of an item that stands for the group."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from ingest.record import Kind


@dataclass(frozen=True)
class Tile:
    """As much of an item as a grid needs."""

    id: str
    kind: Kind
    width: int
    height: int
    taken_at: str  # the photographer's clock, without its offset
    duration_seconds: float | None
    favourite: bool


@dataclass(frozen=True)
class Tiles:
    tiles: list[Tile]
    next: str | None  # the cursor of the page after this one


@dataclass(frozen=True)
class Month:
    month: str  # such as 2024-05
    count: int


@dataclass(frozen=True)
class Months:
    total: int
    months: list[Month]


@dataclass(frozen=True)
class Completion:
    kind: Literal["person", "place", "album", "concept"]
    name: str
    count: int


@dataclass(frozen=True)
class Trip:
    id: str
    name: str
    first: date
    last: date
    countries: list[str]
    count: int
    cover: str


@dataclass(frozen=True)
class Town:
    city: str | None
    region: str | None
    country: str
    count: int
    cover: str


@dataclass(frozen=True)
class ConceptGroup:
    name: str
    count: int
    cover: str
    taught: bool


@dataclass(frozen=True)
class Memory:
    """The same day in an earlier year."""

    day: date
    count: int
    tiles: list[Tile]


@dataclass(frozen=True)
class MapPoint:
    latitude: float
    longitude: float
    count: int
    cover: str
    city: str | None
    box: str  # south, west, north and east: as a filter, it lists these items


@dataclass(frozen=True)
class Album:
    id: str | None  # None for one that only the files name, which cannot be changed here
    name: str
    count: int
    cover: str | None
    first: date | None
    last: date | None


@dataclass(frozen=True)
class Progress:
    items: int
    pending: int  # files found but not read yet
    deepening: int  # jobs left of the second pass: faces, printed text, speech and sounds
    indexing: bool  # in either pass
    problem: str | None
    skipped: int
    seconds_left: int | None  # of the pass under way, at its recent pace
    version: int  # changes whenever an item does


@dataclass(frozen=True)
class Directory:
    name: str
    path: str


@dataclass(frozen=True)
class Directories:
    """One step of choosing a folder."""

    path: str
    parent: str | None
    directories: list[Directory]
    media: int  # photos and videos directly in it
    added: bool  # whether it is, or lies in, a folder of the library
    shortcuts: list[Directory]
