"""Captioned photos as a library would index them, and retrieval by their concepts alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from ingest.detectors.embedded import embed_photos, photo_names
from ingest.tagging import Tagger
from memexqa.search.ranking import bm25
from vqe.calibration import SHOWN
from vqe.models import Model
from vqe.training.captioned import read_captions

HELD_OUT = 1 / 6  # of a training folder: its last photos only validate


@dataclass(frozen=True)
class Photos:
    captions: dict[str, list[str]]  # by photo
    wholes: np.ndarray  # [photos, width]
    scores: np.ndarray  # [photos, concepts], 0 where the index has no posting
    concept_names: list[str]

    @classmethod
    def read(cls, model: Model, folder: Path) -> Self:
        vocabulary, tagger, captions = model.bank().vocabulary, Tagger(model.bank()), read_captions(folder)
        parts = embed_photos(model, folder)
        scores = np.zeros((len(parts), len(vocabulary.names)), np.float32)
        for row, picture in zip(scores, parts, strict=True):
            for name, score in tagger.tag(picture).concepts.items():
                row[vocabulary.numbers[name]] = score
        return cls({name: captions[name] for name in photo_names(folder)}, parts[:, 0], scores, vocabulary.names)

    def split(self) -> tuple[Self, Self]:
        """Those to train on, and those to validate on."""
        cut, captions = len(self.wholes) - round(HELD_OUT * len(self.wholes)), list(self.captions.items())
        first, last = (
            type(self)(dict(captions[rows]), self.wholes[rows], self.scores[rows], self.concept_names)
            for rows in (slice(cut), slice(cut, None))
        )
        return first, last

    @cached_property
    def shown(self) -> dict[str, list[str]]:
        """Each photo's concepts."""
        rows = (np.flatnonzero(row >= SHOWN) for row in self.scores)
        return {photo: [self.concept_names[at] for at in row] for photo, row in zip(self.captions, rows, strict=True)}

    @cached_property
    def bm25(self) -> np.ndarray:
        """[photos, concepts]"""
        lengths, count = self.scores.sum(axis=1), len(self.scores)
        columns = (bm25(each, lengths, lengths.mean(), int((each > 0).sum()), count) for each in self.scores.T)
        return np.stack(list(columns), axis=1)

    def weights(self, queries: Sequence[Mapping[str, float]]) -> np.ndarray:
        """[queries, concepts]"""
        numbers = {name: number for number, name in enumerate(self.concept_names)}
        weights = np.zeros((len(queries), len(numbers)), np.float32)
        for row, query in zip(weights, queries, strict=True):
            row[[numbers[name] for name in query]] = list(query.values())
        return weights
