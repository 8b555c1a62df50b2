"""Self-paced schemes against batch training, on labels taken from captions.

Every learner starts from the same zero-shot detector and has its regulariser chosen on the captions of validation
photos. It is scored on COCO's true labels, as WELL is scored on clean ones, and on the captions of other photos.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.concepts import read_objects
from ingest.detectors.embedded import embed_photos, embed_texts, photo_names
from ingest.detectors.learning import PACE, Recipe, learn
from ingest.detectors.mentions import DESCRIBED, GROUPED, UNNAMED, mentions
from ingest.detectors.refining import average_precision
from ingest.detectors.samples import Collection, Samples, draw_samples
from ingest.detectors.start import zero_shot
from ingest.selfpaced import schemes
from vqe.bank import Bank, margins
from vqe.siglip import Siglip
from vqe.training.captioned import read_captions
from vqe.vocabulary import read_vocabulary

TRAINING, VALIDATION, TEST = slice(0, 1200), slice(1200, 1600), slice(1600, None)
HELD_OUT = slice(VALIDATION.start, None)  # all of it validates when the test is COCO
STRENGTHS = (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1)
CONCEPTS, FEWEST_NAMED = 80, 3
ALBUM_SIZE = 4
NO_DROPOUT = replace(PACE, keep=(1.0, 1.0))


@dataclass(frozen=True)
class Method:
    recipe: Recipe = field(default_factory=Recipe)
    hits: bool = True  # whether confident zero-shot hits count as positives
    passes: int = 1  # each picks the pictures' windows anew, with the last one's detector
    negatives_below: float = np.inf  # a window with a higher margin is unlabelled unless its picture is a positive

    def train(self, start: np.ndarray, collection: Collection, trust: np.ndarray, strength: float) -> np.ndarray:
        """`trust` is [pictures, detectors]."""
        detectors, fit = start, partial(learn, recipe=replace(self.recipe, strength=strength))
        for _ in range(self.passes):
            drawn = map(partial(draw_samples, collection, hits=self.hits), collection.margins(detectors), trust.T)
            detectors = np.stack(list(map(fit, start, map(self._labelled, detectors, drawn))), dtype=np.float32)
        return detectors

    def _labelled(self, detector: np.ndarray, drawn: Samples) -> Samples:
        kept = drawn.positive | (margins(drawn.vectors @ detector, drawn.background) < self.negatives_below)
        return Samples(drawn.vectors[kept], drawn.background[kept], drawn.positive[kept], drawn.tiers[kept])


METHODS = {
    "batch": Method(Recipe(scheme=None), hits=False),
    "batch_with_hits": Method(Recipe(scheme=None)),
    "plain_self_paced": Method(Recipe(pace=NO_DROPOUT, curriculum=False), hits=False),
    "well_without_hits": Method(hits=False),
    "well_without_dropout": Method(Recipe(pace=NO_DROPOUT)),
    "well_binary": Method(Recipe(schemes.binary)),
    "well_logarithmic": Method(Recipe(schemes.logarithmic)),
    "well_mixture": Method(Recipe(schemes.mixture)),
    "multiple_instance": Method(passes=3),
    "positive_unlabelled": Method(negatives_below=-9.0),
    "default": Method(),
}


def measure(data: Path) -> dict[str, Any]:
    """Mean average precision in percent, by test, kind of label and method. Gains are over the better batch learner."""
    model, vocabulary, folder = Siglip(), read_vocabulary(), data / "flickr-train"
    bank = Bank("zero-shot", vocabulary, zero_shot(vocabulary, partial(embed_texts, model)))
    flickr, coco = (Collection.seen_by(bank, embed_photos(model, each)) for each in (folder, data / "coco"))
    written = read_captions(folder)
    five, one = (mentions(vocabulary, [{"caption": written[n][:most]} for n in photo_names(folder)]) for most in (5, 1))
    named = five != UNNAMED

    def compare(concepts: np.ndarray, validation: slice, test: Callable[[np.ndarray], float]) -> dict[str, Any]:
        start, single = bank.detectors[concepts], one[TRAINING][:, concepts]
        validate = partial(_quality, flickr[validation], named[validation][:, concepts].T)
        labels = {"five_captions": five[TRAINING][:, concepts], "one_caption": single, "albums": _albums(single)}
        tables: dict[str, Any] = {"concepts": len(concepts), "zero_shot": test(start)}
        for kind, trust in labels.items():
            row = {
                name: test(max(map(partial(method.train, start, flickr[TRAINING], trust), STRENGTHS), key=validate))
                for name, method in METHODS.items()
            }
            tables[kind] = row | {"gain": round(row["default"] - max(row["batch"], row["batch_with_hits"]), 2)}
        return tables

    objects, truth = read_objects(data / "coco", vocabulary)
    covered = _often(five[TRAINING], five[HELD_OUT])[objects]
    clean = compare(objects[covered], HELD_OUT, partial(_quality, coco, truth[covered]))
    some = np.random.default_rng(0).permutation(np.flatnonzero(_often(one[TRAINING], five[VALIDATION], five[TEST])))
    captions = compare(some[:CONCEPTS], VALIDATION, partial(_quality, flickr[TEST], named[TEST][:, some[:CONCEPTS]].T))
    return {
        "weak_label_gain": clean["five_captions"]["gain"],
        "caption_scored_gain": captions["five_captions"]["gain"],
        "album_label_gain": clean["albums"]["gain"],
        "scored_on_true_labels": clean,
        "scored_on_captions": captions,
    }


def _often(*labels: np.ndarray) -> np.ndarray:
    return np.all([(each != UNNAMED).sum(axis=0) >= FEWEST_NAMED for each in labels], axis=0)


def _quality(collection: Collection, truth: np.ndarray, detectors: np.ndarray) -> float:
    found = collection.margins(detectors).max(axis=2)
    return round(100 * float(np.mean(list(map(average_precision, found, truth)))), 2)


def _albums(trust: np.ndarray) -> np.ndarray:
    """Simulates albums, whose names fit few of their photos: each run of photos shares the words of them all."""
    named = (trust == DESCRIBED).reshape(-1, ALBUM_SIZE, trust.shape[1]).any(axis=1)
    return np.repeat(named, ALBUM_SIZE, axis=0) * GROUPED
