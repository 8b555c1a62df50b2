"""What `Library` returns. The command line and the REST API print these same records as JSON."""

from dataclasses import dataclass
from datetime import date

from ingest.record import Kind, Place


@dataclass(frozen=True)
class Item:
    """One shot, however many files hold it."""

    id: str
    kind: Kind
    path: str
    files: list[str]
    taken_at: str  # the photographer's clock in ISO 8601, with the offset when known
    date_source: str
    latitude: float | None
    longitude: float | None
    place: Place | None
    width: int
    height: int
    duration_seconds: float | None
    title: str | None
    description: str | None
    tags: list[str]
    albums: list[str]
    people: list[str]
    favourite: bool
    hidden: bool
    concepts: dict[str, float]


@dataclass(frozen=True)
class Folder:
    path: str
    online: bool


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str


@dataclass(frozen=True)
class Pass:
    """How far one step of the second pass has come, in files."""

    step: str  # shots, faces, print or soundtrack
    done: int
    waiting: int
    failed: int
    problem: str | None  # why the step cannot run, such as a model that does not load


@dataclass(frozen=True)
class Status:
    items: int
    pending: int  # files found but not read yet
    indexing: bool  # whether a process is scanning or reading now
    problem: str | None  # why indexing last stopped early, until it next succeeds
    sample: bool
    folders: list[Folder]
    skipped: list[Skipped]
    second_pass: list[Pass]


@dataclass(frozen=True)
class Change:
    """The item `id` is now `item`; None when it is no longer in the library, or is hidden."""

    id: str
    item: Item | None


@dataclass(frozen=True)
class Changes:
    changes: list[Change]
    cursor: int  # pass this as `since` next time
    more: bool


@dataclass(frozen=True)
class Home:
    city: str
    country: str
    since: date | None  # None from the beginning
    inferred: bool


@dataclass(frozen=True)
class Lesson:
    """A concept that the owner taught from `examples`, or only corrected, in which case there are none."""

    name: str
    examples: list[str]  # paths, as they were when it was taught
    rejected: list[str]  # the ids of items marked "not this"
    taught_at: str
