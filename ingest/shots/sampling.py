"""Gets a frame or two a second out of a video, decoding as few others as it can."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import av
from av.container import InputContainer

from ingest.media.seeking import seconds_of, seek_before
from ingest.media.video import decoded_frames

APART_SECONDS = 0.45
SHORT_GROUP_SECONDS = 2.2  # phones write a whole frame every second or two, and those are samples enough
MOST_HELD = 600  # packets, for a stream whose clock stands still


def sampled(container: InputContainer, stream: av.VideoStream, start: float) -> Iterator[tuple[float, av.VideoFrame]]:
    """Frames from `start` on, with their seconds as a player counts them."""
    stream.codec_context.thread_type = "AUTO"
    stream.codec_context.skip_frame = "NONREF"
    if start:
        seek_before(container, stream, start)
    last = -APART_SECONDS
    for packet in _worth_decoding(container.demux(stream)):
        with suppress(av.InvalidDataError):  # one damaged packet does not end a video
            for frame in stream.decode(packet):
                at = seconds_of(container, stream, frame)
                if at is None or at < start - 1e-3:
                    continue
                # A whole frame may be all that is decoded of a short shot, however soon it comes.
                if at >= last + APART_SECONDS or (frame.key_frame and at > last):
                    last = at
                    yield max(at, 0), frame
        if packet is None:
            stream.codec_context.flush_buffers()


def frame_at(container: InputContainer, stream: av.VideoStream, seconds: float) -> av.VideoFrame | None:
    seek_before(container, stream, seconds)
    frames = decoded_frames(container, stream)
    return next((frame for frame in frames if (seconds_of(container, stream, frame) or 0) >= seconds - 1e-3), None)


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
