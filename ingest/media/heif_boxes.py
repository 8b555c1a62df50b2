"""What a HEIF file's boxes say about its main picture (ISO/IEC 23008-12)."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple


class MainPicture(NamedTuple):
    tiles: list[int]  # item numbers, row by row
    properties: dict[bytes, memoryview]  # by type: ispe is its size, irot a turn, imir a mirroring and clap a crop


def main_picture(data: bytes) -> MainPicture | None:
    """None for damaged boxes, and for the wide item numbers of files with over 65,535 items."""
    with suppress(LookupError, struct.error):
        meta = dict(_boxes(dict(_boxes(memoryview(data)))[b"meta"][4:]))
        groups = dict(_boxes(meta[b"iprp"]))
        references = meta.get(b"iref", memoryview(bytes(4)))
        if meta[b"pitm"][0] or references[0] or any(groups[b"ipma"][:3]):
            return None
        (primary,) = struct.unpack_from(">H", meta[b"pitm"], 4)
        listed, tiles = list(_boxes(groups[b"ipco"])), [primary]
        for kind, body in _boxes(references[4:]):
            source, count = struct.unpack_from(">2H", body)
            if kind == b"dimg" and source == primary:
                tiles = list(struct.unpack_from(f">{count}H", body, 4))
        return MainPicture(tiles, dict(listed[at - 1] for at in _property_indexes(groups[b"ipma"], primary) if at))
    return None


def _property_indexes(associations: memoryview, wanted: int) -> list[int]:
    code, mask = ("H", 0x7FFF) if associations[3] & 1 else ("B", 0x7F)  # the top bit marks a property as essential
    at = 8
    while True:
        item, count = struct.unpack_from(">HB", associations, at)
        if item == wanted:
            return [index & mask for index in struct.unpack_from(f">{count}{code}", associations, at + 3)]
        at += 3 + count * struct.calcsize(code)


def _boxes(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """Each box's type and body, up to the first with a 64-bit or open length, which only picture data has."""
    while len(data) >= 8:
        length, kind = struct.unpack_from(">I4s", data)
        if length < 8:
            return
        yield kind, data[8:length]
        data = data[length:]
