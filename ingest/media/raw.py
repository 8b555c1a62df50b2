"""Decode camera RAW files through LibRaw."""

import io
from contextlib import suppress
from dataclasses import replace

import rawpy
from PIL import Image

from ingest.media import stills
from ingest.media.embedded import Embedded
from ingest.media.limits import check_memory, check_pixels
from ingest.media.picture import Need, Picture, Size, reduced, turned
from ingest.record import Facts, Unreadable

_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)  # EXIF's, by LibRaw's flip
_BYTES_PER_PIXEL = 5  # the 16-bit mosaic, then four 16-bit channels and the output at half size


def decode(data: bytes, need: Need) -> tuple[Facts, Picture] | None:
    """None if this is no RAW file, such as an ordinary TIFF."""
    embedded = Embedded(data)
    if embedded.ordinary_tiff:  # LibRaw would take a grey scan for a sensor's data
        return None
    try:
        raw = rawpy.imread(io.BytesIO(data))
    except rawpy.LibRawError:
        return None
    with raw:
        size, orientation = _size(raw.sizes), _ORIENTATIONS[raw.sizes.flip]
        check_pixels(size)
        picture = _embedded_preview(raw, size, orientation, need) or _developed(raw, size, orientation, need)
    media_type = embedded.media_type if embedded.media_type.startswith("image/x-") else "image/x-dcraw"
    return replace(embedded.facts(media_type, turned(size, orientation)), raw=True), picture


def _size(sizes: rawpy.ImageSizes) -> Size:
    """As the camera states it, without the sensor's margins."""
    cropped = sizes.crop_width and sizes.crop_height
    width, height = (sizes.crop_width, sizes.crop_height) if cropped else (sizes.width, sizes.height)
    return round(width * max(sizes.pixel_aspect, 1)), round(height / min(sizes.pixel_aspect, 1))


def _embedded_preview(raw: rawpy.RawPy, size: Size, orientation: int, need: Need) -> Picture | None:
    with suppress(rawpy.LibRawNonFatalError, rawpy.LibRawIOError, OSError, Unreadable):
        thumb = raw.extract_thumb()
        if isinstance(thumb.data, bytes):
            preview = stills.load(thumb.data, "JPEG", need)
        else:
            image = Image.fromarray(thumb.data.squeeze())
            preview = Picture(reduced(image, need), image.size)
        if min(preview.stored_size) >= min(need.least(size)):
            # Previews lie as the sensor does, but for the few that were saved upright.
            upright = (preview.image.width - preview.image.height) * (size[0] - size[1]) < 0
            return replace(preview, orientation=1 if upright else orientation)
    return None


def _developed(raw: rawpy.RawPy, size: Size, orientation: int, need: Need) -> Picture:
    check_memory(size, _BYTES_PER_PIXEL)
    # At half size each 2 × 2 cell of the mosaic is one pixel, and nothing has to be interpolated.
    pixels = raw.postprocess(half_size=True, use_camera_wb=True, user_flip=0, gamma=(2.4, 12.92))
    return Picture(reduced(Image.fromarray(pixels.squeeze()), need), size, orientation)
