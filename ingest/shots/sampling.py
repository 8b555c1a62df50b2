"""Gets a frame or two a second out of a video, decoding as few others as it can."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import av
from av.container import InputContainer

from ingest.media.video import decoded_frames

APART_SECONDS = 0.45
SHORT_GROUP_SECONDS = 2.2  # phones write a whole frame every second or two, and those are samples enough
MOST_HELD = 600  # packets, for a stream whose clock stands still


def sampled(container: InputContainer, stream: av.VideoStream, start: float) -> Iterator[tuple[float, av.VideoFrame]]:
    """Frames from `start` on, with their seconds as a player counts them."""
    stream.codec_context.thread_type = "AUTO"
    stream.codec_context.skip_frame = "NONREF"
    if start:
        _seek(container, stream, start)
    last = -APART_SECONDS
    for packet in _worth_decoding(container.demux(stream)):
        with suppress(av.InvalidDataError):  # one damaged packet does not end a video
            for frame in stream.decode(packet):
                at = _seconds(container, stream, frame)
                if at is None or at < start - 1e-3:
                    continue
                # A whole frame may be all that is decoded of a short shot, however soon it comes.
                if at >= last + APART_SECONDS or (frame.key_frame and at > last):
                    last = at
                    yield max(at, 0), frame
        if packet is None:
            stream.codec_context.flush_buffers()


def frame_at(container: InputContainer, stream: av.VideoStream, seconds: float) -> av.VideoFrame | None:
    _seek(container, stream, seconds)
    frames = decoded_frames(container, stream)
    return next((frame for frame in frames if (_seconds(container, stream, frame) or 0) >= seconds - 1e-3), None)


def _worth_decoding(packets: Iterable[av.Packet]) -> Iterator[av.Packet | None]:
    """Of a short group of pictures only the whole frame, and all of a long one. None drains the decoder."""
    held: list[av.Packet] = []
    long, begun = True, -SHORT_GROUP_SECONDS
    for packet in (packet for packet in packets if packet.size):
        stamp = packet.pts if packet.dts is None else packet.dts
        clock = float((stamp or 0) * packet.time_base)
        if packet.is_keyframe and (stamp is None or not 0 <= clock - begun < APART_SECONDS):
            yield from (*held[:1], None)
            held, long, begun = [], False, clock
        if long:
            yield packet
            continue
        held.append(packet)
        if clock - begun > SHORT_GROUP_SECONDS or len(held) > MOST_HELD:
            yield from held
            held, long = [], True
    yield from (*held, None)


def _seconds(container: InputContainer, stream: av.VideoStream, frame: av.VideoFrame | av.Packet) -> float | None:
    stamp = frame.dts if frame.pts is None else frame.pts
    if stamp is None or not stream.time_base:
        return None
    return float(stamp * stream.time_base) - (container.start_time or 0) / av.time_base


def _seek(container: InputContainer, stream: av.VideoStream, seconds: float) -> None:
    """To a whole frame at or before that time. A format without an index lands anywhere near, so this backs off."""
    for back in (0, 2, 8, 32, seconds + 1):
        target = (container.start_time or 0) + int((seconds + 1e-3 - back) * av.time_base)
        container.seek(max(target, 0))
        whole = next((packet for packet in container.demux(stream) if packet.is_keyframe), None)
        if whole is not None and (_seconds(container, stream, whole) or 0) <= seconds + 1e-3:
            break
    container.seek(max(target, 0))
