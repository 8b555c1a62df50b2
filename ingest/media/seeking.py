"""Goes to a moment in a video."""

import av
from av.container import InputContainer


def seconds_of(container: InputContainer, stream: av.VideoStream, frame: av.VideoFrame | av.Packet) -> float | None:
    """As a player counts them."""
    stamp = frame.dts if frame.pts is None else frame.pts
    if stamp is None or not stream.time_base:
        return None
    return float(stamp * stream.time_base) - (container.start_time or 0) / av.time_base


def seek_before(container: InputContainer, stream: av.VideoStream, seconds: float) -> None:
    """To a whole frame at or before that time. A format without an index lands anywhere near, so this backs off."""
    back = 0
    while True:
        target = max((container.start_time or 0) + int((seconds + 1e-3 - back) * av.time_base), 0)
        container.seek(target)
        whole = next((packet for packet in container.demux(stream) if packet.is_keyframe), None)
        if back > seconds + 1 or (whole is not None and (seconds_of(container, stream, whole) or 0) <= seconds + 1e-3):
            return container.seek(target)
        back = 1 + 3 * back
