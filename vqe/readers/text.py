"""Reads a passage and answers a question about it in a few words."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from sentencepiece import SentencePieceProcessor

from vqe.cache import built_once
from vqe.readers.layers import MASKED, blank_memories
from vqe.readers.running import load_graph
from vqe.readers.t5_graph import HEADS, LAYERS, bucket, convert
from vqe.readers.writing import log_softmax, write

CONVERTED = "flan-t5-base-v1"  # rename when the graphs change
START, END = 0, 1
MOST_TOKENS, MOST_ASKED = 448, 96  # of the passage, and of the question
BRANCHES = 3


@dataclass(frozen=True)
class Reading:
    answers: list[tuple[str, float]]  # with their log-probabilities, the likeliest first
    opening: np.ndarray  # by token, the log-probability that an answer starts with it


class TextReader:
    def __init__(self) -> None:
        folder = built_once(CONVERTED, convert)
        self._pieces = SentencePieceProcessor(str(folder / "spiece.model"))
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._encoder, self._decoder = load_graph(folder / "encoder.xml"), load_graph(folder / "decoder.xml")
        self._encoder_bias, self._decoder_bias = (np.load(folder / f"{s}-bias.npy").T for s in ("encoder", "decoder"))
        self._lock = threading.Lock()

    def read(self, passage: str, question: str) -> Reading:
        """The question comes last, so that nothing in the passage can pass for it."""
        asked = self._pieces.encode(f"Question: {question}")[-MOST_ASKED:]
        prompt = [*self._pieces.encode(passage)[:MOST_TOKENS], *asked, *self._pieces.encode("Short answer:"), END]
        offsets = np.arange(len(prompt)) - np.arange(len(prompt))[:, None]
        bias = self._encoder_bias[None, :, bucket(np.abs(offsets), 16) + 16 * (offsets > 0)]
        with self._lock:
            step = partial(self._step, self._encoder(self._words[prompt][None].astype(np.float32), bias))
            logits, *memories = step(np.array([START]), blank_memories(2 * LAYERS, HEADS))
            opening = log_softmax(logits[0])
            written = write(step, opening, memories, [END], BRANCHES)
        known = [([t for t in tokens if t < len(self._pieces)], score) for tokens, score in written]
        return Reading([(self._pieces.decode(tokens), score) for tokens, score in known], opening)

    def chance_of_opening(self, reading: Reading, phrase: str) -> float:
        """The log-probability that an answer starts as `phrase` does, in either case."""
        spellings = self._pieces.encode([phrase, phrase.lower(), phrase.capitalize()])
        firsts = list({tokens[0] for tokens in spellings if tokens})
        return float(np.logaddexp.reduce(reading.opening[firsts])) if firsts else MASKED

    def _step(self, prompt: list[np.ndarray], tokens: np.ndarray, memories: list[np.ndarray]) -> Sequence[np.ndarray]:
        bias = self._decoder_bias[:, bucket(np.arange(memories[0].shape[2], -1, -1), 32)]
        bias[:, 0] = MASKED
        return self._decoder(self._words[tokens][:, None].astype(np.float32), bias[None, :, None], *prompt, *memories)
