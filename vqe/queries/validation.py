"""The fixed queries on which fine-tuning must do no harm. None of them was trained on."""

from collections.abc import Sequence

import numpy as np

from vqe.queries.lexicon import DATA
from vqe.queries.mining import Pair
from vqe.queries.network import Network
from vqe.queries.terms import terms

VALIDATION = DATA / "validation.tsv"  # a query, then its concepts


def write_validation(pairs: Sequence[Pair]) -> None:
    VALIDATION.write_text("".join("\t".join([pair.query, *pair.labels]) + "\n" for pair in pairs), encoding="utf-8")


def validation_map(network: Network) -> float:
    """The mean average precision with which it lists each query's concepts."""
    precisions = []
    for query, *concepts in (line.split("\t") for line in VALIDATION.read_text(encoding="utf-8").splitlines()):
        right = np.array([name in concepts for name in network.best(terms(query))], bool)
        precisions.append((right.cumsum() / np.arange(1, len(right) + 1))[right].sum() / len(concepts))
    return round(float(np.mean(precisions)), 4)
