"""Evidence as the readers take it: short notes, each from one source, within the events that they were made at."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from ingest.record import Album

Source = Literal["album", "about", "location", "place", "caption", "tag", "person", "printed", "speech"]

LONGEST_NOTE = 240  # characters
MOST_OF_A_TEXT = 60  # notes

# A full stop ends a sentence, except after an initial or a short title such as "Dr".
_BREAK = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z][a-z][st]\.)(?<!\bvs\.)\s+|\n+")
_STAND_IN = re.compile(r"\[[a-z]+\]")  # "[music]", "[name]": marks that something is left out
_LOOSE_MARK = re.compile(r" (?=[.,!?;:]|'\w{1,2}\b|n't)")
_FILE_NAME = re.compile(r"(?:(?:img|dsc[a-z]?|pict?|photo|image)[ _-]?\d+|\S*\d{3}\S*|\d+)\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """What the catalog holds of one item."""

    item: int
    taken: datetime
    guessed: bool = False  # whether that is only its file's modification time
    place: str | None = None
    captions: Sequence[str] = ()
    tags: Sequence[str] = ()
    people: Sequence[str] = ()
    albums: Sequence[Album] = ()
    printed: Sequence[str] = ()
    speech: Sequence[str] = ()


@dataclass(frozen=True)
class Note:
    source: Source
    text: str
    event: int
    items: tuple[int, ...]


@dataclass(frozen=True)
class Event:
    """One day's items of one album, or of none."""

    day: date
    guessed: bool
    items: tuple[int, ...]


def take_notes(entries: Iterable[Entry]) -> tuple[list[Event], list[Note]]:
    """Events are oldest first. What several of an event's items say is noted once."""
    grouped: dict[object, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (entry.taken, entry.item)):
        grouped[entry.taken.date(), entry.guessed, tuple(album.title for album in entry.albums)].append(entry)
    events: list[Event] = []
    notes: list[Note] = []
    for members in grouped.values():
        holders: dict[tuple[Source, str], dict[int, None]] = defaultdict(dict)
        shared = set.intersection(*(set(entry.tags) for entry in members))
        for entry in members:
            for source, text in _said(entry, shared):
                if text:
                    holders[source, text[:LONGEST_NOTE]][entry.item] = None
        if holders:
            notes += [Note(source, text, len(events), tuple(items)) for (source, text), items in holders.items()]
            events.append(Event(members[0].taken.date(), members[0].guessed, tuple(entry.item for entry in members)))
    return events, notes


def _said(entry: Entry, shared_tags: set[str]) -> Iterator[tuple[Source, str | None]]:
    for album in entry.albums:
        yield "album", album.title
        yield from (("about", sentence) for sentence in _sentences([album.description or ""]))
        yield "location", album.location
    yield "place", entry.place
    yield "tag", ", ".join(sorted(shared_tags))
    yield from (("caption", sentence) for sentence in _sentences(entry.captions) if not _FILE_NAME.fullmatch(sentence))
    yield "tag", ", ".join(sorted(set(entry.tags) - shared_tags))
    yield "person", ", ".join(entry.people)
    yield from (("printed", row) for row in _sentences(entry.printed))
    yield from (("speech", sentence) for sentence in _sentences(entry.speech))


def _sentences(texts: Iterable[str]) -> list[str]:
    parts = (part for text in texts for part in _BREAK.split(_STAND_IN.sub("", text)))
    tidy = (_LOOSE_MARK.sub("", " ".join(part.split())).strip(" .") for part in parts)
    return [sentence for sentence in tidy if any(map(str.isalnum, sentence))][:MOST_OF_A_TEXT]
