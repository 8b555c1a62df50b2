"""Writes a few short answers, token by token, from any decoder."""

from collections.abc import Callable, Sequence

import numpy as np

MOST_TOKENS = 12  # an answer is a few words
LEAST_SHARE = 0.1  # of the likeliest first token's probability, for another to be followed

# From each branch's last token and the memories of its earlier ones, to its logits and the longer memories.
Step = Callable[[np.ndarray, list[np.ndarray]], Sequence[np.ndarray]]


def log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def write(
    step: Step, opening: np.ndarray, memories: list[np.ndarray], ends: Sequence[int], branches: int
) -> list[tuple[list[int], float]]:
    """Follows each of the likeliest first tokens greedily. `opening` holds their log-probabilities.

    Returns each answer's tokens and log-probability, the likeliest first.
    """
    firsts = np.argsort(-opening)[:branches]
    firsts = firsts[opening[firsts] >= opening[firsts[0]] + np.log(LEAST_SHARE)]
    written, scores = [[int(first)] for first in firsts], opening[firsts].astype(float)
    going, rows = np.arange(len(firsts)), np.zeros(len(firsts), int)
    for _ in range(MOST_TOKENS):
        unfinished = np.array([written[branch][-1] not in ends for branch in going])
        going, rows = going[unfinished], rows[unfinished]
        if not len(going):
            break
        logits, *memories = step(np.array([written[branch][-1] for branch in going]), [m[rows] for m in memories])
        rows = np.arange(len(going))
        for branch, chances in zip(going, log_softmax(logits), strict=True):
            written[branch].append(int(chances.argmax()))
            scores[branch] += chances.max()
    return [([t for t in written[branch] if t not in ends], float(scores[branch])) for branch in np.argsort(-scores)]
