"""Keeps the postings of full segments a second time, merged, since every part costs a search some time of its own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from memexqa.indexing.derived.checks import Damaged, checked, seal
from memexqa.indexing.derived.postings.index import InvertedIndex, Living
from memexqa.indexing.derived.postings.part import Part

MOST_POSTINGS = 1 << 26  # about a million photos'. It bounds the time and memory of a merge

Run = tuple[Part, ...]


def runs(parts: Iterable[Part]) -> Iterator[Run]:
    """The neighbours that are merged. Another part at the end changes only the last run."""
    run: list[Part] = []
    for part in parts:
        if run and sum(each.postings for each in run) + part.postings > MOST_POSTINGS:
            yield tuple(run)
            run = []
        run.append(part)
    if run:
        yield tuple(run)


def write_merged(run: Run, folder: Path) -> None:
    Part.merge(run).save(folder)
    seal(folder)


def load_merged(run: Run, folder: Path) -> Part:
    with checked(folder):
        merged = Part.load(folder)
    # A segment that was built again has lost the rows of the items that changed meanwhile.
    if not np.array_equal(merged.ids, np.concatenate([part.ids for part in run])):
        raise Damaged(folder)
    return merged


def index_of(parts: Sequence[tuple[Part, np.ndarray]], merged: Mapping[Run, Part]) -> InvertedIndex:
    """Of the segments' parts, each with its mask of live rows. Where a run has been merged, that is read instead."""
    live = dict(parts)
    for run, part in merged.items():
        live[part] = np.concatenate([live.pop(each) for each in run])
    return InvertedIndex([Living(part, None if mask.all() else mask) for part, mask in live.items() if mask.any()])
