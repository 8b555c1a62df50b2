"""Merges what the files of one shot, and their sidecars, say of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from ingest import dates
from ingest.places import place_at
from ingest.record import Album, Kind, Place, Position, Region, Source
from ingest.sidecars.matching import grouped
from ingest.sidecars.names import fold

T = TypeVar("T")


@dataclass(frozen=True)
class Description:
    kind: Kind
    taken_at: datetime  # the photographer's clock, with a fixed offset where that is known
    date_source: str  # one of ingest.dates.SOURCES
    position: Position | None
    place: Place | None
    width: int
    height: int
    duration_seconds: float | None
    title: str | None
    description: str | None
    tags: tuple[str, ...]
    people: tuple[str, ...]
    regions: tuple[Region, ...]
    albums: tuple[Album, ...]
    favourite: bool


def describe(sources: Sequence[Source], position: Position | None = None) -> Description:
    """Describe the item made of `sources`, main file first. `position` is the owner's correction, if any."""
    # What the owner wrote beside any copy outranks what is inside the main one.
    claims = [
        *(source.outside.xmp for source in sources if source.outside.xmp),
        *(source.outside.export for source in sources if source.outside.export),
        *(source.facts.claims for source in sources),
    ]
    fallbacks = (source.outside.fallback_position for source in sources)
    position = _first([position, *(claim.position for claim in claims), *fallbacks])
    taken_at, date_source = dates.choose(sources, position)
    main = sources[0].facts
    return Description(
        kind=main.kind,
        taken_at=taken_at,
        date_source=date_source,
        position=position,
        place=place_at(position) if position else None,
        width=main.width,
        height=main.height,
        duration_seconds=main.duration_seconds,
        title=_first(claim.title for claim in claims),
        description=_first(claim.description for claim in claims),
        tags=_without_repeats(tag for claim in claims for tag in claim.tags),
        people=_without_repeats(name for claim in claims for name in claim.people),
        regions=_first(claim.regions for claim in claims) or (),
        albums=_merged(album for source in sources for album in source.outside.albums),
        favourite=any(claim.favourite for claim in claims),
    )


def _first(values: Iterable[T | None]) -> T | None:
    return next(filter(None, values), None)


def _without_repeats(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(spellings[0] for spellings in grouped(words, fold).values())


def _merged(albums: Iterable[Album]) -> tuple[Album, ...]:
    return tuple(
        Album(title, _first(album.description for album in same), _first(album.location for album in same))
        for title, same in sorted(grouped(albums, lambda album: album.title).items())
    )
