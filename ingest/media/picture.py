"""A decoded picture, as stored, and what it takes to show it."""

import math
from dataclasses import dataclass

from PIL import Image

from ingest.media.colour import Space, flatten, to_srgb

Size = tuple[int, int]

# What makes a picture upright, by EXIF orientation.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_BAND_PIXELS = 4_000_000


@dataclass(frozen=True)
class Need:
    """How many pixels a caller has use for."""

    long_side: int
    short_side: int = 0  # if given, a cheap version this large will do even when it falls short of `long_side`

    def ideal(self, size: Size) -> Size:
        """`size` scaled down as far as still gives both sides."""
        return scaled(size, max(self.long_side / max(size), self.short_side / min(size)))

    def least(self, size: Size) -> Size:
        return scaled(size, self.short_side / min(size)) if self.short_side else self.ideal(size)


@dataclass(frozen=True)
class Picture:
    image: Image.Image  # L, RGB or CMYK; perhaps reduced, and not yet turned
    stored_size: Size  # of the original, in square pixels, and not yet turned
    orientation: int = 1  # as in EXIF
    space: Space = None

    @property
    def size(self) -> Size:
        """Of the original, upright."""
        return turned(self.stored_size, self.orientation)

    def render(self, size: Size) -> Image.Image:
        """Upright, in sRGB, at exactly this size. Shrinking comes first, so that the rest touches few pixels."""
        image = to_srgb(self.image.resize(turned(size, self.orientation), Image.Resampling.BILINEAR), self.space)
        return image.transpose(_TURNS[self.orientation]) if self.orientation in _TURNS else image

    def within(self, long_side: int) -> Image.Image:
        """Rendered in its own proportions, and never enlarged."""
        return self.render(scaled(self.size, min(long_side, max(self.image.size)) / max(self.size)))


def turned(size: Size, orientation: int) -> Size:
    return (size[1], size[0]) if orientation in (5, 6, 7, 8) else size


def scaled(size: Size, factor: float) -> Size:
    factor = min(factor, 1)
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))


def reduced(image: Image.Image, need: Need) -> Image.Image:
    """In a mode that `Picture` takes, and averaged down while that leaves twice the pixels needed each way."""
    factor = image.width // need.ideal(image.size)[0] // 2
    if factor < 2:
        return flatten(image)
    # Band by band, so that changing the mode never makes a second copy of a huge picture.
    rows = factor * math.ceil(_BAND_PIXELS / image.width / factor)
    bands = [
        flatten(image.crop((0, top, image.width, min(top + rows, image.height)))).reduce(factor)
        for top in range(0, image.height, rows)
    ]
    whole = Image.new(bands[0].mode, (bands[0].width, sum(band.height for band in bands)))
    for number, band in enumerate(bands):
        whole.paste(band, (0, number * rows // factor))
    return whole
