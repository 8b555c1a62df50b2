"""A quick, small decode of a HEIC that has no usable thumbnail.

libheif deblocks every tile, joins them and converts the whole to RGB. FFmpeg can skip the deblocking, which a small
copy does not show, and shrink each tile first: half the time. It does not say how the tiles fit together, so that is
read from the file's boxes. Any layout but the plain one is left to libheif.
"""

import io
import math
import struct
from contextlib import suppress

import av
from av.video.reformatter import ColorRange, VideoReformatter
from PIL import Image

from ingest.media.heif_boxes import main_picture
from ingest.media.picture import Size, scaled


def shrunk(data: bytes, factor: float) -> Image.Image | None:
    """The main picture as its boxes turn it, scaled by about `factor`; None if this way cannot be trusted with it."""
    main = main_picture(data)
    if main and main.properties.keys().isdisjoint((b"clap", b"imir")):
        with suppress(av.FFmpegError, LookupError, ValueError, struct.error):
            if image := _join(data, main.tiles, struct.unpack_from(">2I", main.properties[b"ispe"], 4), factor):
                return image.rotate(90 * (main.properties.get(b"irot", b"\0")[0] & 3), expand=True)
    return None


def _join(data: bytes, tiles: list[int], whole: Size, factor: float) -> Image.Image | None:
    with av.open(io.BytesIO(data), "r", format="mov", metadata_errors="ignore") as container:
        streams = {stream.id: stream for stream in container.streams.video}
        first = streams[tiles[0]]
        packets = {packet.stream.id: packet for packet in container.demux() if packet.size}
        columns, rows = math.ceil(whole[0] / first.width), math.ceil(whole[1] / first.height)
        if first.name != "hevc" or columns * rows != len(tiles):
            return None
        width, height = scaled((first.width, first.height), factor)
        size = round(whole[0] * width / first.width), round(whole[1] * height / first.height)
        image, scaler, decoder = Image.new("RGB", size), VideoReformatter(), None
        for place, item in enumerate(tiles):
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
