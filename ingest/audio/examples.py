"""Labelled clips that the sound scores are calibrated on and measured with."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from scipy.signal import resample_poly

from ingest.audio.speech import lowered
from ingest.audio.track import RATE, windows
from ingest.audio.vocabulary import find_sound
from ingest.audio.voice import VOICE_RATE

TRAINING_FOLDS, TEST_FOLD = (1, 2, 3, 4), 5
NOISES = 4  # in each fold


class Example(NamedTuple):
    fold: int
    kind: str  # "clean", "narrow", "mixed" or "noise"
    sounds: tuple[str, ...]
    samples: np.ndarray


def read_recording(path: Path) -> np.ndarray:
    with av.open(str(path)) as container:
        return np.concatenate([window.samples for window in windows(container)])


def examples(folder: Path, folds: Sequence[int]) -> Iterator[Example]:
    """`folder` is laid out as ESC-10: a folder for each sound, whose files' names begin with their fold.

    Each clip comes as it is, quieter and without the treble as an old phone records it, and over another sound.
    """
    for fold in folds:
        rng = np.random.default_rng(fold)
        clips = [(find_sound(path.parent.name)[0], read_recording(path)) for path in sorted(folder.glob(f"*/{fold}-*"))]
        for sound, clip in clips:
            yield Example(fold, "clean", (sound,), clip)
            narrow = resample_poly(lowered(clip), RATE, VOICE_RATE) * rng.uniform(0.1, 1)
            yield Example(fold, "narrow", (sound,), narrow.astype(np.float32))
            others = [pair for pair in clips if pair[0] != sound]
            other, under = others[rng.integers(len(others))]
            under = np.resize(under, len(clip)) * clip.std() / under.std()
            yield Example(fold, "mixed", (sound, other), (clip + under) / 2)
        for slope in np.linspace(0, 1, NOISES):
            yield Example(fold, "noise", (), _noise(rng, slope))


def _noise(rng: np.random.Generator, slope: float) -> np.ndarray:
    """Five seconds, from white at a slope of 0 to brown at 1."""
    spectrum = np.fft.rfft(rng.standard_normal(5 * RATE))
    samples = np.fft.irfft(spectrum / (100 + np.arange(len(spectrum))) ** slope)
    return np.asarray(samples / samples.std() * 10 ** rng.uniform(-2.7, -1), np.float32)
