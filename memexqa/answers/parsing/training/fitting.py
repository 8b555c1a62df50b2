"""Fine-tunes the parser in torch. Its forward pass is the one that `network.Parser` repeats in NumPy."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np
import torch
from torch import nn
from tqdm import tqdm
from transformers import BertModel

from memexqa.answers.parsing.labels import HEADS, ROLES
from memexqa.answers.parsing.training.grammar import Example
from vqe.sentences import PUBLISHED, WIDTH, sentence_encoder

RANK, GAIN = 16, 2.0
BATCH = 16
LEARNING_RATE = 2e-3
ROLES_WEIGHT = 4.0  # against one head's loss
SMOOTHING = 0.02
UNKNOWN = -100  # the target that torch's loss skips


class LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(RANK, frozen.in_features) / frozen.in_features**0.5 / 2)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.frozen(x) + x @ self.down.T @ (GAIN * self.up.T)


def fit(
    examples: Sequence[Example], seed: int, adapt: bool = True, start: Mapping[str, np.ndarray] | None = None
) -> dict[str, np.ndarray]:
    """One pass over `examples`. Without `adapt`, MiniLM stays as published and only the heads learn.

    From the weights of `start` it goes on more gently.
    """
    torch.manual_seed(seed)
    encoder = BertModel.from_pretrained(
        PUBLISHED.repository, revision=PUBLISHED.revision, add_pooling_layer=False
    ).requires_grad_(False)
    dense = {name: layer for name, layer in encoder.named_modules() if adapt and isinstance(layer, nn.Linear)}
    changes = {name: LowRank(layer) for name, layer in dense.items()}
    for name, change in changes.items():
        encoder.set_submodule(name, change)
    heads = nn.ModuleDict({head: nn.Linear(2 * WIDTH, len(values)) for head, values in HEADS.items()})
    heads["roles"] = nn.Linear(WIDTH, len(ROLES))
    heads["attention"] = attention = nn.Linear(WIDTH, len(HEADS), bias=False)
    nn.init.zeros_(attention.weight)
    learned = [weights for weights in (*encoder.parameters(), *heads.parameters()) if weights.requires_grad]

    batches = _batches(examples, Random(seed))
    rate = LEARNING_RATE if adapt else 10 * LEARNING_RATE
    if start:
        rate /= 4
        heads.load_state_dict({name: torch.from_numpy(start[name]) for name in heads.state_dict()})
        for name, change in changes.items():
            change.down.data.copy_(torch.from_numpy(start[f"{name}.down"]))
            change.up.data.copy_(torch.from_numpy(start[f"{name}.up"]) / GAIN)
    optimiser = torch.optim.AdamW(learned, rate, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda at: min((at + 1) / 40, 1 - at / len(batches)))
    for batch in (progress := tqdm(batches, unit="batch", mininterval=10)):
        ids, roles, labels = _tensors(batch)
        states, present = encoder(ids, attention_mask=ids > 0).last_hidden_state, (ids > 0)[..., None]
        attended = attention(states).masked_fill(~present, -torch.inf).softmax(1).mT @ states  # [batch, heads, width]
        loss = ROLES_WEIGHT * _loss(heads["roles"](states).flatten(0, 1), roles.flatten())
        for at, head in enumerate(HEADS):
            loss = loss + _loss(heads[head](torch.cat([states[:, 0], attended[:, at]], dim=1)), labels[head])
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(learned, 2.0)
        optimiser.step()
        schedule.step()
        progress.set_postfix(loss=loss.item(), refresh=False)

    trained = dict(heads.state_dict())
    for name, change in changes.items():
        trained |= {f"{name}.down": change.down, f"{name}.up": GAIN * change.up}
    return {name: weights.detach().half().numpy() for name, weights in trained.items()}


def _loss(scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    total = nn.functional.cross_entropy(scores, targets, reduction="sum", label_smoothing=SMOOTHING)
    return total / (targets != UNKNOWN).sum().clamp(min=1)


def _batches(examples: Sequence[Example], chance: Random) -> list[list[Example]]:
    """Of like length, so that little is spent on padding."""
    tokenizer = sentence_encoder().tokenizer
    ordered = sorted(examples, key=lambda example: len(tokenizer.encode(example.text)) + 2 * chance.random())
    batches = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
    chance.shuffle(batches)
    return batches


def _tensors(batch: Sequence[Example]) -> tuple[torch.Tensor, torch.Tensor, dict[str, torch.Tensor]]:
    """A word's role is on its first piece."""
    encodings = [sentence_encoder().tokenizer.encode(example.text) for example in batch]
    ids = nn.utils.rnn.pad_sequence([torch.tensor(encoding.ids) for encoding in encodings], batch_first=True)
    roles = torch.full_like(ids, UNKNOWN)
    for row, example, encoding in zip(roles, batch, encodings, strict=True):
        row[0] = ROLES.index("frame")  # stands for the words that were cut off
        for start, role in zip(example.starts, example.roles, strict=True):
            if role and (at := encoding.char_to_token(start)):
                row[at] = ROLES.index(role)
    labels = {
        head: torch.tensor([values.index(one.labels[head]) if head in one.labels else UNKNOWN for one in batch])
        for head, values in HEADS.items()
    }
    return ids, roles, labels
