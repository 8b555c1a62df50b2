"""The weights by which a search's kinds of evidence add up to one rank. `python -m memexqa.fitting` learns them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal

import msgspec
import numpy as np

from vqe.bank import SHIPPED
from vqe.words import stems, words

FITTED = SHIPPED.with_name("fusion.json")
PHRASE_WORDS = 3  # of meaning

QueryKind = Literal["concept", "phrase", "description"]
# Beside the picture's log-odds, whose weight is 1:
# adapted  what vqe.adapter adds to them, for a description's best few
# named    BM25 of the concepts that the words name
# learned  BM25 of the concepts that the query embedding gives
# written  LM-JM of the words in captions, tags, albums and folders
Signal = Literal["adapted", "named", "learned", "written"]


@dataclass(frozen=True)
class Fusion:
    weights: dict[QueryKind, dict[Signal, float]]
    reranking: dict[QueryKind | Literal["examples"], float]  # the weight of SPaR's score; 0 where it does not help


@cache
def fitted() -> Fusion:
    return msgspec.json.decode(FITTED.read_bytes(), type=Fusion)


def is_description(text: str) -> bool:
    """Whether it is a sentence about one picture, as "a dog runs outside" is and "black dog running" is not."""
    return len(stems(text)) + (words(text)[:1] in (["a"], ["an"])) > PHRASE_WORDS


def fuse(odds: np.ndarray, signals: Mapping[Signal, np.ndarray], weights: Mapping[Signal, float]) -> np.ndarray:
    return sum((weight * signals[name] for name, weight in weights.items() if weight and name in signals), odds)
