"""Given PATH SECONDS mp4|webm, writes that video from that moment on to standard output, as browsers play it."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import BinaryIO, NamedTuple, cast

import av
from av.container import InputContainer, OutputContainer

from ingest.media.child import cap_resources
from ingest.media.container import opened, picture_stream
from ingest.media.picture import scaled
from ingest.media.seeking import seek_before
from ingest.media.video import orientation_of

LONG_SIDE = 1280
FRAME_RATE = 30
SAMPLE_RATE = 48_000
THREADS = 2


class Form(NamedTuple):
    picture: str
    picture_options: dict[str, str]
    sound: str
    options: dict[str, str]  # these make it playable while it is still being written


FORMS = {
    "mp4": Form(
        "libx264",
        {"preset": "superfast", "crf": "24", "maxrate": "5M", "bufsize": "5M", "bf": "0"},
        "aac",
        {"movflags": "frag_keyframe+empty_moov+default_base_moof"},
    ),
    "webm": Form(
        "libvpx", {"deadline": "realtime", "cpu-used": "-12", "b": "3M"}, "libopus", {"cluster_time_limit": "1000"}
    ),
}
# FFmpeg's filters that make a frame upright, by EXIF orientation.
_TURNS: dict[int, list[tuple[str, str | None]]] = {
    2: [("hflip", None)],
    3: [("hflip", None), ("vflip", None)],
    4: [("vflip", None)],
    5: [("transpose", "cclock_flip")],
    6: [("transpose", "clock")],
    7: [("transpose", "clock_flip")],
    8: [("transpose", "cclock")],
}


def convert(source: InputContainer, start_seconds: float, form: str, destination: BinaryIO) -> None:
    picture = picture_stream(source)
    sound = next((stream for stream in source.streams.audio if stream.codec_context is not None), None)
    picture.codec_context.thread_type, picture.codec_context.thread_count = "AUTO", THREADS
    origin = (source.start_time or 0) / av.time_base + start_seconds
    if start_seconds:
        seek_before(source, picture, start_seconds)
    with av.open(destination, "w", form, container_options=FORMS[form].options) as target:
        pictures = _Pictures(target, FORMS[form], picture)
        sounds = _Sounds(target, FORMS[form]) if sound else None
        for frame in _frames(source, [picture, sound] if sound else [picture]):
            seconds = (frame.time or 0) - origin
            if isinstance(frame, av.VideoFrame):
                pictures.add(frame, seconds)
            elif sounds and seconds >= 0:
                sounds.add(frame, seconds)
            # The header needs the picture's size, so sound waits for the first frame.
            if sounds and pictures.begun:
                sounds.write()
        pictures.finish()
        if sounds:
            sounds.finish()


def _frames(source: InputContainer, streams: list) -> Iterator[av.VideoFrame | av.AudioFrame]:
    for packet in source.demux(streams):
        with suppress(av.InvalidDataError):  # as after a seek to between key frames
            yield from cast(list, packet.decode())


class _Pictures:
    def __init__(self, target: OutputContainer, form: Form, source: av.VideoStream) -> None:
        self._target, self._source = target, source
        self._stream = cast(av.VideoStream, target.add_stream(form.picture, FRAME_RATE, form.picture_options))
        self._graph: av.filter.Graph | None = None
        self._held: av.VideoFrame | None = None  # the frame that is showing at the start
        self._next_tick = 0

    @property
    def begun(self) -> bool:
        return self._next_tick > 0

    def add(self, frame: av.VideoFrame, seconds: float) -> None:
        tick = round(seconds * FRAME_RATE)
        if tick <= 0 and not self.begun:
            self._held = frame
            return
        if not self.begun:
            self._encode(self._held or frame, 0)
        if tick >= self._next_tick:
            self._encode(frame, tick)

    def finish(self) -> None:
        if self._held and not self.begun:
            self._encode(self._held, 0)
        self._target.mux(self._stream.encode(None))

    def _encode(self, frame: av.VideoFrame, tick: int) -> None:
        graph = self._graph = self._graph or self._upright_and_small(frame)
        graph.vpush(frame)
        shown = graph.vpull()
        if not self.begun:
            encoder = self._stream.codec_context
            encoder.width, encoder.height, encoder.pix_fmt = shown.width, shown.height, "yuv420p"
            encoder.gop_size = FRAME_RATE
            encoder.thread_count = 1  # libvpx's threads spin while they wait for each other
            # The browser brings HDR and wide colour to its screen, given their names.
            for name in ("color_primaries", "color_trc", "colorspace", "color_range"):
                setattr(encoder, name, getattr(shown, name))
        shown.pts, shown.time_base = tick, Fraction(1, FRAME_RATE)
        shown.pict_type = av.video.frame.PictureType.NONE  # the encoder chooses its own key frames
        self._target.mux(self._stream.encode(shown))
        self._next_tick = tick + 1

    def _upright_and_small(self, frame: av.VideoFrame) -> av.filter.Graph:
        size = round(frame.width * (self._source.sample_aspect_ratio or 1)), frame.height
        width, height = (max(2, side // 2 * 2) for side in scaled(size, LONG_SIDE / max(size)))
        steps: list[tuple[str, str | None]] = [
            *([("field", "top")] if frame.interlaced_frame else []),
            ("scale", f"{width}:{height}:flags=bilinear:out_range=tv"),
            ("format", "yuv420p"),
            *_TURNS.get(orientation_of(frame), []),
            ("setsar", "1"),
            ("sidedata", "delete"),  # or the browser might turn it once more
        ]
        graph = av.filter.Graph()
        source = graph.add_buffer(
            width=frame.width, height=frame.height, format=frame.format, time_base=self._source.time_base
        )
        graph.link_nodes(source, *(graph.add(*step) for step in steps), graph.add("buffersink")).configure()
        return graph


class _Sounds:
    def __init__(self, target: OutputContainer, form: Form) -> None:
        self._target = target
        self._stream = cast(av.AudioStream, target.add_stream(form.sound, SAMPLE_RATE, layout="stereo"))
        self._waiting: list[av.AudioFrame] = []
        self._next_sample = 0

    def add(self, frame: av.AudioFrame, seconds: float) -> None:
        frame.pts = max(round(seconds * frame.sample_rate), self._next_sample)
        frame.time_base = Fraction(1, frame.sample_rate)
        self._next_sample = frame.pts + frame.samples
        self._waiting.append(frame)

    def write(self) -> None:
        for frame in self._waiting:
            self._target.mux(self._stream.encode(frame))
        self._waiting.clear()

    def finish(self) -> None:
        self.write()
        self._target.mux(self._stream.encode(None))


def main() -> None:
    path, start_seconds, form = sys.argv[1:]
    cap_resources()
    with open(path, "rb") as file, opened(file) as source, open(1, "wb", buffering=0) as pipe:
        convert(source, float(start_seconds), form, pipe)


if __name__ == "__main__":
    main()
