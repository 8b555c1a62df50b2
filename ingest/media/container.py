"""Opens a video through FFmpeg, which may read nothing but that one file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import av
from av.container import InputContainer
from av.stream import Disposition

from ingest.media.limits import MAX_FRAME_PIXELS, check_pixels
from ingest.record import Unreadable

# By FFmpeg's demuxer. No other may run: playlists and scripts would open further files and addresses.
MEDIA_TYPES = {
    "mov": "video/mp4",
    "avi": "video/x-msvideo",
    "mpegts": "video/mp2t",
    "mpeg": "video/mpeg",
    "mpegvideo": "video/mpeg",
    "matroska": "video/x-matroska",
    "asf": "video/x-ms-asf",
    "flv": "video/x-flv",
    "dv": "video/dv",
}
_OPTIONS = {
    "format_whitelist": ",".join(MEDIA_TYPES),
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_FRAME_PIXELS),
    "export_xmp": "1",
}


@contextmanager
def opened(file: BinaryIO) -> Iterator[InputContainer]:
    """FFmpeg's errors, then and later, become `Unreadable`."""
    try:
        # Opened by its descriptor, the file has no name to sway FFmpeg's guess at the format.
        with (
            open(file.fileno(), "rb", buffering=0, closefd=False) as nameless,
            av.open(nameless, "r", options=_OPTIONS, metadata_errors="ignore") as container,
        ):
            yield container
    except av.FFmpegError as error:
        raise Unreadable("It is not a photo or video in a known format, or it is damaged or incomplete.") from error


def picture_stream(container: InputContainer) -> av.VideoStream:
    stream = next((s for s in container.streams.video if not s.disposition & Disposition.attached_pic), None)
    if stream is None or stream.codec_context is None:
        raise Unreadable("It holds no video that can be decoded.")
    check_pixels((stream.width, stream.height), MAX_FRAME_PIXELS)
    return stream
