"""Names the sounds in a stretch, a few seconds at a time."""

import numpy as np
from scipy.ndimage import find_objects, label

from ingest.audio.bank import SoundBank
from ingest.audio.clap import Clap
from ingest.audio.track import RATE, Stretch, is_silent
from ingest.audio.vocabulary import read_sounds
from ingest.record import Passage
from vqe.calibration import SHOWN, SURE

CLIP_SECONDS = 5
SHORTEST_SECONDS = 0.5  # the model hears a clip over and over, which turns a shorter one into a rhythm


class SoundTagger:
    def __init__(self) -> None:
        self._clap, self._bank = Clap(), SoundBank.load()

    def passages(self, stretch: Stretch) -> list[Passage]:
        seconds = len(stretch.samples) / RATE
        if seconds < SHORTEST_SECONDS:
            return []
        clips = np.array_split(stretch.samples, max(round(seconds / CLIP_SECONDS), 1))
        chances = np.zeros((len(clips), len(self._bank.detectors)))
        for row, clip in zip(chances, clips, strict=True):
            if not is_silent(clip):
                row[:] = self._bank.probabilities(self._clap.encode(clip)[None])[0]
        return runs(chances, np.linspace(stretch.start, stretch.end, len(clips) + 1))


def runs(chances: np.ndarray, edges: np.ndarray) -> list[Passage]:
    """From [clips, sounds] and the clips' times. Doubtful clips do not join sure ones, whose start they would blur."""
    times = edges.round(2).tolist()
    return [
        Passage("sound", name, round(float(column[run].max()), 3), times[run.start], times[run.stop])
        for name, column in zip(read_sounds().names, chances.T, strict=True)
        for band in (column >= SURE, (column >= SHOWN) & (column < SURE))
        for (run,) in find_objects(label(band)[0])
    ]
