"""Trains the network in torch: each part on its own task, and then all of them together."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from memexqa.answers.reading.features import SOURCES, Arrays
from memexqa.answers.reading.network import forward

STATE, HIDDEN = 16, 24
BATCH = 48
ABSENT = -30.0  # a log-probability that stands for none


@dataclass(frozen=True)
class Example:
    arrays: Arrays
    right: np.ndarray  # for each mention, whether it agrees with a true answer
    holds: np.ndarray  # for each note, whether a true answer is in it


@dataclass(frozen=True)
class Recipe:
    members: int = 3
    pretraining: int = 2  # passes over the examples
    tuning: int = 7
    rate: float = 0.01
    decay: float = 0.01
    pointwise: float = 0.1
    without: tuple[str, ...] = ()  # beginnings of the names of weights that stay zero, for ablations


class TorchOps:
    tanh = staticmethod(torch.tanh)

    @staticmethod
    def pool(x: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
        return (x.new_zeros(len(x), count).index_add(1, groups, x.clamp(ABSENT, -ABSENT).exp()) + 1e-20).log()


def fit(examples: Sequence[Example], recipe: Recipe) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    order = np.random.default_rng(0).permutation(len(examples))
    batches = [_joined([examples[n] for n in part]) for part in np.array_split(order, -(-len(order) // BATCH))]
    weights = _initial(examples[0].arrays, recipe.members)
    for name, weight in weights.items():
        weight.zero_() if name.startswith(recipe.without) else weight.requires_grad_()
    trained = {name: weight for name, weight in weights.items() if weight.requires_grad}
    for passes, together in ((recipe.pretraining, False), (recipe.tuning, True)):
        optimiser = torch.optim.Adam(trained.values(), recipe.rate, foreach=True)
        for step in range(steps := passes * len(batches)):
            optimiser.param_groups[0]["lr"] = recipe.rate * min(1, 2 * (1 - step / steps))
            optimiser.zero_grad()
            size = sum(weight.square().sum() for weight in trained.values())
            (_loss(weights, *batches[step % len(batches)], together, recipe) + recipe.decay * size).backward()
            optimiser.step()
    return {name: weight.detach().numpy() for name, weight in weights.items() if not name.startswith("source")}


def _loss(
    weights: dict[str, torch.Tensor],
    given: Arrays,
    right: torch.Tensor,
    holds: torch.Tensor,
    together: bool,
    recipe: Recipe,
) -> torch.Tensor:
    outputs, count = forward(weights, given, TorchOps), len(given.cues)
    asker = given.question_of_event[given.event_of_note]

    def missed(scores: torch.Tensor, good: torch.Tensor, groups: torch.Tensor) -> torch.Tensor:
        """Minus the log of the share that the good rows get, over the questions that have any."""
        has_any = torch.zeros(count).index_add(0, groups, good.float()) > 0
        shares = TorchOps.pool(scores[:, good], groups[good], count) - TorchOps.pool(scores, groups, count)
        return -shares[:, has_any].sum() / count

    attention = missed(outputs.attention, holds, asker)
    if not together:
        # The encoder learns which sources hold a question's answer.
        sources = torch.zeros(count, len(SOURCES)).index_add(0, asker[holds], given.notes[holds, : len(SOURCES)]) > 0
        guessed = outputs.state @ weights["source.out"]
        guessing = binary_cross_entropy_with_logits(guessed, sources.float().expand_as(guessed), reduction="sum")
        return attention + guessing / count
    each = binary_cross_entropy_with_logits(outputs.scores, right.float().expand_as(outputs.scores), reduction="sum")
    return (
        missed(outputs.scores, right, asker[given.note_of_mention]) + recipe.pointwise * each / count + 0.2 * attention
    )


def _initial(sample: Arrays, members: int) -> dict[str, torch.Tensor]:
    width = {field.name: getattr(sample, field.name).shape[-1] for field in fields(Arrays)}
    shapes = {
        "question.meaning": (width["meaning"], STATE),
        "question.cues": (width["cues"], STATE),
        "question.bias": (1, STATE),
        "source.out": (STATE, len(SOURCES)),
        "answer.note": (width["notes"], HIDDEN),
        "answer.opinion": (width["opinions"], HIDDEN),
        "answer.trust": (width["opinions"], 1),
        "answer.attention": (1, HIDDEN),
        "answer.ease": (STATE, 1),
    }
    for name, own in (("note", "notes"), ("event", "events"), ("answer", "mentions")):
        shapes |= {
            f"{name}.own": (width[own], HIDDEN),
            f"{name}.bias": (1, HIDDEN),
            f"{name}.state": (STATE, HIDDEN),
            f"{name}.out": (HIDDEN, 1),
            f"{name}.direct": (width[own], 1),
        }
    weights = {name: torch.randn(members, *shape) * 0.5 / max(shape[0], 16) ** 0.5 for name, shape in shapes.items()}
    return weights | {name: torch.full((members, 1), 0.5) for name in ("event.notes", "answer.event", "answer.within")}


def _joined(examples: Sequence[Example]) -> tuple[Arrays, torch.Tensor, torch.Tensor]:
    columns = {field.name: [getattr(example.arrays, field.name) for example in examples] for field in fields(Arrays)}
    for index, into in (("question_of_event", "cues"), ("event_of_note", "events"), ("note_of_mention", "notes")):
        starts = np.cumsum([0, *map(len, columns[into])])
        columns[index] = [rows + start for rows, start in zip(columns[index], starts, strict=False)]
    right, holds = (np.concatenate([getattr(example, name) for example in examples]) for name in ("right", "holds"))
    joined = Arrays(**{name: torch.from_numpy(np.concatenate(parts)) for name, parts in columns.items()})
    return joined, torch.from_numpy(right), torch.from_numpy(holds)
