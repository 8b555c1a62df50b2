"""Choose a decoder by a file's content, and turn what it gives into the results."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PIL import Image

from ingest.fingerprint import fingerprint
from ingest.media import MODEL_SIDE, THUMBNAIL_SIDE, Decoded, stills
from ingest.media.limits import check_still_size
from ingest.media.picture import Need, Picture
from ingest.media.signatures import SIGNATURE_BYTES, may_be_raw, still_format
from ingest.record import Facts, Unreadable


def read(path: str) -> Decoded:
    with _reasons():
        facts, picture = _decode(path, Need(THUMBNAIL_SIDE, MODEL_SIDE))
        square = picture.render((MODEL_SIDE, MODEL_SIDE))
        thumbnail = _jpeg(picture.within(THUMBNAIL_SIDE), quality=80)
        return Decoded(replace(facts, fingerprint=fingerprint(square)), np.array(square), thumbnail)


def preview(path: str, long_side: int) -> bytes:
    with _reasons():
        _, picture = _decode(path, Need(long_side))
        return _jpeg(picture.within(long_side), quality=88)


def pixels(path: str, long_side: int) -> np.ndarray:
    """As `preview`, in uint8 RGB."""
    with _reasons():
        return np.array(_decode(path, Need(long_side))[1].within(long_side))


def _decode(path: str, need: Need) -> tuple[Facts, Picture]:
    # The libraries get bytes and never the path: some would take it for a URL, and some cannot spell every name.
    with open(path, "rb", buffering=0) as file:
        head = file.read(SIGNATURE_BYTES)
        if not head:
            raise Unreadable("The file is empty.")
        file.seek(0)
        still, perhaps_raw = still_format(head), may_be_raw(head)
        if not still and not perhaps_raw:
            from ingest.media import video

            return video.decode(file, need)
        check_still_size(os.fstat(file.fileno()).st_size)
        data = file.readall()
    if perhaps_raw:
        from ingest.media import raw

        if decoded := raw.decode(data, need):
            return decoded
    if not still:
        raise Unreadable("This RAW file is damaged, or its camera is not supported.")
    return stills.decode(data, still, need)


@contextmanager
def _reasons() -> Iterator[None]:
    """Decoders report bad content with exceptions of every type; only the system's own errors are not the file's."""
    try:
        yield
    except (Unreadable, ImportError):
        raise
    except MemoryError as error:
        raise Unreadable("There is not enough memory to decode it.") from error
    except Exception as error:
        # Pillow's OSErrors have no number, and EINVAL is a seek to where a damaged header points.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise Unreadable("The file is damaged or incomplete.") from error


def _jpeg(image: Image.Image, quality: int) -> bytes:
    out = io.BytesIO()
    image.info = {}  # Pillow would carry the original's comment over
    image.save(out, "JPEG", quality=quality)
    return out.getvalue()
