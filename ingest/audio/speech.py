"""Transcribes the voiced parts of a stretch of sound, and puts the words back on the video's clock."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from statistics import fmean

import numpy as np
from scipy.signal import resample_poly

from ingest.audio.track import RATE, Stretch
from ingest.audio.voice import VOICE_RATE, VoiceDetector
from ingest.audio.whisper import Token, Whisper
from ingest.record import Passage

PAUSE_SECONDS = 2  # a longer one ends a passage
LONGEST_TOKEN_SECONDS = 0.5  # the alignment counts a pause as part of the token after it
_UNSPACED_STOP = re.compile(r"[。！？，、]$")


class Transcriber:
    def __init__(self) -> None:
        self._voices = VoiceDetector()

    def cut(self, samples: np.ndarray) -> int:
        """Where to end a window so that no word is split."""
        return self._voices.pause(lowered(samples)) * RATE // VOICE_RATE

    def passages(self, *stretches: Stretch) -> list[Passage]:
        """The stretches that hold a voice are transcribed as one batch."""
        clips, places = [], []
        for stretch in stretches:
            samples = lowered(stretch.samples)
            if spans := self._voices.spans(samples):
                clips.append(np.concatenate([samples[span] for span in spans]))
                places.append((spans, stretch.start))
        said = self._whisper.transcribe(clips) if clips else []
        timed = (on_clock(tokens, *place) for tokens, place in zip(said, places, strict=True))
        return [passage for tokens in timed for passage in utterances(tokens)]

    @cached_property
    def _whisper(self) -> Whisper:
        return Whisper()


def lowered(samples: np.ndarray) -> np.ndarray:
    """From RATE to VOICE_RATE."""
    return np.asarray(resample_poly(samples, VOICE_RATE, RATE), np.float32)


def on_clock(tokens: Sequence[Token], spans: Sequence[slice], start: float) -> list[Token]:
    """From times within the joined `spans` to times in the video, where their samples count from `start`."""
    joins = [0.0, *accumulate((span.stop - span.start) / VOICE_RATE for span in spans[:-1])]
    moved = []
    for token in tokens:
        number = bisect_left(joins, token.end, lo=1) - 1
        shift = start + spans[number].start / VOICE_RATE - joins[number]
        begins = max(token.start, token.end - LONGEST_TOKEN_SECONDS, joins[number])
        moved.append(token._replace(start=begins + shift, end=token.end + shift))
    return moved


def utterances(tokens: Sequence[Token]) -> list[Passage]:
    """A passage for each run of words without a long pause. Scripts without spaces get one after each clause."""
    words: list[list[Token]] = []
    for token in tokens:
        if not words or token.text[:1].isspace() or _UNSPACED_STOP.search(words[-1][-1].text):
            words.append([])
        words[-1].append(token)
    runs: list[list[Token]] = []
    for word in words:
        # A full stop's time says nothing, and may lie beyond the pause that follows it.
        if spoken := [token for token in word if any(map(str.isalnum, token.text))]:
            if not runs or spoken[0].start - runs[-1][-1].end > PAUSE_SECONDS:
                runs.append([])
            text = "".join("".join(token.text for token in word).split())
            runs[-1].append(Token(text, spoken[0].start, spoken[-1].end, fmean(each.probability for each in spoken)))
    return [
        Passage(
            "speech",
            " ".join(word.text for word in run),
            round(fmean(word.probability for word in run), 3),
            round(run[0].start, 2),
            round(run[-1].end, 2),
            tuple(round(word.start, 2) for word in run),
        )
        for run in runs
    ]
