"""Makes sounds, and videos that carry them."""

import io
import shutil
import subprocess
import wave

import av
import numpy as np
import pytest
from scipy.signal import resample_poly

RATE = 48_000


def quiet(seconds, rate=RATE):
    return np.zeros(round(seconds * rate), np.float32)


def tone(seconds, hertz=440, rate=RATE):
    return (0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def noise(seconds):
    return np.random.default_rng(0).normal(0, 0.05, round(seconds * RATE)).astype(np.float32)


def tune(seconds):
    """Plucked notes of a major scale, three a second."""
    fading = np.exp(-6 * np.arange(RATE // 3) / RATE)
    pitches = 262 * 2 ** (np.random.default_rng(0).choice([0, 2, 4, 5, 7, 9, 12], 3 * seconds) / 12)
    notes = [fading * sum(tone(1 / 3, hertz * n) / n for n in range(1, 7)) / 2 for hertz in pitches]
    return np.concatenate(notes).astype(np.float32)


def spoken(text, language="en-us"):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng, which speaks this test's words, is not installed")
    command = ["espeak-ng", "-v", language, "-s", "150", "--stdout", text]
    with wave.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout)) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2") / 2**15
        return resample_poly(samples, RATE, sound.getframerate()).astype(np.float32)


def film(path, *parts, codec="aac", rate=RATE, layout="mono", clock=0):
    """A grey video in the container of its suffix, whose timestamps begin at `clock`.

    Each part is samples at `rate`, or a number of seconds for which the track has no packets.
    """
    with av.open(str(path), "w") as container:
        picture = container.add_stream("mpeg4", 5, width=32, height=32)
        sound = container.add_stream(codec, rate, layout=layout)
        at = clock * rate
        for part in parts:
            if isinstance(part, np.ndarray):
                for piece in np.split(part, range(1024, len(part), 1024)):
                    frame = av.AudioFrame.from_ndarray(np.repeat(piece, sound.layout.nb_channels)[None], "flt", layout)
                    frame.sample_rate, frame.pts = rate, at
                    container.mux(sound.encode(frame))
                    at += len(piece)
            else:
                at += round(part * rate)
        container.mux(sound.encode())
        for number in range(5 * clock, 5 * at // rate):
            frame = av.VideoFrame.from_ndarray(np.full((32, 32, 3), 128, np.uint8))
            frame.pts = number
            container.mux(picture.encode(frame))
        container.mux(picture.encode())
    return path
