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

RATE = 1e-2
STEPS = (150, 1500)  # the fewest and the most
NEW, REHEARSED = 16, 96  # pairs in a batch, at most
PASSES = 12  # over a long log
REHEARSALS, REHEARSED_CONCEPTS = 4000, 100
UNSEATED = 3  # of a query's best concepts so far, which its labels may contradict
HARM = 0.005  # of validation mAP; less is the noise of training


class Tuned(NamedTuple):
    network: Network
    before: float
    after: float

    @property
    def harmless(self) -> bool:
        return self.after >= self.before - HARM


def fine_tune(base: Network, pairs: Sequence[Pair]) -> Tuned:
    """Only the outputs of the concepts at stake learn. To move the shared layers disturbs every other query."""
    at_stake = {name for pair in pairs for name in (*pair.labels, *base.best(terms(pair.query), UNSEATED))}
    columns = [number for number, name in enumerate(base.names) if name in at_stake]

    def loss(batch: Batch) -> torch.Tensor:
        return summed_loss(batch.logits[:, columns], batch.labels[:, columns], "sigmoid")

    groups = [(pairs, min(2 * len(pairs), NEW)), (_rehearsals(base, pairs), REHEARSED)]
    steps = range(min(max(PASSES * len(pairs) // NEW, STEPS[0]), STEPS[1]))
    tuned = train(base, groups, loss, steps, RATE, only="output", regularised=False)
    return Tuned(tuned, validation_map(base), validation_map(tuned))


def _rehearsals(base: Network, pairs: Sequence[Pair]) -> list[Pair]:
    """Other queries, labelled with what the network says of them now."""
    draw, taught = random.Random(0), {query_key(pair.query) for pair in pairs}
    known = [*base.names, *(query for queries, _ in read_written() for query in queries)]
    known += [stem.decode() for stem in draw.choices(word_vectors().stems, k=len(known))]
    queries = (" ".join(draw.sample(known, draw.choice((1, 2, 3)))) for _ in range(REHEARSALS))
    return [
        Pair(query, base.highest(sigmoid(base.heads(vectors)[0]), REHEARSED_CONCEPTS))
        for query in queries
        if query_key(query) not in taught and len(vectors := word_vectors().of(terms(query)))
    ]
