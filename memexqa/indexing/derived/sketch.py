"""A large segment's whole pictures in an eighth of their size, which FAISS scans for a shortlist."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from memexqa.indexing.derived.checks import save_array
from vqe.vectors import unpack_wholes

if TYPE_CHECKING:  # a small library, and browsing, do without its start-up
    import faiss

CODES, AXES, CENTRE = "sketch.faiss", "sketch-axes.npy", "sketch-centre.npy"
SAMPLE, BATCH = 4096, 4096  # pictures
AXES_PER_CODE = 3
LEAST_STRETCH = 0.3  # of the mean, for the directions that no known text takes


@dataclass(frozen=True, eq=False)
class Sketch:
    """Product quantisation with 4-bit codes (André et al., 2015) along the pictures' own principal axes."""

    centre: np.ndarray
    axes: np.ndarray  # [axes, width]: from a query to what the codes are multiplied with
    codes: "faiss.Index"

    @classmethod
    def learn(cls, wholes: np.ndarray, texts: np.ndarray) -> Self:
        """`wholes` are packed, one to a row. `texts` are vectors like those that will be searched for."""
        import faiss

        sample = unpack_wholes(wholes[:: max(len(wholes) // SAMPLE, 1)])
        centre, count = sample.mean(axis=0), sample.shape[1] // 4
        sample -= centre
        # An error counts as much as texts point its way, so those directions are stretched first.
        strengths, directions = np.linalg.eigh(texts.T @ texts)
        stretch = np.sqrt(np.minimum(strengths, strengths[-2]) + LEAST_STRETCH * strengths[:-1].mean())
        stretched = directions * stretch
        strongest = np.linalg.eigh(stretched.T @ (sample.T @ sample) @ stretched)[1].T[::-1][: count * AXES_PER_CODE]
        # Each code gets one strong axis and weak ones beside it, which halves the error of taking them as they come.
        order = np.arange(len(strongest)).reshape(AXES_PER_CODE, count)
        order[1:] = order[1:, ::-1]
        strongest = strongest[order.T.ravel()]
        axes = strongest @ stretched.T
        codes = faiss.IndexPQFastScan(len(axes), count, 4, faiss.METRIC_INNER_PRODUCT)
        codes.pq.cp.niter = 8
        codes.train(sample @ axes.T)
        for start in range(0, len(wholes), BATCH):
            codes.add((unpack_wholes(wholes[start : start + BATCH]) - centre) @ axes.T)
        return cls(centre, strongest @ (directions / stretch).T, codes)

    def nearest(self, vector: np.ndarray, count: int, allowed: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        """Rows of the mask `allowed`, which has at least `count`, and their rough cosines, the highest first."""
        import faiss

        only = None
        if allowed is not None:
            bits = np.packbits(allowed, bitorder="little")  # named, since FAISS only borrows them
            only = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bits))
        cosines, rows = self.codes.search((self.axes @ vector)[None], count, params=only)
        found = rows[0] >= 0
        return rows[0][found], cosines[0][found] + self.centre @ vector

    def save(self, folder: Path) -> None:
        import faiss

        save_array(folder / CENTRE, self.centre)
        save_array(folder / AXES, self.axes)
        with open(folder / CODES, "wb") as file:  # through Python, since FAISS reports a full disk like any other fault
            faiss.write_index(self.codes, faiss.PyCallbackIOWriter(file.write))

    @classmethod
    def load(cls, folder: Path) -> Self:
        import faiss

        axes = np.asarray(np.load(folder / AXES, mmap_mode="r"))
        return cls(np.load(folder / CENTRE), axes, faiss.read_index(str(folder / CODES), faiss.IO_FLAG_MMAP_IFC))
