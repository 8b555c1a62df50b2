"""The boxes that other programs drew around the faces that they named."""

from collections.abc import Mapping, Sequence

from ingest.faces import Box, overlap
from ingest.record import Region

SAME_FACE = 0.25  # overlap; some programs draw around the whole head


def box_of(fields: Mapping[str, Sequence[str]]) -> Box | None:
    """From the fields of one XMP region, be it the Metadata Working Group's, Microsoft's or IPTC's."""
    if "Rectangle" in fields:
        numbers = "".join(fields["Rectangle"]).split(",")
    else:
        keys = ("x", "y", "w", "h") if "x" in fields else ("rbX", "rbY", "rbW", "rbH")
        numbers = ["".join(fields.get(key, ())) for key in keys]
    try:
        left, top, width, height = map(float, numbers)
    except ValueError:  # no box, or a point or a polygon
        return None
    if not all(abs(number) <= 1 for number in (left, top, width, height)):  # pixels of a size that is not known
        return None
    if "x" in fields:  # which is the centre
        left, top = left - width / 2, top - height / 2
    return left, top, left + width, top + height


def place(regions: Sequence[Region], faces: Sequence[Box]) -> dict[int, str]:
    """The name on each face that has one, by its position in `faces`.

    The regions are taken as drawn, unless they fit the faces clearly better on the picture turned.
    """
    best: dict[int, str] = {}
    best_fit, boxes = 0.0, [region.box for region in regions]
    for turns in range(4):
        pairs = [(overlap(box, face), at, on) for at, box in enumerate(boxes) for on, face in enumerate(faces)]
        named: dict[int, str] = {}
        fit = 0.0 if turns else SAME_FACE
        for shared, at, on in sorted((pair for pair in pairs if pair[0] >= SAME_FACE), reverse=True):
            if on not in named and regions[at].name not in named.values():
                named[on] = regions[at].name
                fit += shared
        if fit > best_fit:
            best, best_fit = named, fit
        boxes = [(1 - bottom, left, 1 - top, right) for left, top, right, bottom in boxes]
    return best
