"""What a sidecar file says. It is stored as JSON, so a field added later needs a default."""

from dataclasses import dataclass
from typing import Literal

from ingest.record import Album, Claims, Position


@dataclass(frozen=True)
class Entry:
    """What a sidecar says of one media file."""

    name: str = ""  # the media file's name as the export records it, where it does
    claims: Claims | None = None
    fallback_position: Position | None = None
    left_out: bool = False


@dataclass(frozen=True)
class Sidecar:
    """An XMP or Takeout sidecar has one entry, a Takeout album none, and an iCloud list one a row."""

    kind: Literal["xmp", "takeout", "takeout_album", "icloud_details", "icloud_album"]
    entries: tuple[Entry, ...] = ()
    album: Album | None = None
