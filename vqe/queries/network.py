"""The visual query embedding as it is served: both networks, in NumPy. `vqe.queries.training` has them in torch."""

import io
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, Self, get_args

import numpy as np

from vqe.calibration import sigmoid
from vqe.queries.lexicon import DATA, word_vectors

Kind = Literal["maxmlp", "rnn"]
KINDS: tuple[Kind, ...] = get_args(Kind)
DEFAULT_NETWORK: Kind = "maxmlp"
LOOK_SCALE = 0.05  # keeps the look's first steps of training small
LOOK_SHARE = 0.5
MOST_CONCEPTS = 48


@dataclass(frozen=True, eq=False)
class Network:
    names: list[str]  # of the concepts, one for each output
    weights: Mapping[str, np.ndarray]  # under torch's names

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        with np.load(io.BytesIO(stored)) as arrays:
            weights = {name: arrays[name].astype(np.float32) for name in arrays if name != "names"}
            return cls(arrays["names"].tobytes().decode().split("\n"), weights)

    def to_bytes(self) -> bytes:
        arrays = {name: array.astype(np.float16) for name, array in self.weights.items()}
        arrays["names"] = np.frombuffer("\n".join(self.names).encode(), np.uint8)
        np.savez(stored := io.BytesIO(), allow_pickle=False, **arrays)
        return stored.getvalue()

    @cached_property
    def id(self) -> str:
        return f"{self.kind}-{zlib.crc32(self.weights['output.bias'].tobytes()):08x}"

    @property
    def kind(self) -> Kind:
        return "rnn" if "lstm.weight_ih_l0" in self.weights else "maxmlp"

    def best(self, stems: Sequence[str], most: int = MOST_CONCEPTS) -> dict[str, float]:
        """The weightiest concepts, in order. Nothing, if no word is known."""
        if not len(vectors := word_vectors().of(stems)):
            return {}
        logits, look = self.heads(vectors)
        weights = sigmoid(logits) + LOOK_SHARE * (self.weights["concept_looks"] @ look)
        return self.highest(weights, most)

    def highest(self, weights: np.ndarray, most: int) -> dict[str, float]:
        chosen = np.argsort(-weights)[:most].tolist()
        return {self.names[at]: min(float(weights[at]), 1.0) for at in chosen if weights[at] > 0}

    def heads(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Word vectors [words, width] to a logit for each concept, and to how the picture should look."""
        vectors = scaled(vectors)
        state = pooled = np.maximum(self._linear("lift", vectors).max(axis=0), 0)
        if self.kind == "rnn":
            state = pooled = np.concatenate([pooled, self._lstm(vectors)])
        for layer in ("first", "second"):
            state = np.maximum(self._linear(layer, state), 0)
        return self._linear("output", state), LOOK_SCALE * self._linear("look", pooled)

    def _linear(self, layer: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[f"{layer}.weight"].T + self.weights[f"{layer}.bias"]

    def _lstm(self, vectors: np.ndarray) -> np.ndarray:
        weight_in, weight_hidden, bias_in, bias_hidden = (
            self.weights[f"lstm.{name}_l0"] for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        hidden = cell = np.zeros(weight_hidden.shape[1], np.float32)
        for gates in vectors @ weight_in.T + bias_in + bias_hidden:
            admit, keep, new, emit = (gates + weight_hidden @ hidden).reshape(4, -1)
            cell = sigmoid(keep) * cell + sigmoid(admit) * np.tanh(new)
            hidden = sigmoid(emit) * np.tanh(cell)
        return hidden


def scaled(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors to entries of about 1, which the layers' initial weights assume."""
    return vectors * vectors.shape[-1] ** 0.5


def shipped_path(kind: Kind) -> Path:
    return DATA / f"{kind}.npz"


@cache
def shipped_network(kind: Kind) -> Network:
    return Network.from_bytes(shipped_path(kind).read_bytes())
