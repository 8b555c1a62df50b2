"""Rebuilds the shipped sound bank: `python -m ingest.audio.training FOLDER`, where FOLDER is laid out as ESC-10."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize

from ingest.audio.bank import SoundBank, evidence, membership, reported
from ingest.audio.clap import Clap, encode_texts
from ingest.audio.examples import TRAINING_FOLDS, Example, examples
from ingest.audio.vocabulary import read_sounds
from vqe.calibration import sigmoid
from vqe.vectors import unit

PROMPTS = ("This is a sound of {}.", "The sound of {}", "{}")
PULL = 0.3  # of a sound's examples on its detector; its name weighs 1


class Labelled(NamedTuple):
    vectors: np.ndarray
    named: np.ndarray  # [clips, sounds]
    folds: np.ndarray
    kinds: np.ndarray

    @classmethod
    def heard_by(cls, clap: Clap, clips: Iterable[Example]) -> Self:
        names = read_sounds().names
        rows = [(clap.encode(clip.samples), np.isin(names, clip.sounds), clip.fold, clip.kind) for clip in clips]
        return cls(*map(np.array, zip(*rows, strict=True)))

    def where(self, chosen: np.ndarray) -> Self:
        return type(self)(*(column[chosen] for column in self))

    @property
    def present(self) -> np.ndarray:
        """The named sounds and their groups."""
        return self.named @ membership()

    @property
    def known(self) -> np.ndarray:
        """Nothing is known of the kinds of a named sound."""
        return (self.present | ~(self.named @ membership().T)) & reported()


def from_names() -> np.ndarray:
    vectors = encode_texts([prompt.format(name) for name in read_sounds().names for prompt in PROMPTS])
    return unit(vectors.reshape(-1, len(PROMPTS), vectors.shape[1]).sum(axis=1))


def tuned(detectors: np.ndarray, clips: Labelled) -> np.ndarray:
    """Turns each detector that has examples towards what sets them apart from all clips."""
    alone = clips.named & (clips.named.sum(axis=1, keepdims=True) == 1)
    taught = alone.any(axis=0)
    means = (alone / np.maximum(alone.sum(axis=0), 1)).T[taught] @ clips.vectors
    moved = detectors.copy()
    moved[taught] += PULL * unit(means - clips.vectors.mean(axis=0))
    return unit(moved)


def calibrate(features: np.ndarray, clips: Labelled) -> np.ndarray:
    """Logistic regression's weights for features [clips, sounds, n]."""
    rows, truth = features[clips.known].astype(float), clips.present[clips.known]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = rows @ weights
        return (np.logaddexp(0, odds) - truth * odds).sum(), (sigmoid(odds) - truth) @ rows

    return np.asarray(minimize(loss, np.zeros(rows.shape[1]), jac=True).x)


def train(start: np.ndarray, clips: Labelled) -> SoundBank:
    """Each fold is calibrated with detectors that did not see it, or the scores would be too sure."""
    features = np.empty((*clips.named.shape, 3))
    for fold in np.unique(clips.folds):
        held = clips.folds == fold
        features[held] = evidence(tuned(start, clips.where(~held)), clips.vectors[held])
    return SoundBank(tuned(start, clips), calibrate(features, clips))


if __name__ == "__main__":
    train(from_names(), Labelled.heard_by(Clap(), examples(Path(sys.argv[1]), TRAINING_FOLDS))).save()
