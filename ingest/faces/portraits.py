"""Small square pictures of single faces."""

import io

from PIL import Image

from ingest.faces import Box

SIDE = 160
MARGIN = 1.5  # the square's side, in face sizes


def portrait(jpeg: bytes, box: Box) -> bytes:
    """Cut from a JPEG of the upright photo."""
    with Image.open(io.BytesIO(jpeg)) as image:
        left, top, right, bottom = (share * size for share, size in zip(box, image.size * 2, strict=True))
        side = min(MARGIN * max(right - left, bottom - top), *image.size)
        x = min(max(0, (left + right - side) / 2), image.width - side)
        y = min(max(0, (top + bottom - side) / 2), image.height - side)
        square = image.resize((SIDE, SIDE), Image.Resampling.BICUBIC, (x, y, x + side, y + side))
    square.save(cut := io.BytesIO(), "JPEG", quality=85)
    return cut.getvalue()
