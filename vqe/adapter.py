"""Tells apart the few pictures that fit a description best, by what training on captions adds to the cosine.

Some pictures are hubs, near to many descriptions that are not theirs. They are marked down by how well a bank of
training queries fits them (query-bank normalisation; Bogolin et al., 2022). A bilinear term learns the rest.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vqe.bank import LOGIT_SCALE, SHIPPED, TEMPERATURE

# Of the whole picture's logit, the best part's margin, its hubness, the queries' mean logit, and its background. The
# last stands in for hubness on subjects that the queries lack.
WEIGHTS = np.array([0.83, 0.17, -0.48, 0.17, -0.12], np.float32)


@dataclass(frozen=True, eq=False)
class Adapter:
    text_centre: np.ndarray  # [width]
    text_axes: np.ndarray  # [width, axes]: where the training queries vary most
    queries: np.ndarray  # [queries, leading axes]; to drop the other axes smooths the bank, and costs no accuracy
    picture_centre: np.ndarray
    picture_axes: np.ndarray  # [width, axes]: the learned counterpart of each text axis

    def scores(self, text: np.ndarray, wholes: np.ndarray, best: np.ndarray, background: np.ndarray) -> np.ndarray:
        """Log-odds, up to a constant, that each picture is the one described. `background` is of the wholes."""
        terms = np.column_stack([LOGIT_SCALE * wholes @ text, best, *hubness(self.logits(wholes)), background])
        return terms @ WEIGHTS + (wholes - self.picture_centre) @ (
            self.picture_axes @ ((text - self.text_centre) @ self.text_axes)
        )

    def logits(self, wholes: np.ndarray) -> np.ndarray:
        """[pictures, queries]"""
        along = (LOGIT_SCALE * wholes @ self.text_axes[:, : self.queries.shape[1]]) @ self.queries.T
        return along + LOGIT_SCALE * (wholes @ self.text_centre)[:, None]


def hubness(logits: np.ndarray, counted: np.ndarray | bool = True) -> tuple[np.ndarray, np.ndarray]:
    """The soft maximum of each row's `counted` logits, and the mean of all."""
    return TEMPERATURE * np.log(np.exp(logits / TEMPERATURE).sum(axis=1, where=counted)), logits.mean(axis=1)


def adapter_path(model_id: str) -> Path:
    return SHIPPED.with_name(f"{model_id}-adapter.npz")


@cache
def shipped_adapter(model_id: str) -> Adapter | None:
    """None for a model that none was trained for."""
    if not (path := adapter_path(model_id)).exists():
        return None
    with np.load(path) as stored:
        return Adapter(**{name: stored[name].astype(np.float32) for name in stored})
