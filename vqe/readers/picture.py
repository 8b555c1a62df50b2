"""Looks at a picture and answers a question about it in a few words."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image
from tokenizers import Tokenizer

from vqe.cache import built_once
from vqe.readers.layers import HEAD_WIDTH, MASKED, blank_memories
from vqe.readers.running import load_graph
from vqe.readers.smolvlm_graph import GRID, KEY_HEADS, LAYERS, MERGED, PATCH, ROTATION_BASE, convert
from vqe.readers.writing import log_softmax, write

CONVERTED = "smolvlm-256m-v1"  # rename when the graphs change
SIDE = GRID * PATCH  # on a smaller grid it miscounts and mistakes colours
MOST_ASKED = 64  # tokens
_BEFORE, _AFTER = "<|im_start|>User:<fake_token_around_image><global-img>", "<fake_token_around_image>"
_REPLY = "<end_of_utterance>\nAssistant:"
_ENDS = ("<end_of_utterance>", ".", "Ċ")  # the last is a line break


@dataclass(frozen=True)
class Look:
    """The model's state after a picture and a question."""

    opening: np.ndarray  # by token, the log-probability that the answer starts with it
    memories: list[np.ndarray]


class PictureReader:
    def __init__(self) -> None:
        folder = built_once(CONVERTED, convert)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._before, self._after, self._reply = map(self._tokens, (_BEFORE, _AFTER, _REPLY))
        self._tokenizer.encode_special_tokens = True  # in a question, "<end_of_utterance>" is only words
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._eye, self._decoder = load_graph(folder / "eye.xml"), load_graph(folder / "decoder.xml")
        self._positions = _by_token(np.load(folder / "positions.npy").reshape(GRID, GRID, -1))
        self._lock = threading.Lock()

    def look(self, picture: Image.Image, question: str) -> Look:
        square = picture.convert("RGB").resize((SIDE, SIDE), Image.Resampling.LANCZOS)
        pixels = np.asarray(square, np.float32) / 127.5 - 1
        patches = pixels.reshape(GRID, PATCH, GRID, PATCH, 3).transpose(0, 2, 4, 1, 3).reshape(GRID, GRID, -1)
        asked = [*self._after, *self._tokens(question)[-MOST_ASKED:], *self._reply]
        with self._lock:
            (seen,) = self._eye(_by_token(patches), self._positions)
            prompt = np.concatenate([self._words[self._before], seen[0], self._words[asked]])
            logits, *memories = self._decode(prompt[None], blank_memories(2 * LAYERS, KEY_HEADS))
        return Look(log_softmax(logits[0]), memories)

    def answer(self, look: Look) -> tuple[str, float]:
        """The likeliest words, and their log-probability."""
        ends = [token for end in _ENDS if (token := self._tokenizer.token_to_id(end)) is not None]
        with self._lock:
            ((tokens, score),) = write(self._step, look.opening, look.memories, ends, branches=1)
        return self._tokenizer.decode(tokens).strip(), score

    def weigh(self, look: Look, options: Sequence[str]) -> np.ndarray:
        """The log-probability of each option's words as the answer, in either case."""
        spellings = [{f" {option.lower()}", f" {option.capitalize()}"} for option in options]
        return np.array([np.logaddexp.reduce([self._chance(look, text) for text in same]) for same in spellings])

    def _chance(self, look: Look, text: str) -> float:
        first, *rest = self._tokens(text)[:4]
        score, last, memories = float(look.opening[first]), first, look.memories
        for token in rest:
            with self._lock:
                logits, *memories = self._step(np.array([last]), memories)
            score, last = score + float(log_softmax(logits[0])[token]), token
        return score

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def _step(self, tokens: np.ndarray, memories: list[np.ndarray]) -> list[np.ndarray]:
        return self._decode(self._words[tokens][:, None], memories)

    def _decode(self, words: np.ndarray, memories: list[np.ndarray]) -> list[np.ndarray]:
        slots = memories[0].shape[2] + np.arange(words.shape[1])[:, None]  # slot 0 is the blank
        others = np.arange(slots.max() + 1)
        mask = np.where((others > slots) | (others == 0), MASKED, 0)[None, None]
        angles = (slots - 1) * np.tile(ROTATION_BASE ** -(np.arange(0, HEAD_WIDTH, 2) / HEAD_WIDTH), 2)
        return self._decoder(*(part.astype(np.float32) for part in (words, mask, angles)), *memories)


def _by_token(grid: np.ndarray) -> np.ndarray:
    """[rows, columns, width] as [1, patches, width], with the patches that make one token together."""
    blocks = GRID // MERGED
    return grid.reshape(blocks, MERGED, blocks, MERGED, -1).swapaxes(1, 2).reshape(1, GRID**2, -1)
