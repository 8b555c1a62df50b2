"""Decode still pictures through Pillow, as small as each format allows."""

import io
import re
import struct
from contextlib import suppress
from dataclasses import replace
from functools import cache

from PIL import AvifImagePlugin, ExifTags, Image, ImageFile, JpegImagePlugin, PngImagePlugin

from ingest.media.colour import ADOBE_RGB, Coding, Space
from ingest.media.embedded import Embedded
from ingest.media.heif_boxes import main_picture
from ingest.media.limits import check_memory, check_pixels
from ingest.media.picture import Need, Picture, Size, reduced
from ingest.record import Facts, Unreadable

Image.MAX_IMAGE_PIXELS = None  # Pillow's guard stops at 179 megapixels; ingest.media.limits takes its place
AvifImagePlugin.DEFAULT_MAX_THREADS = 1
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # an editor's XMP can outgrow the default megabyte

_MEDIA_TYPES = {"HEIF": "image/heic"}
# These decoders hold their own copies of the picture beside Pillow's four bytes a pixel.
_BYTES_PER_PIXEL = {"HEIF": 9, "AVIF": 9, "WEBP": 16}


def decode(data: bytes, format_name: str, need: Need) -> tuple[Facts, Picture]:
    picture = load(data, format_name, need)
    embedded = Embedded(data, _heif_xmp(data, format_name) if format_name in ("HEIF", "AVIF") else b"")
    if picture.space is None and embedded.adobe_rgb:
        picture = replace(picture, space=ADOBE_RGB)
    return embedded.facts(_MEDIA_TYPES.get(format_name, f"image/{format_name.lower()}"), picture.size), picture


def load(data: bytes, format_name: str, need: Need) -> Picture:
    """The picture alone. `format_name` is the only Pillow plugin that sees the data."""
    if format_name == "HEIF":
        _register_heif()
    try:
        return _load(data, format_name, need)
    except OSError:
        if format_name != "JPEG":
            raise
    ImageFile.LOAD_TRUNCATED_IMAGES = True
    try:
        picture = _load(data, format_name, need)
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = False
    if _is_blank(picture.image):
        raise Unreadable("The file ends or is damaged before its picture begins.")
    return picture


def _heif_xmp(data: bytes, format_name: str) -> bytes:
    return Image.open(io.BytesIO(data), formats=[format_name]).info.get("xmp") or b""


def _load(data: bytes, format_name: str, need: Need) -> Picture:
    image = Image.open(io.BytesIO(data), formats=[format_name])
    size = image.size
    check_pixels(size)
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        _draft_jpeg(image, need)
    elif format_name == "HEIF":
        if small := _small_heif(image, data, need):
            return Picture(reduced(small, need), size, _orientation(image, data, size), _space(image, data))
        image = Image.open(io.BytesIO(data), formats=[format_name])  # afresh, as a thumbnail may have been drafted
    check_memory(image.size, _BYTES_PER_PIXEL.get(format_name, 1 if image.mode in ("1", "L", "P") else 4))
    image.load()
    return Picture(reduced(image, need), size, _orientation(image, data, size), _space(image, data))


def _draft_jpeg(image: JpegImagePlugin.JpegImageFile, need: Need) -> None:
    if image.info.get("progressive"):
        # Every coefficient is held, in two bytes, until the last scan, however small the output.
        samples = [across * down for _, across, down, _ in image.layer]
        check_memory(image.size, 2 * sum(samples) / max(samples))
    # An eighth needs only each block's mean, which is worth a slightly smaller thumbnail.
    least = need.least(image.size)
    image.draft(None, least if image.width >= 8 * least[0] else need.ideal(image.size))


def _small_heif(image: Image.Image, data: bytes, need: Need) -> Image.Image | None:
    """The embedded thumbnail, unless it is too small or a placeholder; else a quick decode, where there is one."""
    size = image.size
    if image.draft(None, need.least(size)) and not _is_blank(image):
        return image
    factor = 2 * need.ideal(size)[0] / size[0]
    if image.mode != "RGB" or factor > 1 / 2:
        return None
    from ingest.media import heic

    check_memory(size, _BYTES_PER_PIXEL["HEIF"])
    return heic.shrunk(data, factor)


def _is_blank(image: Image.Image) -> bool:
    """Whether all but a sliver has one brightness, as a decoder leaves the parts it had no data for."""
    return max(image.convert("L").histogram()) > 0.98 * image.width * image.height


def _orientation(image: Image.Image, data: bytes, size: Size) -> int:
    """The turn still to be made: none for TIFF, which loads upright, and the container's for AVIF."""
    with suppress(Exception):  # damaged EXIF leaves the picture readable
        if image.format == "HEIF":
            return _heif_orientation(image, data, size)
        return image.getexif().get(ExifTags.Base.Orientation, 1)
    return 1


def _heif_orientation(image: Image.Image, data: bytes, size: Size) -> int:
    """By the standard only the boxes turn a picture, and libheif has done that. Some files have a turn in EXIF alone.

    It is followed, unless the picture stands already: sensors lie flat, so a converter turned it and kept the tag.
    """
    orientation, main = image.info.get("original_orientation") or 1, main_picture(data)
    if not main or not main.properties.keys().isdisjoint((b"irot", b"imir")):
        return 1
    return 1 if orientation >= 5 and size[0] < size[1] else orientation


def _space(image: Image.Image, data: bytes) -> Space:
    if profile := image.info.get("icc_profile"):
        return profile
    if nclx := image.info.get("nclx_profile"):
        return Coding(nclx["color_primaries"], nclx["transfer_characteristics"])
    # Pillow does not pass AVIF's colour box on.
    if image.format == "AVIF" and (box := re.search(rb"colrnclx(....)", data[:65536], re.DOTALL)):
        return Coding(*struct.unpack(">2H", box[1]))
    return None


@cache
def _register_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener(decode_threads=0, depth_images=False, aux_images=False)
