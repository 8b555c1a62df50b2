"""Whisper (Radford et al., 2022) on CTranslate2: int8 on a CPU, half precision on a GPU."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream
from transformers import WhisperFeatureExtractor

from ingest.audio.checkpoints import WHISPER, quiet_loading
from ingest.audio.voice import VOICE_RATE
from ingest.first_pass import usable_cores
from vqe.cache import built_once

STEP_SECONDS = 0.02  # of the encoder's output
MOST_TOKENS, TOKENS_A_SECOND, SPARE_TOKENS = 224, 16, 20  # the decoder's limit, and more than anyone says
# The paper's signs of a failed decoding (section 4.5).
LOOPING = 2.4  # the text's size over its compressed size
UNSURE = -1.0  # the mean log-probability of a token
NO_SPEECH = 0.6
# Words must be surer where a beam hunted for them, or where the language is unclear, as that of a sneeze is.
CLEAR_LANGUAGE, STRICT = 0.6, -0.65


class Token(NamedTuple):
    text: str  # with the space before it; empty for all but the last byte of a character
    start: float
    end: float
    probability: float


class Whisper:
    def __init__(self) -> None:
        source = WHISPER.folder()
        self._extractor = WhisperFeatureExtractor.from_pretrained(source)
        self._tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
        self._model = self._load(str(built_once(f"whisper-{WHISPER.revision[:12]}", _convert)))

    def transcribe(self, samples: np.ndarray) -> list[Token]:
        """Up to thirty seconds at VOICE_RATE, in the language that is spoken. Nothing, if it can only guess."""
        encoded = self._model.encode(self._spectrum(samples))
        language, chance = self._model.detect_language(encoded)[0][0]
        opening = self._ids(f"<|startoftranscript|>{language}<|transcribe|>")
        seconds = len(samples) / VOICE_RATE
        ids = self._decode(encoded, opening, seconds, UNSURE if chance > CLEAR_LANGUAGE else STRICT)
        if not ids:
            return []
        aligned = self._model.align(encoded, opening, [ids], len(samples) // self._extractor.hop_length)[0]
        positions, steps = np.array(aligned.alignments).T
        edges = np.append(steps * STEP_SECONDS, seconds)[np.searchsorted(positions, np.arange(len(ids) + 1))].tolist()
        stream = DecodeStream(skip_special_tokens=True)
        texts = [stream.step(self._tokenizer, number) or "" for number in ids]
        return list(map(Token, texts, edges, edges[1:], aligned.text_token_probs))

    def _decode(self, encoded: Any, opening: list[int], seconds: float, unsure: float) -> list[int]:
        """Greedily, which is enough for clear speech. If that fails, once more with a beam and without loops."""
        prompt = opening + self._ids("<|notimestamps|>")
        most = min(MOST_TOKENS, SPARE_TOKENS + round(TOKENS_A_SECOND * seconds))
        # CTranslate2 keeps half of `max_length` for the prompt.
        options = {"max_length": 2 * most, "return_scores": True, "return_no_speech_prob": True}
        for bar, search in ((unsure, {"beam_size": 1}), (STRICT, {"beam_size": 3, "no_repeat_ngram_size": 6})):
            (result,) = self._model.generate(encoded, [prompt], **options, **search)
            ids: list[int] = result.sequences_ids[0]
            text = self._tokenizer.decode(ids).encode()
            loops = (len(ids) >= most and most < MOST_TOKENS) or len(text) > LOOPING * len(zlib.compress(text))
            if result.scores[0] > bar and not loops:
                return ids
            if result.no_speech_prob > NO_SPEECH:
                break
        return []

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def _spectrum(self, samples: np.ndarray) -> Any:
        features = self._extractor(samples, sampling_rate=VOICE_RATE, return_tensors="np").input_features
        return ctranslate2.StorageView.from_array(np.ascontiguousarray(features))

    def _load(self, folder: str) -> Any:
        for device, count in (("cuda", ctranslate2.get_cuda_device_count), ("mps", ctranslate2.get_mps_device_count)):
            if count():
                with suppress(RuntimeError, ValueError):  # missing GPU libraries show only on the first run
                    model = ctranslate2.models.Whisper(folder, device, compute_type="float16")
                    model.encode(self._spectrum(np.zeros(VOICE_RATE, np.float32)))
                    return model
        return ctranslate2.models.Whisper(folder, compute_type="int8", intra_threads=usable_cores())


def _convert(folder: Path) -> None:
    quiet_loading()
    converter = ctranslate2.converters.TransformersConverter(str(WHISPER.folder()))
    converter.convert(str(folder), quantization="float16", force=True)
