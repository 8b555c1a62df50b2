"""Sentence vectors, remembered, since one question's evidence is often the next one's."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

import numpy as np

from vqe.sentences import WIDTH, sentence_encoder

MOST_KEPT = 20_000  # 30 MB

_kept: OrderedDict[str, np.ndarray] = OrderedDict()
_lock = threading.Lock()


def meanings(texts: Sequence[str]) -> np.ndarray:
    """Unit vectors [texts, WIDTH]."""
    lower = [text.lower() for text in texts]
    with _lock:
        if new := [text for text in dict.fromkeys(lower) if text not in _kept]:
            _kept.update(zip(new, sentence_encoder().encode(new), strict=True))
        vectors = np.array([_kept[text] for text in lower], np.float32).reshape(-1, WIDTH)
        while len(_kept) > MOST_KEPT:
            _kept.popitem(last=False)
    return vectors
