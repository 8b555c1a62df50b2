"""What each step of tagging adds, and whether scores mean what they say, on COCO photos that nothing was fitted to."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ingest.detectors.embedded import embed_photos, embed_texts, photo_names
from ingest.detectors.refining import average_precision
from ingest.detectors.samples import Collection
from ingest.detectors.start import zero_shot
from ingest.tagging import Tagger
from vqe.bank import Bank
from vqe.calibration import SHOWN, SURE, library_shift, logit, sigmoid
from vqe.siglip import Siglip

FEWEST_PHOTOS = 3
SMALL, SMALL_LIBRARIES, COPIES = 50, 40, 1500
SUBJECT_PHOTOS, SUBJECT_SHARE = 8, 0.8
BINS = np.array([0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 1.01])

Outcomes = tuple[np.ndarray, np.ndarray]  # probabilities, and whether each was true


def measure(data: Path, plot: Path | None = None) -> dict[str, Any]:
    """A word is asked if at least three photos of `data`/coco show it. The reliability plot is saved to `plot`."""
    model, folder = Siglip(), data / "coco"
    bank, parts, labels = model.bank(), embed_photos(model, folder), json.loads((folder / "objects.json").read_bytes())
    shown = {word: [word in labels[name] for name in photo_names(folder)] for word in set().union(*labels.values())}
    asked = {bank.vocabulary.find(word): row for word, row in sorted(shown.items()) if sum(row) >= FEWEST_PHOTOS}
    concepts, truth = np.array(list(asked), int), np.array(list(asked.values()))

    start = Bank("zero-shot", bank.vocabulary, zero_shot(bank.vocabulary, partial(embed_texts, model)))
    before, after = (Collection.seen_by(each, parts).margins(each.detectors[concepts]) for each in (start, bank))
    tags = [each.concepts for each in map(Tagger(bank).tag, parts)]
    stored = np.array([[each.get(bank.vocabulary.names[concept], 0) for each in tags] for concept in concepts])
    odds = np.where(stored > 0, logit(stored), bank.calibration.odds(after, words=1))

    def searched(word: int, rows: np.ndarray, copies: int = 1) -> Outcomes:
        found = odds[word, rows]
        shift = library_shift(np.tile(found[stored[word, rows] > 0], copies), copies * len(rows), words=1)
        return sigmoid(found + shift), truth[word, rows]

    rng, words, everything = np.random.default_rng(0), range(len(concepts)), np.arange(len(parts))
    small = [rng.permutation(everything)[:SMALL] for _ in range(SMALL_LIBRARIES)]
    subjects = {word: _mostly(truth[word], rng) for word in words if truth[word].sum() >= SUBJECT_PHOTOS}
    whole = [searched(word, everything) for word in words]
    libraries = {
        f"{SMALL} photos": _pooled([searched(word, rows) for rows in small for word in words]),
        f"{len(parts)} photos": _pooled(whole),
        f"{COPIES * len(parts):,} photos (copies)": _pooled([searched(word, everything, COPIES) for word in words]),
        "one subject: itself": _pooled([searched(word, rows) for word, rows in subjects.items()]),
        "one subject: other words": _pooled(
            [searched(w, rows) for s, rows in subjects.items() for w in words if w != s]
        ),
    }
    if plot is not None:
        _draw(libraries, plot)
    probabilities = np.array([each for each, _ in whole])
    steps = {
        "zero_shot_cosine": start.detectors[concepts] @ parts[:, 0].T,
        "background": before[..., 0],
        "regions": before.max(axis=2),
        "self_paced": after.max(axis=2),
        "adjustment": odds,
        "library": probabilities,
    }
    ablation = {name: _ranking(scores, truth) for name, scores in steps.items()}
    return {
        "map": ablation["library"]["map"],
        "f1": round(_f1(probabilities >= SHOWN, truth), 3),
        "detectors_changed": int((np.abs(bank.detectors - start.detectors).max(axis=1) > 1e-3).sum()),
        "ablation": ablation,
        "calibration": {name: _reliability(*outcomes) for name, outcomes in libraries.items()},
    }


def _mostly(subject: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    others = round(subject.sum() * (1 / SUBJECT_SHARE - 1))
    return np.concatenate([np.flatnonzero(subject), rng.permutation(np.flatnonzero(~subject))[:others]])


def _pooled(searches: list[Outcomes]) -> Outcomes:
    return np.concatenate([each for each, _ in searches]), np.concatenate([each for _, each in searches])


def _f1(found: np.ndarray, truth: np.ndarray) -> float:
    return float(np.mean(2 * (found & truth).sum(axis=1) / (found.sum(axis=1) + truth.sum(axis=1))))


def _ranking(scores: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """`best_f1` is at the one threshold that suits these photos best."""
    best = max(_f1(scores >= cut, truth) for cut in np.quantile(scores, np.linspace(0.9, 0.995, 96)))
    return {"map": round(float(np.mean(list(map(average_precision, scores, truth)))), 3), "best_f1": round(best, 3)}


def _binned(said: np.ndarray, true: np.ndarray) -> np.ndarray:
    """Rows of mean probability, share true and count. The many scores under the first bin would flatter any model."""
    bins = np.digitize(said, BINS)
    return np.array([[said[bins == n].mean(), true[bins == n].mean(), (bins == n).sum()] for n in set(bins) - {0}])


def _reliability(said: np.ndarray, true: np.ndarray) -> dict[str, float]:
    means, shares, counts = _binned(said, true).T
    figures = {
        "error": np.average(np.abs(means - shares), weights=counts),
        "shown_precision": true[said >= SHOWN].mean(),
        "shown_recall": (said[true] >= SHOWN).mean(),
        "sure_precision": true[said >= SURE].mean(),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}


def _draw(libraries: dict[str, Outcomes], plot: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "--", color="#555555", linewidth=1, label="perfect")
    for (name, outcomes), marker in zip(libraries.items(), "osD^v", strict=True):
        means, shares, _ = np.array(sorted(_binned(*outcomes).tolist())).T
        axes.plot(means, shares, marker=marker, markersize=4, label=name)
    axes.set(title="Reliability, by library", xlabel="score", ylabel="share that show the thing")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(frameon=False, loc="outside right center")
    figure.savefig(plot, dpi=90)
