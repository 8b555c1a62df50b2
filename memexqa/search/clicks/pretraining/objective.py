"""What pre-training minimises. Labels alone do not beat exact matching, so a query must also rank its photos first."""

from collections.abc import Hashable
from functools import cache

import numpy as np
import torch

from memexqa.search.clicks.pretraining.photos import Photos
from vqe.bank import Bank
from vqe.queries.generation import match
from vqe.queries.phrases import read_phrases
from vqe.queries.training import Batch, summed_loss

LOOK_WIDTH = 144
WHITENING_RIDGE, CONCEPT_RIDGE = 0.002, 300
MINED_LABELS = 0.03  # their weight, where the clicked photos themselves are known
RANKING = 3.0
NAMED = 0.5  # the weight of what the matchers find, which a search adds to the network's
LOOK_LABELS, LOOK_SHARPNESS = 0.3, 15.0


class Objective:
    def __init__(self, bank: Bank, photos: Photos) -> None:
        self._bank, self._photos = bank, photos
        self._rows: dict[Hashable, int] = {photo: row for row, photo in enumerate(photos.captions)}
        self._named = cache(self._match)
        looks, self.concept_looks = _looks(bank, photos)
        self._looks, self._concept_looks = torch.from_numpy(looks), torch.from_numpy(self.concept_looks)
        self._postings = torch.from_numpy(photos.bm25).to_sparse()

    def __call__(self, batch: Batch) -> torch.Tensor:
        has_photos = torch.tensor([bool(pair.clicked) for pair in batch.pairs])
        mined = [pair for pair in batch.pairs if pair.clicked]
        clicked = torch.zeros(len(mined), len(self._rows))
        for row, pair in zip(clicked, mined, strict=True):
            row[[self._rows[photo] for photo in pair.clicked]] = 1
        named = torch.from_numpy(self._photos.weights([self._named(pair.query) for pair in mined]))
        logits, others = batch.logits[has_photos], ~has_photos
        weights = logits.sigmoid() + NAMED * named
        by_concepts = torch.sparse.mm(self._postings, weights.T.contiguous()).T
        by_look = batch.looks[has_photos] @ self._looks.T
        looked = LOOK_SHARPNESS * batch.looks[others] @ self._concept_looks.T
        return (
            RANKING * (summed_loss(by_concepts, clicked, "softmax") + summed_loss(by_look, clicked, "softmax"))
            + MINED_LABELS * summed_loss(logits, batch.labels[has_photos], "sigmoid")
            + summed_loss(batch.logits[others], batch.labels[others], "sigmoid")
            + LOOK_LABELS * summed_loss(looked, batch.labels[others], "softmax")
        )

    def _match(self, query: str) -> dict[str, float]:
        found = match(self._bank, read_phrases(query, self._bank.vocabulary).phrases)
        return {concept.name: concept.weight for concept in found}


def _looks(bank: Bank, photos: Photos) -> tuple[np.ndarray, np.ndarray]:
    """Each photo's whitened vector, and what a unit of each concept's BM25 score adds to it.

    The second is a ridge regression, which leaves a concept that no photo shows at its detector.
    """
    wholes, scores, detectors = (each - each.mean(axis=0) for each in (photos.wholes, photos.bm25, bank.detectors))
    guessed = scores @ detectors
    prior = detectors * ((guessed * wholes).sum() / (guessed**2).sum())
    gram = scores.T @ scores + CONCEPT_RIDGE * np.eye(len(prior), dtype=np.float32)
    added = prior + np.linalg.solve(gram, scores.T @ (wholes - scores @ prior))
    variances, axes = np.linalg.eigh(wholes.T @ wholes / len(wholes))
    whitening = (axes / np.sqrt(variances + WHITENING_RIDGE))[:, -LOOK_WIDTH:]
    return wholes @ whitening, added @ whitening
