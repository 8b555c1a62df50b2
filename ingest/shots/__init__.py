"""Cuts a video into shots, and picks the frames that stand for them, in memory that does not grow with its length."""

from collections.abc import Iterable, Iterator

import numpy as np

from ingest.media import MODEL_SIDE, THUMBNAIL_SIDE
from ingest.media.container import opened, picture_stream
from ingest.media.picture import Need
from ingest.media.video import picture_of
from ingest.shots.cutting import Span, cut
from ingest.shots.sampling import frame_at, sampled

GLANCE_SIDE = 24


def key_frames(path: str, from_seconds: float = 0) -> Iterator[tuple[Span, np.ndarray]]:
    """Each span, and its frame as the image encoder takes it."""
    with open(path, "rb") as file, opened(file) as container:
        stream = picture_stream(container)
        glances = (
            (at, frame.to_ndarray(width=GLANCE_SIDE, height=GLANCE_SIDE, format="rgb24", interpolation="AREA"), frame)
            for at, frame in sampled(container, stream, from_seconds)
        )
        for span, frame in cut(glances, (container.duration or 0) / 1e6):
            picture = picture_of(frame, stream, Need(THUMBNAIL_SIDE, MODEL_SIDE))
            yield span, np.array(picture.render((MODEL_SIDE, MODEL_SIDE)))


def frames_at(path: str, times: Iterable[float], long_side: int) -> Iterator[tuple[float, np.ndarray]]:
    """Those of `times` that have a frame, each with its upright uint8 RGB pixels."""
    with open(path, "rb") as file, opened(file) as container:
        stream = picture_stream(container)
        for seconds in times:
            if frame := frame_at(container, stream, seconds):
                yield seconds, np.array(picture_of(frame, stream, Need(long_side)).within(long_side))
