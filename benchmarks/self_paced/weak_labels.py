"""Self-paced schemes against batch training, on labels taken from captions.

Every learner starts from the same zero-shot detector, gets the same windows, and has its regulariser chosen on
validation photos. It is scored on other photos, against all five of their captions.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ingest.detectors.embedded import embed_photos, embed_texts, photo_names
from ingest.detectors.learning import PACE, Recipe, learn
from ingest.detectors.mentions import DESCRIBED, GROUPED, UNNAMED, mentions
from ingest.detectors.refining import average_precision
from ingest.detectors.samples import Collection, draw_samples
from ingest.detectors.start import zero_shot
from ingest.selfpaced import schemes
from vqe.bank import Bank
from vqe.siglip import Siglip
from vqe.training.captioned import read_captions
from vqe.vocabulary import read_vocabulary

TRAINING, VALIDATION, TEST = slice(0, 1200), slice(1200, 1600), slice(1600, None)
STRENGTHS = (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1)
CONCEPTS = 80
ALBUM_SIZE = 4
NO_DROPOUT = replace(PACE, keep=(1.0, 1.0))
# Each with whether confident zero-shot hits count as positives.
METHODS = {
    "batch": (Recipe(scheme=None), False),
    "batch_with_hits": (Recipe(scheme=None), True),
    "plain_self_paced": (Recipe(pace=NO_DROPOUT, curriculum=False), False),
    "well_without_hits": (Recipe(), False),
    "well_without_dropout": (Recipe(pace=NO_DROPOUT), True),
    "well_binary": (Recipe(schemes.binary), True),
    "well_logarithmic": (Recipe(schemes.logarithmic), True),
    "well_mixture": (Recipe(schemes.mixture), True),
    "default": (Recipe(), True),
}


def measure(data: Path) -> dict[str, Any]:
    """Mean average precision in percent, by kind of label and method. Gains are over the better batch learner."""
    model, vocabulary, folder = Siglip(), read_vocabulary(), data / "flickr-train"
    bank = Bank("zero-shot", vocabulary, zero_shot(vocabulary, partial(embed_texts, model)))
    collection, written = Collection.seen_by(bank, embed_photos(model, folder)), read_captions(folder)
    five, one = (mentions(vocabulary, [{"caption": written[n][:most]} for n in photo_names(folder)]) for most in (5, 1))
    enough = [(labels != UNNAMED).sum(axis=0) >= 3 for labels in (one[TRAINING], five[VALIDATION], five[TEST])]
    concepts = np.random.default_rng(0).permutation(np.flatnonzero(np.all(enough, axis=0)))[:CONCEPTS]
    start, truth = bank.detectors[concepts], five[:, concepts] != UNNAMED
    before = collection[TRAINING].margins(start)

    def quality(detectors: np.ndarray, rows: slice) -> float:
        found = collection[rows].margins(detectors).max(axis=2)
        return round(100 * float(np.mean(list(map(average_precision, found, truth[rows].T)))), 2)

    def tuned(trust: np.ndarray, recipe: Recipe, hits: bool) -> float:
        samples = list(map(partial(draw_samples, collection[TRAINING], hits=hits), before, trust.T))
        tried = (
            np.stack(list(map(partial(learn, recipe=replace(recipe, strength=s)), start, samples))) for s in STRENGTHS
        )
        return quality(max(tried, key=partial(quality, rows=VALIDATION)), TEST)

    single = one[TRAINING][:, concepts]
    tables = {}
    for kind, trust in {
        "five_captions": five[TRAINING][:, concepts],
        "one_caption": single,
        "albums": _albums(single),
    }.items():
        row = {name: tuned(trust, *method) for name, method in METHODS.items()}
        tables[kind] = row | {"gain": round(row["default"] - max(row["batch"], row["batch_with_hits"]), 2)}
    return {
        "weak_label_gain": tables["five_captions"]["gain"],
        "album_label_gain": tables["albums"]["gain"],
        "zero_shot": quality(start, TEST),
        "concepts": len(concepts),
        "tables": tables,
    }


def _albums(trust: np.ndarray) -> np.ndarray:
    """Simulates albums, whose names fit few of their photos: each run of photos shares the words of them all."""
    named = (trust == DESCRIBED).reshape(-1, ALBUM_SIZE, trust.shape[1]).any(axis=1)
    return np.repeat(named, ALBUM_SIZE, axis=0) * GROUPED
