"""all-MiniLM-L6-v2 (Reimers and Gurevych, 2019), a small BERT whose vectors are near for like sentences, in NumPy."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vqe.hub import Published
from vqe.vectors import unit

PUBLISHED = Published(
    "sentence model",
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ("tokenizer.json", "model.safetensors"),
    "90 MB",
)
WIDTH, LAYERS, HEADS = 384, 6, 12
MOST_TOKENS = 256  # longer text is cut
_TOKENS_AT_ONCE = 1024

_loading = threading.Lock()


@dataclass(frozen=True)
class TokenVectors:
    """A text's word pieces, between the marks that open and close it, whose offsets are (0, 0)."""

    vectors: np.ndarray  # [tokens, WIDTH], not of unit length
    offsets: np.ndarray  # [tokens, 2]: the characters of each, from and up to

    @property
    def sentence(self) -> np.ndarray:
        return unit(self.vectors.mean(axis=0))


class SentenceEncoder:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        self.weights = load_file(folder / "model.safetensors")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MOST_TOKENS)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors [texts, WIDTH]."""
        sentences = np.empty((len(texts), WIDTH), np.float32)
        for at, tokens in self._each(texts):
            sentences[at] = tokens.sentence
        return sentences

    def tokens(self, texts: Sequence[str]) -> list[TokenVectors]:
        found = dict(self._each(texts))
        return [found[at] for at in range(len(texts))]

    def _each(self, texts: Sequence[str]) -> Iterator[tuple[int, TokenVectors]]:
        """Texts of one length run together, so nothing is spent on padding."""
        encodings = [self.tokenizer.encode(text) for text in texts]
        by_length: dict[int, list[int]] = {}
        for at, encoding in enumerate(encodings):
            by_length.setdefault(len(encoding), []).append(at)
        for length, same in by_length.items():
            for start in range(0, len(same), step := _TOKENS_AT_ONCE // length):
                batch = same[start : start + step]
                states = run_layers(self.weights, embed(self.weights, np.array([encodings[at].ids for at in batch])))
                for at, vectors in zip(batch, states, strict=True):
                    yield at, TokenVectors(vectors, np.array(encodings[at].offsets))


def sentence_encoder() -> SentenceEncoder:
    """Downloaded on first use, and loaded once."""
    with _loading:
        return _encoder()


@cache
def _encoder() -> SentenceEncoder:
    return SentenceEncoder(PUBLISHED.folder())


def embed(weights: Mapping[str, np.ndarray], ids: np.ndarray, extra: np.ndarray | float = 0.0) -> np.ndarray:
    """Token ids [texts, tokens] to the first layer's input. `extra` is added to the words' own vectors."""
    words, positions, types = (
        weights[f"embeddings.{part}_embeddings.weight"] for part in ("word", "position", "token_type")
    )
    return _normalised(weights, "embeddings", words[ids] + positions[: ids.shape[1]] + types[0] + extra)


def run_layers(weights: Mapping[str, np.ndarray], states: np.ndarray) -> np.ndarray:
    """[texts, tokens, WIDTH], without padding, to the same shape."""
    texts, tokens, _ = states.shape
    states = states.reshape(-1, WIDTH)
    for number in range(LAYERS):
        layer = f"encoder.layer.{number}"
        query, key, value = (
            _dense(weights, f"{layer}.attention.self.{part}", states).reshape(texts, tokens, HEADS, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) * (WIDTH // HEADS) ** -0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed = (shares @ value / shares.sum(axis=-1, keepdims=True)).swapaxes(1, 2).reshape(-1, WIDTH)
        states += _dense(weights, f"{layer}.attention.output.dense", mixed)
        states = _normalised(weights, f"{layer}.attention.output", states)
        inner = _gelu(_dense(weights, f"{layer}.intermediate.dense", states))
        states = _normalised(weights, f"{layer}.output", states + _dense(weights, f"{layer}.output.dense", inner))
    return states.reshape(texts, tokens, WIDTH)


def _dense(weights: Mapping[str, np.ndarray], name: str, rows: np.ndarray) -> np.ndarray:
    return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def _normalised(weights: Mapping[str, np.ndarray], name: str, rows: np.ndarray) -> np.ndarray:
    centred = rows - rows.mean(axis=-1, keepdims=True)
    scale = np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-12)
    return centred / scale * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]


def _gelu(x: np.ndarray) -> np.ndarray:
    """Within 0.0005 of the exact form, whose error function would cost more than the matrix products do."""
    return 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))
