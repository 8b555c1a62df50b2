"""Fits the calibration: single words on judged pairs of photo and concept, and descriptions on captions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ingest.detectors.samples import Collection
from ingest.tagging import Tagger
from vqe.bank import SHIPPED, Bank, margins
from vqe.calibration import DESCRIPTION_WORDS, SHOWN, Calibration, library_evidence, logit, sigmoid
from vqe.vocabulary import Vocabulary
from vqe.words import stems

JUDGED = SHIPPED.with_name("judged.tsv")
LIBRARY_SIZES = (50, 150, 400, 1000, 2400)
BREADTH = 0.9  # fitted alone, it would take in how common people and clothes are in the training photos
DESCRIPTIONS = 1000  # the first caption of so many photos
FITS, DIFFERS = 0.8, 0.4  # the share of a description's words that a photo's captions hold
FAINTEST_MARGIN = -13.0  # fainter pairs are many, and far below any cutoff
OWN_PHOTO_SHOWN = 0.96


@dataclass(frozen=True)
class Judged:
    photos: np.ndarray
    concepts: np.ndarray
    shown: np.ndarray

    @classmethod
    def read(cls, names: Sequence[str], vocabulary: Vocabulary) -> Self:
        rows = [line.split("\t") for line in JUDGED.read_text("utf-8").splitlines() if not line.startswith("#")]
        if missing := sorted({row[0] for row in rows} - set(names)):
            raise ValueError(f"The folder lacks {len(missing)} of the photos in {JUDGED.name}, such as {missing[0]}.")
        numbered = [(names.index(name), vocabulary.numbers[concept], said == "yes") for name, concept, said in rows]
        return cls(*map(np.array, zip(*numbered, strict=True)))


def logistic(features: np.ndarray, labels: np.ndarray, offset: np.ndarray | float = 0.0) -> np.ndarray:
    """Logistic regression by Newton's method, in half steps because an offset may start it far from the optimum."""
    weights, ridge = np.zeros(features.shape[1]), 0.01 * np.eye(features.shape[1])
    for _ in range(60):
        chance = sigmoid(features @ weights + offset)
        curvature = (features.T * (chance * (1 - chance))) @ features + ridge
        weights += 0.5 * np.linalg.solve(curvature, features.T @ (labels - chance) - ridge @ weights)
    return weights


def all_margins(bank: Bank, collection: Collection) -> Iterator[np.ndarray]:
    """[concepts, parts] for each picture."""
    for parts, background in zip(collection.parts, collection.background, strict=True):
        yield margins(np.asfortranarray(bank.detectors @ parts.T), background)


def concept_odds(bank: Bank, collection: Collection) -> np.ndarray:
    """[pictures, concepts], before the library's shift."""
    tagger = Tagger(bank)
    return np.stack([tagger.odds(each)[1] for each in all_margins(bank, collection)])


def fit_words(bank: Bank, collection: Collection, judged: Judged) -> Calibration:
    """The bank's calibration, with new weights for single words."""
    fitted = _fit_tags(bank, collection, judged)
    odds, rng = concept_odds(replace(bank, calibration=fitted), collection), np.random.default_rng(0)
    sizes, evidence = np.repeat(LIBRARY_SIZES, 4), []
    for size in sizes:
        others = rng.permutation(len(odds))[:size]
        for photo, concept in zip(judged.photos, judged.concepts, strict=True):
            library = odds[np.union1d(others, photo), concept]
            evidence.append(library_evidence(library, len(library)))
    own = odds[judged.photos, judged.concepts]
    shift = logistic(np.array(evidence), np.tile(judged.shown, len(sizes)), np.tile(own, len(sizes)))
    return replace(fitted, library=[_rounded(shift), fitted.library[1]])


def _fit_tags(bank: Bank, collection: Collection, judged: Judged) -> Calibration:
    """A broad concept's odds are mostly its children's, so only the others give the weights."""
    pairs = zip(all_margins(bank, collection[judged.photos]), judged.concepts, strict=True)
    tagger, parents = Tagger(bank), np.array(bank.vocabulary.parents)
    narrow = (parents[judged.concepts] >= 0) | ~np.isin(judged.concepts, parents)
    features = np.array([[each[concept].max(), tagger.rivals(each, concept), 1] for each, concept in pairs])[narrow]
    best, rivalry, constant = logistic(features, judged.shown[narrow])
    usual = rivalry * features[:, 1].mean()  # a word outside the bank has unknown rivals
    picture = [_rounded([0, best, constant + usual]), bank.calibration.picture[1]]
    return replace(bank.calibration, picture=picture, tag=_rounded([rivalry, BREADTH, -usual]))


def fit_descriptions(
    old: Calibration, collection: Collection, captions: Mapping[str, Sequence[str]], vectors: np.ndarray
) -> Calibration:
    """`vectors` are of the first photos' first captions. Photos that neither fit one nor differ are left out."""
    said = [set(stems(" ".join(texts))) for texts in captions.values()]
    asked = [set(stems(texts[0])) for texts in captions.values()][: len(vectors)]
    shared = np.array([[len(query & words) / max(len(query), 1) for words in said] for query in asked])
    found = collection.margins(vectors)
    known = ((shared >= FITS) | (shared <= DIFFERS)) & (found.max(axis=2) > FAINTEST_MARGIN)
    features = np.column_stack([found[known][:, 0], found[known].max(axis=1), np.ones(known.sum())])
    fitted = replace(old, picture=[old.picture[0], _rounded(logistic(features, shared[known] >= FITS))])

    odds, rng = fitted.odds(found, DESCRIPTION_WORDS), np.random.default_rng(0)
    evidence, offsets, labels, owns = [], [], [], []
    for size in LIBRARY_SIZES:
        others = rng.permutation(len(said))[:size]
        for query, scores in enumerate(odds):
            # Every other description is of a photo that the library holds.
            library = np.union1d(others, query) if query % 2 else np.setdiff1d(others, query)
            rows = library[known[query, library]]
            weighed = library_evidence(scores[library], len(library))
            evidence.append(np.tile(weighed, (len(rows), 1)))
            offsets.append(scores[rows])
            labels.append(shared[query, rows] >= FITS)
            owns += [[*weighed, scores[query]]] * (query % 2)
    shift = logistic(np.concatenate(evidence), np.concatenate(labels), np.concatenate(offsets))
    # Captions leave out much that a photo shows, so they give the weights but too strict a level.
    shift[-1] += logit(np.array(SHOWN)) - np.quantile(np.array(owns) @ [*shift, 1], 1 - OWN_PHOTO_SHOWN)
    return replace(fitted, library=[old.library[0], _rounded(shift)])


def _rounded(weights: Sequence[float] | np.ndarray) -> list[float]:
    return [round(float(weight), 3) for weight in weights]
