"""Whisper (Radford et al., 2022) on CTranslate2: int8 on a CPU, half precision on a GPU."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream
from transformers import WhisperFeatureExtractor

from ingest.audio.checkpoints import WHISPER
from ingest.audio.voice import VOICE_RATE
from vqe.cache import built_once
from vqe.devices import Guarded, finite
from vqe.hub import quiet_loading
from vqe.threads import usable_cores

STEP_SECONDS = 0.02  # of the encoder's output
MOST_TOKENS, TOKENS_A_SECOND, SPARE_TOKENS = 224, 16, 20  # the decoder's limit, and more than anyone says
# The paper's signs of a failed decoding (section 4.5).
LOOPING = 2.4  # the text's size over its compressed size
UNSURE = -1.0  # the mean log-probability of a token
NO_SPEECH = 0.6
# Words must be surer where a beam hunted for them, or where the language is unclear, as that of a sneeze is.
CLEAR_LANGUAGE, STRICT = 0.6, -0.65
TOLERANCE = 0.2  # int8 itself is half as far from the exact results


class Token(NamedTuple):
    text: str  # with the space before it; empty for all but the last byte of a character
    start: float
    end: float
    probability: float


class _Clip(NamedTuple):
    encoded: np.ndarray  # [1, steps, width]
    opening: list[int]  # the prompt, which names the language
    unsure: float
    seconds: float

    @property
    def most_tokens(self) -> int:
        return min(MOST_TOKENS, SPARE_TOKENS + round(TOKENS_A_SECOND * self.seconds))


class Whisper:
    def __init__(self) -> None:
        source = WHISPER.folder()
        self._extractor = WhisperFeatureExtractor.from_pretrained(source)
        self._tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
        self.guarded = Guarded(WHISPER.role, _on_cpu, _on_gpu, self._trial, TOLERANCE)

    def transcribe(self, clips: Sequence[np.ndarray]) -> list[list[Token]]:
        """Each is up to thirty seconds at VOICE_RATE, in the language that is spoken. Nothing, if it can only guess."""
        return self.guarded.run(lambda model: self._transcribe(model, clips))

    def _transcribe(self, model: Any, samples: Sequence[np.ndarray]) -> list[list[Token]]:
        """Greedily and all at once, which is enough for clear speech. What fails gets a beam, and may not loop."""
        encoded, clips, said = self._encode(model, samples), [], []
        for number, ((language, chance), *_) in enumerate(model.detect_language(_view(encoded))):
            opening = self._ids(f"<|startoftranscript|>{language}<|transcribe|>")
            unsure = UNSURE if chance > CLEAR_LANGUAGE else STRICT
            clips.append(_Clip(encoded[number, None], opening, unsure, len(samples[number]) / VOICE_RATE))
        for clip, result in zip(clips, self._generate(model, clips, beam_size=1), strict=True):
            ids = self._accepted(clip, result, clip.unsure)
            if ids is None and result.no_speech_prob <= NO_SPEECH:
                (result,) = self._generate(model, [clip], beam_size=3, no_repeat_ngram_size=6)
                ids = self._accepted(clip, result, STRICT)
            said.append(self._timed(model, clip, ids) if ids else [])
        return said

    def _encode(self, model: Any, samples: Sequence[np.ndarray]) -> np.ndarray:
        spectra = self._extractor(list(samples), sampling_rate=VOICE_RATE, return_tensors="np").input_features
        # A batch can be taken apart only in the computer's own memory.
        return finite(np.array(model.encode(_view(spectra), to_cpu=True)))

    def _generate(self, model: Any, clips: Sequence[_Clip], **search: int) -> list[Any]:
        results: list[Any] = model.generate(
            _view(np.concatenate([clip.encoded for clip in clips])),
            [clip.opening + self._ids("<|notimestamps|>") for clip in clips],
            max_length=2 * max(clip.most_tokens for clip in clips),  # CTranslate2 keeps half for the prompt
            return_scores=True,
            return_no_speech_prob=True,
            **search,
        )
        finite(np.array([result.no_speech_prob for result in results]))
        return results

    def _accepted(self, clip: _Clip, result: Any, least_score: float) -> list[int] | None:
        ids: list[int] = result.sequences_ids[0]
        text = self._tokenizer.decode(ids).encode()
        runs_on = len(ids) >= clip.most_tokens and clip.most_tokens < MOST_TOKENS
        loops = runs_on or len(text) > LOOPING * len(zlib.compress(text))
        return ids if result.scores[0] > least_score and not loops else None

    def _timed(self, model: Any, clip: _Clip, ids: list[int]) -> list[Token]:
        frames = round(clip.seconds * VOICE_RATE) // self._extractor.hop_length
        (aligned,) = model.align(_view(clip.encoded), clip.opening, [ids], frames)
        positions, steps = np.array(aligned.alignments).T
        edges = np.append(steps * STEP_SECONDS, clip.seconds)[np.searchsorted(positions, np.arange(len(ids) + 1))]
        stream = DecodeStream(skip_special_tokens=True)
        texts = [stream.step(self._tokenizer, number) or "" for number in ids]
        return list(map(Token, texts, edges.tolist(), edges[1:].tolist(), aligned.text_token_probs))

    def _trial(self, model: Any) -> list[np.ndarray]:
        """What the encoder and the decoder make of a rising tone."""
        seconds = np.arange(2 * VOICE_RATE) / VOICE_RATE
        encoded = self._encode(model, [np.sin(2000 * seconds**2).astype(np.float32) / 4])
        chances = [chance for _, chance in sorted(model.detect_language(_view(encoded))[0])]
        return [encoded.astype(np.float32), np.sqrt(chances)]

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids


def _view(values: np.ndarray) -> Any:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(values))


def _on_cpu() -> Any:
    return ctranslate2.models.Whisper(_converted(), compute_type="int8", intra_threads=usable_cores())


def _on_gpu(device: str, precision: str = "float16") -> Any:
    return ctranslate2.models.Whisper(_converted(), device, compute_type=precision)


def _converted() -> str:
    return str(built_once(f"whisper-{WHISPER.revision[:12]}", _convert))


def _convert(folder: Path) -> None:
    quiet_loading()
    converter = ctranslate2.converters.TransformersConverter(str(WHISPER.folder()))
    converter.convert(str(folder), quantization="float16", force=True)
