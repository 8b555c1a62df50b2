"""A face model that takes patches of colour on white for faces, and their hue for who they are.

Hues 10 degrees apart are alike enough to be grouped; those 30 apart are strangers.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from ingest.faces import WIDTH, Face

SIZE = (400, 200)


class Patches:
    id, seed = "patches", 0

    def faces(self, picture):
        hue, saturation, _ = np.asarray(Image.fromarray(picture).convert("HSV")).transpose(2, 0, 1)
        if (saturation < 20).mean() < 0.5:
            return []
        found, (height, width) = [], hue.shape
        for rows, columns in ndimage.find_objects(ndimage.label(saturation > 200)[0]):
            box = (columns.start / width, rows.start / height, columns.stop / width, rows.stop / height)
            if min(hue[rows, columns].shape) >= 16:
                found.append(Face(box, box[3] - box[1], self.vector(np.median(hue[rows, columns]) * 360 / 255)))
        return found

    def vector(self, degrees):
        bump = np.exp(-(((np.linspace(-20, 380, WIDTH) - degrees) / 13) ** 2))
        turned = np.linalg.qr(np.random.default_rng(self.seed).normal(size=(WIDTH, WIDTH)))[0] @ bump
        return (turned / np.linalg.norm(turned)).astype(np.float32)


class OtherPatches(Patches):
    id, seed = "other patches", 1


def box_at(position):
    return (0.05 + position / 4, 0.1, 0.2 + position / 4, 0.4)


def faces_of(*hues, mark=0):
    """A picture of up to four of them, from left to right. Each `mark` makes another picture."""
    image = Image.new("RGB", SIZE, "white")
    for position, hue in enumerate(hues):
        image.paste(f"hsv({hue},100%,100%)", [round(n) for n in np.array(box_at(position)) * (SIZE * 2)])
    image.paste(
        Image.fromarray(np.random.default_rng(mark).integers(0, 255, (2, 8), np.uint8)).resize((400, 80)), (0, 120)
    )
    return image
