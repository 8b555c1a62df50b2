"""The MemexQA network (after Jiang et al., 2017): a question encoder, attention over evidence, and an answer scorer.

It is written once, for NumPy and for torch: `ops` holds the little in which they differ. Weights have a leading axis,
one entry for each member of an ensemble, and so has everything computed from them.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from memexqa.answers.reading.features import Arrays

Tensor = Any  # of either library
Weights = Mapping[str, Tensor]


class Ops(Protocol):
    def tanh(self, x: Tensor) -> Tensor: ...

    def pool(self, x: Tensor, groups: Tensor, count: int) -> Tensor:
        """[members, rows] to [members, count]: the log of the summed exponentials of each group's rows."""


class NumpyOps:
    tanh = staticmethod(np.tanh)

    @staticmethod
    def pool(x: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
        pooled = np.full((count, len(x)), -np.inf, x.dtype)
        np.logaddexp.at(pooled, groups, x.T)
        return pooled.T


@dataclass(frozen=True)
class Outputs:
    state: Tensor  # [members, questions, width]: the encoded question
    attention: Tensor  # [members, notes]: log-probabilities, within each question
    scores: Tensor  # [members, mentions]: the log-odds that each is right


def forward(weights: Weights, given: Arrays, ops: Ops) -> Outputs:
    def layer(name: str, *inputs: tuple[str, Tensor]) -> Tensor:
        return sum(x @ weights[f"{name}.{part}"] for part, x in inputs) + weights[f"{name}.bias"]

    def head(name: str, own: Tensor, context: Tensor) -> Tensor:
        """A linear score, corrected by one hidden layer that also sees the context."""
        hidden = ops.tanh(layer(name, ("own", own)) + context)
        return (own @ weights[f"{name}.direct"] + hidden @ weights[f"{name}.out"])[..., 0]

    state = ops.tanh(layer("question", ("meaning", given.meaning), ("cues", given.cues)))
    event_of, asker = given.event_of_note, given.question_of_event

    # Attention across modality, within each event, and then across time, between the events.
    notes = head("note", given.notes, (state @ weights["note.state"])[:, asker[event_of]])
    within = ops.pool(notes, event_of, len(given.events))
    events = head("event", given.events, (state @ weights["event.state"])[:, asker]) + within * weights["event.notes"]
    events = events - ops.pool(events, asker, len(given.cues))[:, asker]
    notes = notes - within[:, event_of]

    at = given.note_of_mention
    context = (
        (state @ weights["answer.state"])[:, asker[event_of[at]]]
        + given.notes[at] @ weights["answer.note"]
        + given.opinions @ weights["answer.opinion"]
        + events[:, event_of[at], None] * weights["answer.attention"]
    )
    scores = head("answer", given.mentions, context) + (given.opinions @ weights["answer.trust"])[..., 0]
    scores = scores + events[:, event_of[at]] * weights["answer.event"] + notes[:, at] * weights["answer.within"]
    return Outputs(
        state, notes + events[:, event_of], scores + (state @ weights["answer.ease"])[:, asker[event_of[at]], 0]
    )
