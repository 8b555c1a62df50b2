"""Zero-shot detectors: each concept's spellings, as the text tower reads them."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from vqe.vectors import unit
from vqe.vocabulary import Vocabulary

COUNTED = frozenset({"people", "animals", "plants", "food", "objects", "clothing", "vehicles", "buildings"})
PLURAL, SYNONYMS = 0.7, 0.5  # beside the name's 1


def zero_shot(vocabulary: Vocabulary, encode: Callable[[Sequence[str]], np.ndarray]) -> np.ndarray:
    """Unit vectors [concepts, width]."""
    spellings = []
    for number, (name, section) in enumerate(zip(vocabulary.names, vocabulary.sections, strict=True)):
        synonyms = [other for other, named in vocabulary.numbers.items() if named == number and other != name]
        spellings += [(number, name, 1.0), *((number, other, SYNONYMS / len(synonyms)) for other in synonyms)]
        if section in COUNTED and not name.endswith("s"):
            spellings.append((number, _plural(name), PLURAL))
    numbers, texts, weights = zip(*spellings, strict=True)
    vectors = encode(texts) * np.array(weights, np.float32)[:, None]
    return unit(np.add.reduceat(vectors, np.searchsorted(numbers, range(len(vocabulary.names)))))


def _plural(name: str) -> str:
    """The regular one. The text tower makes sense of "sheeps" too."""
    return re.sub(r"(?<=[^aeiou])y$", "ie", name) + ("es" if name.endswith(("x", "ch", "sh")) else "s")
