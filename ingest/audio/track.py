"""Streams a video's soundtrack as mono samples on the video's own clock."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition

RATE = 48_000
WINDOW = 30 * RATE  # what Whisper takes at once
SLACK_SECONDS = 0.1  # timestamps that stray less than this from the count of samples are rounding, not a gap
SILENT = 0.002  # a peak of -54 dB
RUN_UP_SECONDS = 2  # a decoder needs the packets before the first sample that is wanted


class Stretch(NamedTuple):
    start: float  # seconds, as a player shows them
    samples: np.ndarray  # float32 at RATE

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / RATE


def is_silent(samples: np.ndarray) -> bool:
    return bool(np.ptp(samples) < 2 * SILENT)


def windows(container: InputContainer, start: float = 0, cut: Callable[[np.ndarray], int] = len) -> Iterator[Stretch]:
    """The track from `start` on, at most WINDOW samples at a time. Nothing, if there is no track that can be decoded.

    `cut` says how much of a full window to yield; the rest opens the next. What is lost to damage is silence.
    """
    held, filled = np.zeros(WINDOW, np.float32), 0
    for piece in _pieces(container, start):
        at, samples = round((piece.start - start) * RATE), piece.samples
        if at < 0:
            at, samples = 0, samples[-at:]
        while len(samples):
            if not filled:
                start, at = start + at / RATE, 0
            taken = samples[: max(WINDOW - at, 0)]
            if len(taken):
                held[at : at + len(taken)] = taken
                filled = at = at + len(taken)
                samples = samples[len(taken) :]
            if len(samples):
                used = cut(held) if filled == WINDOW else filled
                yield Stretch(start, held[:used])
                held = np.pad(held[used:], (0, used))
                start, at, filled = start + used / RATE, at - used, filled - used
    if filled:
        yield Stretch(start, held[:filled])


def _pieces(container: InputContainer, start: float) -> Iterator[Stretch]:
    """In order, without overlap, from some time before `start`."""
    # Recent iPhones add a spatial track, which FFmpeg cannot decode, beside the ordinary one.
    decodable = [stream for stream in container.streams.audio if stream.codec_context is not None]
    if not decodable:
        return
    stream = max(decodable, key=lambda stream: bool(stream.disposition & Disposition.default))
    origin = (container.start_time or 0) / av.time_base
    # MPEG streams may restart their timestamps, so only decoding from the beginning tells the time in them.
    if start > RUN_UP_SECONDS and stream.time_base and Flags.ts_discont not in Flags(container.format.flags):
        with suppress(av.FFmpegError):  # without an index, it is decoded from its beginning
            container.seek(int((origin + start - RUN_UP_SECONDS) / stream.time_base), stream=stream)
    reached, last = -np.inf, container.duration / av.time_base if container.duration else np.inf
    for frame in _mono(_frames(container, stream)):
        stamped = max(reached, 0) if frame.time is None else frame.time - origin
        # A player runs on where joined recordings restart their stamps, or a damaged one lies past the end.
        begins = stamped if reached == -np.inf or reached + SLACK_SECONDS < stamped < last else reached
        piece = Stretch(begins, np.nan_to_num(frame.to_ndarray()[0]).clip(-1, 1))
        reached = piece.end
        yield piece


def _frames(container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    with suppress(av.InvalidDataError, av.EOFError):  # a file that was cut short keeps what it has
        for packet in container.demux(stream):
            with suppress(av.FFmpegError):
                yield from stream.decode(packet)


def _mono(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """A resampler serves one format, and a broadcast or a joined file may change it midway."""
    for _, alike in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        resampler = av.AudioResampler("flt", "mono", RATE)
        for frame in alike:
            yield from resampler.resample(frame)
        yield from resampler.resample(None)
