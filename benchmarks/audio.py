"""Speech beside plain transformers, and the sound detectors beside their simpler forms."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score
from transformers import pipeline
from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

from benchmarks.measuring import note
from ingest.audio.bank import SoundBank, evidence
from ingest.audio.checkpoints import WHISPER
from ingest.audio.clap import Clap
from ingest.audio.examples import TEST_FOLD, TRAINING_FOLDS, examples, read_recording
from ingest.audio.sounds import SoundTagger
from ingest.audio.speech import Transcriber, lowered
from ingest.audio.track import RATE, WINDOW, Stretch
from ingest.audio.training import Labelled, calibrate, from_names, train
from ingest.audio.voice import VOICE_RATE
from vqe.calibration import SURE, sigmoid
from vqe.hub import quiet_loading

Transcribe = Callable[[np.ndarray], str]
BANDS = (0.1, 0.3, 0.5, 0.7, 0.9)  # the lower edges of the reliability table's rows


def measure(data: Path) -> dict[str, Any]:
    return {"speech": speech(data), "sounds": sounds(data / "sounds")}


def speech(data: Path) -> dict[str, Any]:
    truth = json.loads((data / "speech" / "transcripts.json").read_text())
    clips = [read_recording(data / "speech" / name) for name in truth]
    wordless = [each.samples for each in examples(data / "sounds", [TEST_FOLD]) if each.kind in ("clean", "noise")]
    figures: dict[str, Any] = {"seconds": round(sum(map(len, clips)) / RATE), "wordless_clips": len(wordless)}
    for name, transcribe in (("memexqa", _ours()), ("transformers", _plain())):
        note(f"Transcribing with {name}")
        transcribe(clips[0])
        figures[name] = {
            "one_recording": _timed(transcribe, [np.concatenate(clips)], [" ".join(truth.values())]),
            "short_clips": _timed(transcribe, clips, list(truth.values())),
            "wordless_given_words": sum(any(map(str.isalnum, transcribe(clip))) for clip in wordless),
        }
    ours, plain = (figures[name]["one_recording"]["times_real_time"] for name in ("memexqa", "transformers"))
    return figures | {"times_real_time": ours, "vs_transformers": round(ours / plain, 2)}


def _ours() -> Transcribe:
    """With the voice detector and each word's time."""
    transcriber = Transcriber()

    def transcribe(samples: np.ndarray) -> str:
        said = []
        while len(samples):
            used = transcriber.cut(samples[:WINDOW]) if len(samples) > WINDOW else len(samples)
            said += [passage.text for passage in transcriber.passages(Stretch(0, samples[:used]))]
            samples = samples[used:]
        return " ".join(said)

    return transcribe


def _plain() -> Transcribe:
    """The same weights in float, greedy, with times for phrases only: the pipeline's quickest timed form."""
    quiet_loading()
    recognise = pipeline("automatic-speech-recognition", str(WHISPER.folder()), device="cpu")
    options = {"return_timestamps": True, "generate_kwargs": {"num_beams": 1}}
    return lambda samples: recognise({"raw": lowered(samples), "sampling_rate": VOICE_RATE}, **options)["text"]


def _timed(transcribe: Transcribe, clips: Sequence[np.ndarray], truth: Sequence[str]) -> dict[str, float]:
    started = time.perf_counter()
    said = list(map(transcribe, clips))
    elapsed, normalise = time.perf_counter() - started, EnglishTextNormalizer({})
    pairs = [(normalise(right).split(), normalise(text).split()) for right, text in zip(truth, said, strict=True)]
    return {
        "times_real_time": round(sum(map(len, clips)) / RATE / elapsed, 1),
        "word_error_rate": round(sum(word_errors(*pair) for pair in pairs) / sum(len(right) for right, _ in pairs), 3),
    }


def word_errors(right: Sequence[str], said: Sequence[str]) -> int:
    row = list(range(len(said) + 1))
    for count, word in enumerate(right, 1):
        above, row = row, [count]
        for at, heard in enumerate(said):
            row.append(min(above[at] + (word != heard), above[at + 1] + 1, row[at] + 1))
    return row[-1]


def sounds(folder: Path) -> dict[str, Any]:
    note("Listening to the sounds")
    clap, start = Clap(), from_names()
    clips = Labelled.heard_by(clap, examples(folder, TRAINING_FOLDS))
    test = Labelled.heard_by(clap, examples(folder, [TEST_FOLD]))

    def untuned(columns: list[int]) -> Callable[[Labelled, np.ndarray], np.ndarray]:
        def chances(known: Labelled, vectors: np.ndarray) -> np.ndarray:
            weights = calibrate(evidence(start, known.vectors)[..., columns], known)
            return sigmoid(evidence(start, vectors)[..., columns] @ weights)

        return chances

    def crossed(chances: Callable[[Labelled, np.ndarray], np.ndarray]) -> np.ndarray:
        held = [clips.folds == fold for fold in TRAINING_FOLDS]
        return np.concatenate([chances(clips.where(~fold), clips.vectors[fold]) for fold in held])

    full = crossed(lambda known, vectors: train(start, known).probabilities(vectors))
    tagger, recording = SoundTagger(), np.resize(read_recording(min(folder.glob("*/1-*"))), WINDOW)
    started = time.perf_counter()
    tagger.passages(Stretch(0, recording))
    return {
        "times_real_time": round(WINDOW / RATE / (time.perf_counter() - started), 1),
        "cross_validated": {
            "cosine_alone": _quality(crossed(untuned([0, 2])), clips),
            "with_competition": _quality(crossed(untuned([0, 1, 2])), clips),
            "with_examples": _quality(full, clips),
        },
        "share_right_by_score": _reliability(full[clips.known], clips.present[clips.known]),
        "test_fold": _quality(SoundBank.load().probabilities(test.vectors), test),
    }


def _quality(chances: np.ndarray, clips: Labelled) -> dict[str, float]:
    """A false sound is any of the whole vocabulary that the clip's label does not imply."""
    found = chances >= SURE
    precisions = [average_precision_score(clips.named[:, n], chances[:, n]) for n in np.flatnonzero(clips.named.any(0))]
    figures = {"map": np.mean(precisions), "false_a_clip": (found & clips.known & ~clips.present).sum() / len(found)}
    for kind in ("clean", "narrow", "mixed"):
        figures[f"recall_{kind}"] = found[clips.named & (clips.kinds == kind)[:, None]].mean()
    return {name: round(float(value), 3) for name, value in figures.items()}


def _reliability(chances: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    bands = np.digitize(chances, BANDS) - 1
    return {f"from_{low}": round(float(truth[bands == number].mean()), 2) for number, low in enumerate(BANDS)}
