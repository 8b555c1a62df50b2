"""Goes through a video's soundtrack a window at a time."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ingest.audio.track import is_silent, windows
from ingest.media.container import opened
from ingest.record import Passage
from vqe import devices

if TYPE_CHECKING:
    from ingest.audio.sounds import SoundTagger
    from ingest.audio.speech import Transcriber

GPU_WINDOWS = 8  # a CPU gains nothing from a batch


class Listener:
    """Videos that are mute or silent load no model."""

    def listen(self, path: str, start: float = 0) -> Iterator[tuple[list[Passage], float]]:
        """The speech and sounds of a window, or on a GPU of several, and the second from which to go on after them."""
        with open(path, "rb") as file, opened(file) as container:
            stream = windows(container, start, self._cut)
            while batch := list(islice(stream, GPU_WINDOWS if devices.gpu() else 1)):
                heard = [window for window in batch if not is_silent(window.samples)]
                speech = self.transcriber.passages(*heard) if heard else []
                yield speech + [sound for window in heard for sound in self.tagger.passages(window)], batch[-1].end

    @cached_property
    def transcriber(self) -> "Transcriber":
        from ingest.audio.speech import Transcriber

        return Transcriber()

    @cached_property
    def tagger(self) -> "SoundTagger":
        from ingest.audio.sounds import SoundTagger

        return SoundTagger()

    def _cut(self, samples: np.ndarray) -> int:
        return len(samples) if is_silent(samples) else self.transcriber.cut(samples)
