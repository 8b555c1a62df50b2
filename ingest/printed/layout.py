"""Puts pieces of text into rows, so that "Total" stands beside its amount."""

from collections.abc import Sequence

import numpy as np

from vqe.vectors import unit

SAME_ROW = 0.5  # how far apart two pieces' middles may lie, in heights of the smaller


def rows_of(texts: Sequence[str], boxes: np.ndarray) -> str:
    """One row to a line, with tabs between its pieces. `boxes` are [pieces, 4, 2]: corners, clockwise from top left."""
    along = unit((boxes[:, 1] - boxes[:, 0]).sum(axis=0))  # long pieces know the page's tilt best
    x, y = boxes @ along, boxes @ np.array([-along[1], along[0]])
    left, right, middle = x.min(axis=1), x.max(axis=1), y.mean(axis=1)
    height = np.linalg.norm(boxes[:, 3] - boxes[:, 0], axis=1)

    def beside(piece: int, other: int) -> bool:
        overlap = min(right[piece], right[other]) - max(left[piece], left[other])
        smaller = min(height[piece], height[other])
        return bool(abs(middle[piece] - middle[other]) < SAME_ROW * smaller and overlap < 2 * smaller)

    rows: list[list[int]] = []
    for piece in np.argsort(middle, kind="stable").tolist():
        if rows and all(beside(piece, other) for other in rows[-1]):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return "\n".join("\t".join(" ".join(texts[n].split()) for n in sorted(row, key=left.__getitem__)) for row in rows)
