"""Everything that follows from one media file's bytes. The decoders are imported on first use.

These functions decode in the calling process; `ingest.media.worker.Decoder` runs them where a crash does no harm.
They raise `Unreadable` for content that cannot be used, and let the file system's `OSError` through, since that
means "try again later".
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ingest.record import Facts

if TYPE_CHECKING:
    import numpy as np

MODEL_SIDE = 224
THUMBNAIL_SIDE = 400


@dataclass(frozen=True)
class Decoded:
    facts: Facts
    pixels: "np.ndarray"  # uint8 [MODEL_SIDE, MODEL_SIDE, 3]: the whole picture squashed, upright, in sRGB
    thumbnail: bytes  # a JPEG without metadata, at most THUMBNAIL_SIDE on its long side


def read(path: str) -> Decoded:
    """A file's facts, the model's input and a thumbnail, all from one reduced decode."""
    from ingest.media import reading

    return reading.read(path)


def preview(path: str, long_side: int) -> bytes:
    """An upright sRGB JPEG of a photo or of a video's poster frame, at most `long_side` pixels either way."""
    from ingest.media import reading

    return reading.preview(path, long_side)
