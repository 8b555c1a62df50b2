"""Reads a sidecar of any kind, within limits."""

import os
from collections.abc import Callable
from dataclasses import replace

from ingest.record import Unreadable
from ingest.sidecars import icloud, takeout
from ingest.sidecars.record import Entry, Sidecar

SIDECAR_SUFFIXES = frozenset({".xmp", ".json", ".csv"})

# Real sizes: a few kilobytes for a Takeout sidecar, a few megabytes for an XMP full of brush strokes,
# and 150 bytes a photo for an iCloud list.
MAX_MEGABYTES = {".xmp": 16, ".json": 4, ".csv": 64}


def read_sidecar(path: str) -> Sidecar | None:
    """What the file says, or None if it is no sidecar. One that is a sidecar by its name may be `Unreadable`."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix == ".xmp":
        return _read(path, suffix, _parse_xmp)
    if suffix == ".csv":
        return _read(path, suffix, icloud.parse) if icloud.may_be_list(path) else None
    if suffix != ".json":
        return None
    try:
        return _read(path, suffix, takeout.parse)
    except Unreadable:
        if takeout.named_as_sidecar(path):
            raise
        return None


def _read(path: str, suffix: str, parse: Callable[[str, bytes], Sidecar | None]) -> Sidecar | None:
    limit = MAX_MEGABYTES[suffix] << 20
    if os.stat(path).st_size > limit:
        raise Unreadable(f"This sidecar is larger than the limit of {MAX_MEGABYTES[suffix]} MB.")
    with open(path, "rb") as file:
        return parse(path, file.read(limit))


def _parse_xmp(_path: str, packet: bytes) -> Sidecar:
    from ingest.media.xmp import read_xmp

    claims = read_xmp(packet)
    stamps = tuple(replace(stamp, source="xmp_sidecar") if stamp.source == "xmp" else stamp for stamp in claims.stamps)
    return Sidecar("xmp", (Entry(claims=replace(claims, stamps=stamps)),))
