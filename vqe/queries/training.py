"""The two networks in torch, and their training."""

from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_sequence

from vqe.queries.lexicon import word_vectors
from vqe.queries.mining import Pair
from vqe.queries.network import LOOK_SCALE, Kind, Network, scaled
from vqe.queries.terms import terms

LIFTED, RECURRENT, HIDDEN = 896, 96, 256
DROPOUT = 0.3


class QueryEmbedding(nn.Module):
    """MaxMLP pools its words by the maximum. The RNN joins that channel with an LSTM's last state.

    The word vectors are frozen and narrow, so a layer widens each before pooling: otherwise a second word would
    overwrite half of the first. Beside the dense layers, a linear head says how the picture should look, and
    `concept_looks` turns that into concepts. It learns from whole picture vectors, which say far more than ten labels.
    """

    def __init__(self, kind: Kind, concept_looks: np.ndarray) -> None:
        super().__init__()
        width, pooled = word_vectors().codes.shape[1], LIFTED + RECURRENT * (kind == "rnn")
        self.lift = nn.Linear(width, LIFTED)
        self.lstm = nn.LSTM(width, RECURRENT) if kind == "rnn" else None
        self.first = nn.Linear(pooled, HIDDEN)
        self.second = nn.Linear(HIDDEN, HIDDEN)
        self.output = nn.Linear(HIDDEN, len(concept_looks))
        self.look = nn.Linear(pooled, concept_looks.shape[1])
        self.register_buffer("concept_looks", torch.tensor(concept_looks, dtype=torch.float32))
        nn.init.constant_(self.lift.bias, -0.3)  # so that a word leaves most units to the others
        nn.init.constant_(self.output.bias, -7.0)  # nearly every label is 0
        nn.init.zeros_(self.look.weight)

    def forward(self, queries: Sequence[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
        """Each query's word vectors [words, width], to logits [queries, concepts] and looks."""
        lifted = self.lift(torch.cat(list(queries)))
        starts = torch.tensor([0, *map(len, queries[:-1])]).cumsum(0)
        pooled = functional.embedding_bag(torch.arange(len(lifted)), lifted, starts, mode="max").relu()
        if self.lstm:
            pooled = torch.cat([pooled, self.lstm(pack_sequence(queries, enforce_sorted=False))[1][0][0]], dim=1)
        state = functional.dropout(self.first(pooled).relu(), DROPOUT / 2, self.training)
        state = functional.dropout(self.second(state).relu(), DROPOUT / 2, self.training)
        return self.output(state), LOOK_SCALE * self.look(functional.dropout(pooled, DROPOUT, self.training))


class Batch(NamedTuple):
    pairs: list[Pair]
    labels: torch.Tensor  # [pairs, concepts]
    logits: torch.Tensor
    looks: torch.Tensor


def summed_loss(logits: torch.Tensor, labels: torch.Tensor, loss: Literal["sigmoid", "softmax"]) -> torch.Tensor:
    if loss == "sigmoid":
        return functional.binary_cross_entropy_with_logits(logits, labels, reduction="sum")
    return functional.cross_entropy(logits, labels / labels.sum(dim=-1, keepdim=True), reduction="sum")


def untrained(kind: Kind, names: list[str], concept_looks: np.ndarray) -> Network:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        return _served(QueryEmbedding(kind, concept_looks), names)


def in_torch(network: Network) -> QueryEmbedding:
    model = QueryEmbedding(network.kind, network.weights["concept_looks"])
    model.load_state_dict({name: torch.from_numpy(array) for name, array in network.weights.items()})
    return model


def train(
    start: Network,
    groups: Sequence[tuple[Sequence[Pair], int]],
    loss: Callable[[Batch], torch.Tensor],
    steps: Collection[int],
    rate: float,
    only: str = "",
    regularised: bool = True,
) -> Network:
    """Adam from `start`, on all layers or `only` one. Each step draws the given number of pairs from each group."""
    numbers = {name: number for number, name in enumerate(start.names)}
    pools = [(pool, count) for pairs, count in groups if (pool := _examples(pairs, numbers))]
    draws = np.random.default_rng(0)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        model = in_torch(start).train(regularised)
        for name, parameter in model.named_parameters():
            parameter.requires_grad_(name.startswith(only))
        optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.05 * regularised, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=len(steps), pct_start=0.1)
        for _ in steps:
            drawn = [pool[at] for pool, count in pools for at in draws.integers(len(pool), size=count)]
            labels = np.zeros((len(drawn), len(numbers)), np.float32)
            for row, example in zip(labels, drawn, strict=True):
                row[example.concepts] = example.strengths
            heads = model([example.vectors for example in drawn])
            optimiser.zero_grad()
            (loss(Batch([each.pair for each in drawn], torch.from_numpy(labels), *heads)) / len(drawn)).backward()
            optimiser.step()
            schedule.step()
    return _served(model, start.names)


class _Example(NamedTuple):
    pair: Pair
    vectors: torch.Tensor
    concepts: list[int]
    strengths: list[float]


def _examples(pairs: Sequence[Pair], numbers: dict[str, int]) -> list[_Example]:
    """Of the pairs that have a known word and a known concept."""
    examples = []
    for pair in pairs:
        known = {numbers[name]: strength for name, strength in pair.labels.items() if name in numbers}
        if known and len(vectors := word_vectors().of(terms(pair.query))):
            examples.append(_Example(pair, torch.from_numpy(scaled(vectors)), list(known), list(known.values())))
    return examples


def _served(model: QueryEmbedding, names: list[str]) -> Network:
    """Rounded as it will be stored, so that what is validated is what is kept."""
    return Network(names, {name: value.half().float().numpy() for name, value in model.state_dict().items()})
