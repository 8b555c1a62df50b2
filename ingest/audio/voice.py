"""Finds where someone speaks, with Silero's voice activity detector."""

from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from scipy.ndimage import binary_dilation, find_objects, label, uniform_filter1d

from vqe import runtime

VOICE_RATE = 16_000
FRAME, CONTEXT, STATE = 512, 64, 128  # the network's: samples judged at once, samples before them, and its memory
FAINT, CLEAR = 0.35, 0.6  # a voice is a run of frames above the first, enough of which are above the second
LEAST_FRAMES = 5
MARGIN_FRAMES = 10  # kept on both sides, for soft consonants
PAUSE_FRAMES = 7
LEVEL, MOST_GAIN = 0.5, 30  # a distant voice is raised towards this peak


class VoiceDetector:
    def __init__(self) -> None:
        # Importing the package would hold torch to one thread, so only its file is used.
        path = distribution("silero-vad").locate_file("silero_vad/data/silero_vad_16k_sequence.onnx")
        self._model = runtime.on_one_thread(Path(str(path)))

    def spans(self, samples: np.ndarray) -> list[slice]:
        """Of samples at VOICE_RATE, in order and apart."""
        chances = self._chances(samples)
        voiced = np.zeros(len(chances), bool)
        for run in find_objects(label(chances > FAINT)[0]):
            voiced[run] = (chances[run] > CLEAR).sum() >= LEAST_FRAMES
        runs = find_objects(label(binary_dilation(voiced, iterations=MARGIN_FRAMES))[0])
        return [slice(run.start * FRAME, min(run.stop * FRAME, len(samples))) for (run,) in runs]

    def pause(self, samples: np.ndarray) -> int:
        """The sample in the last third that is least likely to lie within a word, or the end if that is quiet."""
        chances = np.maximum(uniform_filter1d(self._chances(samples), PAUSE_FRAMES), FAINT / 2)
        from_end = int(chances[::-1][: len(chances) // 3].argmin())
        return len(samples) - from_end * FRAME

    def _chances(self, samples: np.ndarray) -> np.ndarray:
        """That each frame holds a voice."""
        raised = samples * LEVEL / max(np.abs(samples).max(), LEVEL / MOST_GAIN)
        padded = np.pad(raised, (CONTEXT, -len(samples) % FRAME))
        frames = np.lib.stride_tricks.sliding_window_view(padded, CONTEXT + FRAME)[::FRAME].astype(np.float32)
        blank = np.zeros((1, 1, STATE), np.float32)
        return np.asarray(self._model([frames, blank, blank])[0])
