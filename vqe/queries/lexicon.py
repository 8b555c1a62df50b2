"""The two shipped tables of words: a vector for each, and the concepts nearest to each in WordNet.

`python -m vqe.queries.building` derives both.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vqe.vectors import unit

DATA = Path(__file__).parent / "data"
WORD_VECTORS, WORDNET = DATA / "word-vectors.npz", DATA / "wordnet.npz"


@dataclass(frozen=True, eq=False)
class WordVectors:
    stems: np.ndarray  # sorted ASCII, which is searched where it lies: no dictionary is built at start-up
    codes: np.ndarray  # [stems, width] of int8

    def of(self, stems: Sequence[str]) -> np.ndarray:
        """Unit vectors [known stems, width]."""
        rows, known = _rows(self.stems, stems)
        return unit(self.codes[rows[known]].astype(np.float32))

    def each(self, stems: Sequence[str]) -> np.ndarray:
        """[stems, width], with zeros for an unknown one."""
        rows, known = _rows(self.stems, stems)
        return unit(self.codes[rows].astype(np.float32) * known[:, None])

    def means(self, texts: Sequence[Sequence[str]]) -> np.ndarray:
        """A unit vector for each list of stems, or zeros where none is known."""
        starts = np.cumsum([0, *(len(stems) or 1 for stems in texts[:-1])])
        return unit(np.add.reduceat(self.each([stem for stems in texts for stem in stems or [""]]), starts))


@dataclass(frozen=True, eq=False)
class WordNetTable:
    stems: np.ndarray
    names: np.ndarray  # of concepts, so that the table outlives a change to the vocabulary's order
    nearest: np.ndarray  # [stems, 3] positions in `names`
    similarities: np.ndarray  # [stems, 3] Wu-Palmer, in hundredths, the highest first

    def near(self, stem: str) -> list[tuple[str, float]]:
        (row,), (known,) = _rows(self.stems, [stem])
        if not known:
            return []
        names = (name.decode() for name in self.names[self.nearest[row]])
        return list(zip(names, (self.similarities[row] / 100).tolist(), strict=True))


@cache
def word_vectors() -> WordVectors:
    with np.load(WORD_VECTORS) as stored:
        return WordVectors(**stored)


@cache
def wordnet_table() -> WordNetTable:
    with np.load(WORDNET) as stored:
        return WordNetTable(**stored)


def _rows(table: np.ndarray, stems: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Where each stem is, and whether it is there at all."""
    keys = np.array(
        [stem.encode() if stem.isascii() and len(stem) <= table.itemsize else b"" for stem in stems], table.dtype
    )
    rows = np.minimum(table.searchsorted(keys), len(table) - 1)
    return rows, table[rows] == keys
