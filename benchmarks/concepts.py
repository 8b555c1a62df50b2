"""What each step of tagging adds, and whether scores mean what they say, on photos that nothing was fitted to."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from ingest.detectors.embedded import embed_photos, embed_texts, photo_names
from ingest.detectors.fitting import Judged
from ingest.detectors.mentions import UNNAMED, mentions
from ingest.detectors.refining import average_precision
from ingest.detectors.samples import Collection
from ingest.detectors.start import zero_shot
from ingest.tagging import Tagger
from vqe.bank import Bank
from vqe.calibration import SHOWN, SURE, library_shift, logit, sigmoid
from vqe.siglip import Siglip
from vqe.training.captioned import read_captions
from vqe.vocabulary import Vocabulary

FEWEST_PHOTOS = 3
SMALL, SMALL_LIBRARIES, COPIES = 50, 40, 1500
SUBJECT_PHOTOS, SUBJECT_SHARE = 8, 0.8
BINS = np.array([0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 1.01])
RARE_PHOTOS, RARE_DRAWS = (1, 3), 10
# Model-written, and none of them among the words that the calibration is fitted to.
JUNK = """
showed yr cover showing thing stuff really maybe usually whatever again later since often taken went got seen looked
remember happened because whose rather quite almost anyway during about towards etc approx pls thx wk hr asap btw qty
misc info idea reason policy theory amount method result issue matter option system chance effort purpose average
percent opinion decision nonsense asdf qwerty xyzzy blah lorem zzz hmm became brought thought meant kept seemed tried
wanted needed asked told gave found recent latest earlier
"""

Outcomes = tuple[np.ndarray, np.ndarray]  # probabilities, and whether each was true


@dataclass(frozen=True)
class Scored:
    """Queries' log-odds in a library, and which of them its index would hold. Both are [queries, photos]."""

    odds: np.ndarray
    posted: np.ndarray

    @classmethod
    def tagged(cls, bank: Bank, parts: np.ndarray, concepts: np.ndarray) -> Self:
        tags = [each.concepts for each in map(Tagger(bank).tag, parts)]
        stored = np.array([[each.get(bank.vocabulary.names[concept], 0) for each in tags] for concept in concepts])
        return cls(
            np.where(stored > 0, logit(stored), cls.embedded(bank, parts, bank.detectors[concepts]).odds), stored > 0
        )

    @classmethod
    def embedded(cls, bank: Bank, parts: np.ndarray, vectors: np.ndarray) -> Self:
        odds = bank.calibration.odds(Collection.seen_by(bank, parts).margins(vectors), words=1)
        return cls(odds, np.ones(odds.shape, bool))

    def search(self, query: int, rows: np.ndarray, copies: int = 1) -> np.ndarray:
        """The probabilities in a library of these photos alone."""
        found = self.odds[query, rows]
        best = np.tile(found[self.posted[query, rows]], copies)
        return sigmoid(found + library_shift(best, copies * len(rows), words=1))


def measure(data: Path, plot: Path | None = None) -> dict[str, Any]:
    """A word is asked if at least three photos of `data`/coco show it. The reliability plot is saved to `plot`."""
    model, folder = Siglip(), data / "coco"
    bank, parts = model.bank(), embed_photos(model, folder)
    concepts, truth = read_objects(folder, bank.vocabulary)

    start = Bank("zero-shot", bank.vocabulary, zero_shot(bank.vocabulary, partial(embed_texts, model)))
    before, after = (Collection.seen_by(each, parts).margins(each.detectors[concepts]) for each in (start, bank))
    scored = Scored.tagged(bank, parts, concepts)

    def searched(word: int, rows: np.ndarray, copies: int = 1) -> Outcomes:
        return scored.search(word, rows, copies), truth[word, rows]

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
        "adjustment": scored.odds,
        "library": probabilities,
    }
    ablation = {name: _ranking(scores, truth) for name, scores in steps.items()}
    return {
        "map": ablation["library"]["map"],
        "f1": round(_f1(probabilities >= SHOWN, truth), 3),
        "detectors_changed": int((np.abs(bank.detectors - start.detectors).max(axis=1) > 1e-3).sum()),
        "ablation": ablation,
        "calibration": {name: _reliability(*outcomes) for name, outcomes in libraries.items()},
        "absent": {"objects taken out": _found([scored.search(w, everything[~truth[w]]) for w in words])}
        | _absent(model, data),
        "rare": _rare(model, data / "flickr-train", concepts, scored, truth),
    }


def _absent(model: Siglip, data: Path) -> dict[str, dict[str, float]]:
    """Asks the Flickr8k test photos for junk, and for concepts that the training photos and all captions lack."""
    bank, folder = model.bank(), data / "flickr"
    parts, never = embed_photos(model, folder), Judged.read(photo_names(data / "flickr-train"), bank.vocabulary).absent
    asked = {
        "concepts": Scored.tagged(bank, parts, never[~_named(bank.vocabulary, folder)[never]]),
        "junk words": Scored.embedded(bank, parts, embed_texts(model, JUNK.split())),
    }
    return {
        f"{kind}, {size} photos": _found(
            [
                scored.search(q, rows)
                for rows in np.arange(len(parts)).reshape(-1, size)
                for q in range(len(scored.odds))
            ]
        )
        for kind, scored in asked.items()
        for size in (SMALL, len(parts))
    }


def _rare(model: Siglip, folder: Path, concepts: np.ndarray, coco: Scored, truth: np.ndarray) -> dict[str, Any]:
    """Hides a few COCO photos of a thing among the photos of `folder`, none of whose captions names it."""
    bank, rng = model.bank(), np.random.default_rng(0)
    crowd, words = (
        Scored.tagged(bank, embed_photos(model, folder), concepts),
        ~_named(bank.vocabulary, folder)[concepts],
    )
    both = Scored(np.hstack([coco.odds, crowd.odds]), np.hstack([coco.posted, crowd.posted]))
    others, figures = np.arange(truth.shape[1], both.odds.shape[1]), {}
    for count in RARE_PHOTOS:
        searches = [
            both.search(word, np.append(rng.permutation(np.flatnonzero(truth[word]))[:count], others))
            for word in np.repeat(np.flatnonzero(words), RARE_DRAWS).tolist()
        ]
        shown = np.array(searches) >= SHOWN
        figures[f"{count} among {len(others):,}"] = {
            "words": int(words.sum()),
            "recall": round(float(shown[:, :count].mean()), 3),
            "others_shown": round(float(shown[:, count:].sum(axis=1).mean()), 1),
        }
    return figures


def _named(vocabulary: Vocabulary, folder: Path) -> np.ndarray:
    """For each concept, whether any caption names it."""
    return np.any(
        mentions(vocabulary, [{"caption": each} for each in read_captions(folder).values()]) != UNNAMED, axis=0
    )


def _found(searches: list[np.ndarray]) -> dict[str, float]:
    """For searches that should find nothing."""
    figures = {
        "searches": len(searches),
        "any_shown": np.mean([each.max() >= SHOWN for each in searches]),
        "any_sure": np.mean([each.max() >= SURE for each in searches]),
        "photos_shown": np.mean([(each >= SHOWN).sum() for each in searches]),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}


def read_objects(folder: Path, vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray]:
    """The concepts that enough photos show, and which do: [concepts, photos]."""
    labels, names = json.loads((folder / "objects.json").read_bytes()), photo_names(folder)
    shown = {word: [word in labels[name] for name in names] for word in set().union(*labels.values())}
    asked = {vocabulary.find(word): row for word, row in sorted(shown.items()) if sum(row) >= FEWEST_PHOTOS}
    return np.array(list(asked), int), np.array(list(asked.values()))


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
