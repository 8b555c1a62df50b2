"""A quick, small decode of a HEIC that has no usable thumbnail.

libheif deblocks every tile, joins them and converts the whole to RGB. FFmpeg can skip the deblocking, which a small
copy does not show, and shrink each tile first: half the time. It does not say how the tiles fit together, so that is
read from the file's boxes (ISO/IEC 23008-12). Any layout but the plain one is left to libheif.
"""

import io
import math
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import av
from av.video.reformatter import ColorRange, VideoReformatter
from PIL import Image

from ingest.media.picture import Size, scaled


class Layout(NamedTuple):
    tiles: list[int]  # item numbers, row by row
    size: Size  # before turning
    quarter_turns: int  # anticlockwise


def shrunk(data: bytes, factor: float) -> Image.Image | None:
    """The main picture, upright and scaled by about `factor`; None if this way cannot be trusted with the file."""
    with suppress(av.FFmpegError, LookupError, ValueError, struct.error):
        layout = _layout(data)
        if layout and (image := _join(data, layout, factor)):
            return image.rotate(90 * layout.quarter_turns, expand=True)
    return None


def _join(data: bytes, layout: Layout, factor: float) -> Image.Image | None:
    with av.open(io.BytesIO(data), "r", format="mov", metadata_errors="ignore") as container:
        streams = {stream.id: stream for stream in container.streams.video}
        first = streams[layout.tiles[0]]
        packets = {packet.stream.id: packet for packet in container.demux() if packet.size}
        columns, rows = math.ceil(layout.size[0] / first.width), math.ceil(layout.size[1] / first.height)
        if first.name != "hevc" or columns * rows != len(layout.tiles):
            return None
        width, height = scaled((first.width, first.height), factor)
        size = round(layout.size[0] * width / first.width), round(layout.size[1] * height / first.height)
        image, scaler, decoder = Image.new("RGB", size), VideoReformatter(), None
        for place, item in enumerate(layout.tiles):
            settings = streams[item].codec_context.extradata
            if decoder is None or decoder.extradata != settings:
                decoder = av.CodecContext.create("hevc", "r")
                decoder.extradata, decoder.thread_count, decoder.options = settings, 1, {"skip_loop_filter": "all"}
            (frame,) = decoder.decode(packets[item]) + decoder.decode(None)
            decoder.flush_buffers()
            # Phones declare the full range in the stream; otherwise only the container knows the levels.
            if frame.color_range != ColorRange.JPEG:
                return None
            tile = scaler.reformat(frame, width, height, "rgb24", interpolation="AREA", threads=1)
            image.paste(tile.to_image(), (place % columns * width, place // columns * height))
        return image


def _layout(data: bytes) -> Layout | None:
    """None for a cropped or mirrored picture, and for the wide item numbers of files with over 65,535 items."""
    meta = dict(_boxes(dict(_boxes(memoryview(data)))[b"meta"][4:]))
    groups = dict(_boxes(meta[b"iprp"]))
    references = meta.get(b"iref", memoryview(bytes(4)))
    if meta[b"pitm"][0] or references[0] or any(groups[b"ipma"][:3]):
        return None
    (primary,) = struct.unpack_from(">H", meta[b"pitm"], 4)
    listed = list(_boxes(groups[b"ipco"]))
    properties = dict(listed[index - 1] for index in _property_indexes(groups[b"ipma"], primary) if index)
    if b"clap" in properties or b"imir" in properties:
        return None
    tiles = [primary]
    for kind, body in _boxes(references[4:]):
        source, count = struct.unpack_from(">2H", body)
        if kind == b"dimg" and source == primary:
            tiles = list(struct.unpack_from(f">{count}H", body, 4))
    return Layout(tiles, struct.unpack_from(">2I", properties[b"ispe"], 4), properties.get(b"irot", b"\0")[0] & 3)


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
