"""The parser: MiniLM with low-rank changes to its layers (LoRA; Hu et al., 2021) and a linear layer for each head.

Each head attends to its own words, since one word tells "fewest" from "most" and a mean over all would drown it.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from memexqa.answers.parsing.labels import HEADS, ROLES, Parse
from vqe.sentences import embed, run_layers, sentence_encoder

SHIPPED = Path(__file__).with_name("weights.npz")


class Parser:
    def __init__(self, trained: Mapping[str, np.ndarray]) -> None:
        encoder = sentence_encoder()
        self._tokenizer = encoder.tokenizer
        self._trained = {name: trained[name].astype(np.float32) for name in trained}
        self._weights = dict(encoder.weights)
        for layer in (name.removesuffix(".up") for name in trained if name.endswith(".up")):
            change = self._trained[f"{layer}.up"] @ self._trained[f"{layer}.down"]
            self._weights[f"{layer}.weight"] = self._weights[f"{layer}.weight"] + change

    def parse(self, text: str, starts: Sequence[int]) -> Parse:
        """`starts` are the characters at which words begin. Words past the model's reach have no role."""
        encoding = self._tokenizer.encode(text)
        (states,) = run_layers(self._weights, embed(self._weights, np.array([encoding.ids])))
        attended = _softmax(self._trained["attention.weight"] @ states.T) @ states  # [heads, width]
        chances = {head: self._chances(head, np.append(states[0], attended[at])) for at, head in enumerate(HEADS)}
        by_word = self._chances("roles", states)[[encoding.char_to_token(start) or 0 for start in starts]]
        return Parse(
            {head: HEADS[head][found.argmax()] for head, found in chances.items()},
            {head: float(found.max()) for head, found in chances.items()},
            [ROLES[at] for at in by_word.argmax(axis=1)],
            by_word[:, 0].tolist(),
        )

    def _chances(self, head: str, states: np.ndarray) -> np.ndarray:
        return _softmax(states @ self._trained[f"{head}.weight"].T + self._trained[f"{head}.bias"])


def _softmax(scores: np.ndarray) -> np.ndarray:
    shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return shares / shares.sum(axis=-1, keepdims=True)


@cache
def shipped_parser() -> Parser:
    with np.load(SHIPPED) as trained:
        return Parser(trained)
