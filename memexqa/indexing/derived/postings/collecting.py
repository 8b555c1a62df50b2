"""Turns items' terms into postings."""

from array import array
from collections import defaultdict
from collections.abc import Mapping
from itertools import count

import numpy as np

from memexqa.indexing.derived.postings.lists import Batch
from memexqa.indexing.derived.postings.part import STEPS, Part
from memexqa.indexing.derived.terms import MODALITIES, term_key


def inverted(keys: np.ndarray, numbers: np.ndarray, rows: np.ndarray, values: np.ndarray) -> Batch:
    """From postings in the order of their rows, each for the term `keys[number]`."""
    order = np.argsort(numbers.astype(np.min_scalar_type(len(keys))), kind="stable")  # a radix sort, up to 16 bits
    return Batch(keys, np.bincount(numbers, minlength=len(keys)), rows.take(order), values.take(order))


class _Modality:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self.rows, self.counts, self.terms, self.frequencies = array("I"), array("I"), array("I"), array("f")

    def batch(self, name: str) -> Batch:
        keys = np.array([term_key(name, term) for term in self.numbers], np.int64)
        rows = np.repeat(self.rows, self.counts)
        return inverted(keys, np.asarray(self.terms), rows, np.asarray(self.frequencies))


class Collector:
    """Takes one item after another. No Python runs for a single posting."""

    def __init__(self) -> None:
        self._modalities = {name: _Modality() for name in MODALITIES}
        self._rows = 0

    def add(self, terms: Mapping[str, Mapping[str, float]]) -> None:
        """As `terms_of` gives them."""
        for name, frequencies in terms.items():
            if frequencies:
                modality = self._modalities[name]
                modality.rows.append(self._rows)
                modality.counts.append(len(frequencies))
                modality.terms.fromlist(list(map(modality.numbers.__getitem__, frequencies)))
                modality.frequencies.fromlist(list(frequencies.values()))
        self._rows += 1

    def finish(self, ids: np.ndarray) -> tuple[Part, np.ndarray]:
        """The postings, and [rows, modalities]: the sum of each row's frequencies."""
        batches = {name: modality.batch(name) for name, modality in self._modalities.items()}
        lengths = np.stack([np.bincount(each.rows, each.values, self._rows) for each in batches.values()], axis=1)
        concepts = batches.pop("visual")
        batches["sound"] = batches["sound"]._replace(values=np.rint(batches["sound"].values * STEPS))
        words = Batch(*map(np.concatenate, zip(*batches.values(), strict=True)))
        return Part.build(ids, lengths[:, MODALITIES.index("visual")], concepts, words), lengths.astype(np.float32)
