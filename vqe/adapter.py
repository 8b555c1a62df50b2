"""Tells apart the few pictures that fit a description best, by what training on captions adds to the cosine.

Some pictures are hubs, near to many descriptions that are not theirs. They are marked down by how well a bank of
training queries fits them (query-bank normalisation; Bogolin et al., 2022). A bilinear term, and the distance from the
caption that a picture is expected to get, learn the rest.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vqe.bank import LOGIT_SCALE, SHIPPED, TEMPERATURE

# Chosen by cross-validation on the training photos. Background stands in for hubness on subjects that the queries lack.
WEIGHTS = {
    "whole": 0.76,
    "best": 0.17,
    "hubness": -0.47,
    "mean": 0.22,
    "background": -0.1,
    "bilinear": 0.92,
    "unexpected": -0.1,
    "describable": -0.12,
}


@dataclass(frozen=True, eq=False)
class Adapter:
    text_centre: np.ndarray  # [width]
    text_axes: np.ndarray  # [width, axes]: where the training queries vary most
    queries: np.ndarray  # [queries, leading axes]; to drop the other axes smooths the bank, and costs no accuracy
    picture_centre: np.ndarray
    picture_axes: np.ndarray  # [width, axes]: the learned counterpart of each text axis
    expectation: np.ndarray  # [width, axes]: from a picture to the caption that people would give it

    def scores(self, text: np.ndarray, wholes: np.ndarray, best: np.ndarray, background: np.ndarray) -> np.ndarray:
        """Log-odds, up to a constant, that each picture is the one described.

        `best` is the margin of each one's best part, and `background` that of its whole.
        """
        said, shown = (text - self.text_centre) @ self.text_axes, wholes - self.picture_centre
        expected, (hubs, mean) = shown @ self.expectation, hubness(self.logits(wholes))
        terms = {
            "whole": LOGIT_SCALE * wholes @ text,
            "best": best,
            "hubness": hubs,
            "mean": mean,
            "background": background,
            "bilinear": shown @ (self.picture_axes @ said),
            "unexpected": LOGIT_SCALE / 2 * ((said - expected) ** 2).sum(axis=1),
            "describable": mean + LOGIT_SCALE * (expected * (wholes @ self.text_axes)).sum(axis=1),
        }
        return np.sum([weight * terms[name] for name, weight in WEIGHTS.items()], axis=0)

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
