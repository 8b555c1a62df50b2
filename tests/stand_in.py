"""A model that sees only colours, so that most tests need no download and run in milliseconds.

"red" finds red pictures. "apple" and "banana" are concepts of its bank, and look red and yellow.
"""

import os
import signal
import zlib

import numpy as np

from vqe.bank import Bank
from vqe.models import ModelUnavailable
from vqe.vocabulary import parse_vocabulary
from vqe.words import stems

COLOURS = {
    "red": (220, 30, 30),
    "green": (30, 160, 60),
    "blue": (30, 60, 220),
    "yellow": (240, 220, 40),
    "white": (255, 255, 255),
    "black": (0, 0, 0),
    "grey": (128, 128, 128),
}
THINGS = {"apple": "red", "banana": "yellow", "fruit": "red"}
VOCABULARY = parse_vocabulary("[food]\nfruit\n  apple\n  banana\n[scenes]\n" + "\n".join(f"{c} wall" for c in COLOURS))
WIDTH = 16
_PICTURE, _UNKNOWN = len(COLOURS), len(COLOURS) + 1
# As in the real model, pictures share a large component that texts lack, so a match has a cosine near 0.2.
_MATCH = 0.2


def _unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


class Colours:
    id, width = "colours", WIDTH
    batch_size, streams = 4, 1

    def __init__(self, hints=()):
        self.pictures_encoded, self._hints = 0, frozenset(hints)

    def hints(self, parts):
        return self._hints

    def image_encoder(self):
        return self

    def text_encoder(self):
        return _Words()

    def bank(self):
        return Bank("colours", VOCABULARY, np.stack([_Words().encode(name) for name in VOCABULARY.names]))

    def encode(self, pictures):
        self.pictures_encoded += len(pictures)
        return np.stack([self._parts(pixels) for pixels in pictures])

    def _parts(self, pixels):
        distances = ((pixels[::8, ::8, None].astype(int) - list(COLOURS.values())) ** 2).sum(axis=-1)
        nearest = distances.argmin(axis=-1)
        windows = [nearest, *(part for rows in np.split(nearest, 4) for part in np.split(rows, 4, axis=1))]
        shares = np.stack([np.bincount(window.ravel(), minlength=WIDTH) / window.size for window in windows])
        shares[:, _PICTURE] = 1 / _MATCH
        return _unit(shares)


class Missing(Colours):
    """Loads only in the process that made it."""

    def __init__(self):
        super().__init__()
        self._home = os.getpid()

    def image_encoder(self):
        if os.getpid() != self._home:
            raise ModelUnavailable("The colour model is gone.")
        return self


class Crashing(Colours):
    """Kills its process at the sight of blue."""

    def encode(self, pictures):
        if any(pixels[..., 2].mean() > 200 for pixels in pictures):
            os.kill(os.getpid(), signal.SIGKILL)
        return super().encode(pictures)


class _Words:
    def encode(self, text):
        vector = np.zeros(WIDTH)
        for word in stems(text):
            if (colour := THINGS.get(word, word)) in COLOURS:
                vector[list(COLOURS).index(colour)] += 1
        if not vector.any():
            vector[_UNKNOWN + zlib.crc32(text.encode()) % (WIDTH - _UNKNOWN)] = 1
        return _unit(vector)
