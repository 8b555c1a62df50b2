"""How much one file may ask for. Each limit is checked from the file's size or header, before decoding."""

from ingest.formats import VIDEO_SUFFIXES
from ingest.record import Unreadable

GIB = 1 << 30

MAX_PIXELS = 1_000_000_000
MAX_FRAME_PIXELS = 16_384 * 8_192  # of a video, whose decoder holds many frames at once
MAX_STILL_BYTES = 2 * GIB  # videos are streamed, and may have any size
MAX_DECODE_BYTES = 2 * GIB  # the memory for a picture that cannot be decoded small
MAX_ADDRESS_SPACE_BYTES = 6 * GIB  # of a decoding process: the last resort, for files whose headers lie
MAX_XMP_DEPTH = 100  # nested elements
MAX_XMP_NAMES = 5_000  # different property names; exiv2's time grows with their square


def check_still_size(size: int) -> None:
    if size > MAX_STILL_BYTES:
        raise Unreadable(f"The file is over the limit of {MAX_STILL_BYTES // GIB} GB for a photo.")


def check_named_size(name: str, size: int) -> None:
    """For use before a file is opened, since even hashing a huge one takes long."""
    if not name.lower().endswith(tuple(VIDEO_SUFFIXES)):
        check_still_size(size)


def check_pixels(size: tuple[int, int], limit: int = MAX_PIXELS) -> None:
    if size[0] * size[1] > limit:
        raise Unreadable(f"At {size[0]} × {size[1]} pixels it is over the limit of {limit // 10**6:,} megapixels.")


def check_memory(size: tuple[int, int], bytes_per_pixel: float) -> None:
    if size[0] * size[1] * bytes_per_pixel > MAX_DECODE_BYTES:
        raise Unreadable(
            f"Decoding its {size[0]} × {size[1]} pixels would take more than the limit of "
            f"{MAX_DECODE_BYTES // GIB} GB of memory. A copy saved as an ordinary JPEG can be read."
        )
