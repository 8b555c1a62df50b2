"""Fine-tunes a network on a log's pairs, while it rehearses what it knew."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch

from vqe.calibration import sigmoid
from vqe.queries.lexicon import word_vectors
from vqe.queries.mining import Pair
from vqe.queries.network import Network
from vqe.queries.terms import query_key, terms
from vqe.queries.training import Batch, summed_loss, train
from vqe.queries.validation import validation_map
from vqe.queries.written import read_written

RATE = 1e-3
STEPS = (60, 1500)  # the fewest and the most
NEW, REHEARSED = 16, 64  # pairs in a batch, at most
PASSES = 12  # over a long log
REHEARSALS, REHEARSED_CONCEPTS = 1500, 100
HARM = 0.005  # of validation mAP; less is the noise of training


class Tuned(NamedTuple):
    network: Network
    before: float
    after: float

    @property
    def harmless(self) -> bool:
        return self.after >= self.before - HARM


def fine_tune(base: Network, pairs: Sequence[Pair]) -> Tuned:
    """Only the dense layers learn."""
    groups = [(pairs, min(2 * len(pairs), NEW)), (_rehearsals(base, pairs), REHEARSED)]
    steps = range(min(max(PASSES * len(pairs) // NEW, STEPS[0]), STEPS[1]))
    tuned = train(base, groups, _loss, steps, RATE, only=("first", "second", "output"), regularised=False)
    return Tuned(tuned, validation_map(base), validation_map(tuned))


def _loss(batch: Batch) -> torch.Tensor:
    return summed_loss(batch.logits, batch.labels, "sigmoid")


def _rehearsals(base: Network, pairs: Sequence[Pair]) -> list[Pair]:
    """Other queries, labelled with what the network says of them now."""
    draw, taught = random.Random(0), {query_key(pair.query) for pair in pairs}
    known = [*base.names, *(query for queries, _ in read_written() for query in queries)]
    queries = (" ".join(draw.sample(known, draw.choice((1, 1, 2)))) for _ in range(REHEARSALS))
    return [
        Pair(query, base.highest(sigmoid(base.heads(vectors)[0]), REHEARSED_CONCEPTS))
        for query in queries
        if query_key(query) not in taught and len(vectors := word_vectors().of(terms(query)))
    ]
