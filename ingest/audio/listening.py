"""Goes through a video's soundtrack a window at a time."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ingest.audio.track import is_silent, windows
from ingest.media.container import opened
from ingest.record import Passage

if TYPE_CHECKING:
    from ingest.audio.sounds import SoundTagger
    from ingest.audio.speech import Transcriber


class Listener:
    """Videos that are mute or silent load no model."""

    def listen(self, path: str, start: float = 0) -> Iterator[tuple[list[Passage], float]]:
        """Each window's speech and sounds, and the second from which to go on after them."""
        with open(path, "rb") as file, opened(file) as container:
            for window in windows(container, start, self._cut):
                if is_silent(window.samples):
                    yield [], window.end
                else:
                    yield [*self.transcriber.passages(window), *self.tagger.passages(window)], window.end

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
