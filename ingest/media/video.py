"""Decode a video's poster frame and metadata through FFmpeg."""

import re
import struct
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import BinaryIO

import av
from av.container import InputContainer
from av.sidedata.sidedata import Type as SideData
from PIL import ImageStat

from ingest.media import values
from ingest.media.colour import Coding
from ingest.media.container import MEDIA_TYPES, opened, picture_stream
from ingest.media.picture import Need, Picture, Size
from ingest.media.xmp import read_xmp
from ingest.record import Claims, Facts, Position, Stamp, Unreadable

# EXIF's orientations, by the display matrix's a, b, c and d.
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}
# Where to look when a video begins with a blank frame: its opening, then the key frames this far in.
_OPENING_FRAMES = 120
_POSTER_TRIES = (0.25, 0.5, 0.75)
_ENOUGH_CONTRAST = 12  # standard deviation of the grey levels
_APPLE = "com.apple.quicktime."
_AVCHD_CLOCK = re.compile(rb"MDPM.(?:.{5})*?\x18.(...)\x19(.)(...)", re.DOTALL)  # year and month, day, time
_ISO_6709 = re.compile(r"([+-]\d+)(\.\d+)?([+-]\d+)(\.\d+)?")


def decode(file: BinaryIO, need: Need) -> tuple[Facts, Picture]:
    with opened(file) as container:
        stream = picture_stream(container)
        seconds = container.duration / av.time_base if container.duration else None
        stream.codec_context.thread_count = 1
        opening = islice(decoded_frames(container, stream), _OPENING_FRAMES)
        first = next(opening, None)
        if first is None:
            raise Unreadable("None of its frames can be decoded.")
        frames = chain([first], _every_tenth(opening), _later_frames(container, stream, seconds))
        poster = _poster(picture_of(frame, stream, need) for frame in frames)
        return _facts(container, stream, first, poster.size, seconds), poster


def _poster(pictures: Iterable[Picture]) -> Picture:
    """The first that shows something, else the one that shows most."""
    tried: list[tuple[float, Picture]] = []
    for picture in pictures:
        contrast = ImageStat.Stat(picture.image.convert("L")).stddev[0]
        if contrast >= _ENOUGH_CONTRAST:
            return picture
        tried.append((contrast, picture))
    return max(tried, key=lambda pair: pair[0])[1]


def _every_tenth(frames: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """And the last."""
    while last := deque(islice(frames, 10), maxlen=1):
        yield last[0]


def _later_frames(container: InputContainer, stream: av.VideoStream, seconds: float | None) -> Iterator[av.VideoFrame]:
    if not seconds or not stream.time_base:
        return
    for share in _POSTER_TRIES:
        target = (stream.start_time or 0) + int(seconds * share / stream.time_base)
        with suppress(av.FFmpegError):
            container.seek(target, stream=stream)
            yield from islice(decoded_frames(container, stream), 1)


def decoded_frames(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    for packet in container.demux(stream):
        with suppress(av.InvalidDataError):  # a clip cut between key frames opens with packets that cannot be decoded
            yield from stream.decode(packet)


def picture_of(frame: av.VideoFrame, stream: av.VideoStream, need: Need) -> Picture:
    size = max(1, round(frame.width * (stream.sample_aspect_ratio or 1))), frame.height
    width, height = need.ideal(size)
    image = frame.to_image(width=width, height=height, interpolation="AREA", threads=1)
    return Picture(image, size, orientation_of(frame), Coding(frame.color_primaries, frame.color_trc))


def orientation_of(frame: av.VideoFrame) -> int:
    matrix = frame.side_data.get(SideData.DISPLAYMATRIX)
    if matrix is None:
        return 1
    a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))
    scale = max(abs(a), abs(b), abs(c), abs(d), 1)
    return _ORIENTATIONS.get((round(a / scale), round(b / scale), round(c / scale), round(d / scale)), 1)


def _facts(
    container: InputContainer, stream: av.VideoStream, first: av.VideoFrame, size: Size, seconds: float | None
) -> Facts:
    tags = {key.lower(): value for key, value in (stream.metadata | container.metadata).items()}

    def tag(*keys: str) -> str:
        return next((tags[key] for key in keys if tags.get(key)), "")

    camera = values.camera_name(
        tag(f"{_APPLE}make", "com.android.manufacturer", "make"), tag(f"{_APPLE}model", "com.android.model", "model")
    )
    own = Claims(
        stamps=(
            *values.stamp("quicktime", tag(f"{_APPLE}creationdate")),
            *_video_stamps(tag("creation_time"), tag("date")),
            *_avchd_stamp(first),
        ),
        position=_position(tag(f"{_APPLE}location.iso6709")) or _position(tag("location")),
        title=values.caption(tag(f"{_APPLE}title", "title"), camera=camera),
        description=values.caption(tag(f"{_APPLE}description", "description"), camera=camera),
        tags=values.words(tag(f"{_APPLE}keywords", "keywords").split(",")),
    )
    in_xmp = Claims()
    if packet := tag("xmp"):
        with suppress(Unreadable):
            in_xmp = read_xmp(packet.encode())
    quicktime = tag("major_brand").startswith("qt")
    return Facts(
        "video",
        "video/quicktime" if quicktime else MEDIA_TYPES[container.format.name.partition(",")[0]],
        *size,
        claims=values.merged(own, in_xmp, offset=values.offset_minutes(tag("com.samsung.android.utc_offset"))),
        duration_seconds=seconds,
        camera=camera,
        content_identifier=values.text(tag(f"{_APPLE}content.identifier")),
    )


def _video_stamps(created: str, day: str) -> tuple[Stamp, ...]:
    """FFmpeg ends UTC times with a Z. An AVI's has none, and is the camera's own clock, as is a `date` tag."""
    stamps = values.stamp("video", created, utc=created.endswith("Z"))
    return stamps + (values.stamp("video", day, utc=day.endswith("Z")) if len(day) > len("YYYY") else ())


def _avchd_stamp(frame: av.VideoFrame) -> tuple[Stamp, ...]:
    """An MTS file has no tags: camcorders put their clock into the frames, in binary-coded decimal."""
    notes = (bytes(data) for data in frame.side_data[:] if data.type == SideData.SEI_UNREGISTERED)
    match = _AVCHD_CLOCK.search(b"".join(notes))
    return values.stamp("video", f"{match[1].hex()}{match[2].hex()} {match[3].hex(':')}") if match else ()


def _position(location: str) -> Position | None:
    """From ISO 6709, where further pairs of digits before the point are minutes and seconds."""
    match = _ISO_6709.match(location.strip())
    if not match:
        return None
    latitude, longitude = (
        re.sub(rf"^([+-]\d{{{digits}}})(\d\d)(\d\d)?$", r"\1,\2,\3", whole).rstrip(",") + (fraction or "")
        for whole, fraction, digits in ((match[1], match[2], 2), (match[3], match[4], 3))
    )
    return values.position(latitude, longitude)
