"""Fits the calibration: single words on judged pairs of photo and concept, and descriptions on captions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ingest.detectors.samples import Collection
from ingest.tagging import Tagger
from vqe.bank import SHIPPED, Bank, margins
from vqe.calibration import DESCRIPTION_WORDS, FITTED_SIZES, SHOWN, Calibration, Hits, logit, sigmoid
from vqe.vocabulary import Vocabulary
from vqe.words import stems

JUDGED = SHIPPED.with_name("judged.tsv")
DRAWS = 4  # libraries of each size
PRESENT = 400  # concepts asked of each, beside the absent ones and the vague words
CAUTION = 1.0  # taken from the log-odds of presence, as finding what is not there misleads more than a faint hit helps
# Model-written: words that no photo shows.
VAGUE = """
ability actually advice although apart basis belief cause certain concern context decided depends detail differ else
enough entire example except fact forgot former further general guess however indeed instance intend itself known
least likely mainly manner meaning mention merely mostly neither nor notion occur otherwise perhaps possible previous
probably regard relevant said several shall simply somehow sort suppose therefore though thus unless upon various
viewed whether ago avg dept est fyi imo mins nvm qwer tbd vs wks
"""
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
    absent: np.ndarray  # concepts that none of the photos shows

    @classmethod
    def read(cls, names: Sequence[str], vocabulary: Vocabulary) -> Self:
        rows = [line.split("\t") for line in JUDGED.read_text("utf-8").splitlines() if not line.startswith("#")]
        if missing := sorted({row[0] for row in rows} - set(names)):
            raise ValueError(f"The folder lacks {len(missing)} of the photos in {JUDGED.name}, such as {missing[0]}.")
        photos = np.array([names.index(name) for name, _, _ in rows])
        concepts = np.array([vocabulary.numbers[concept] for _, concept, _ in rows])
        said = np.array([row[2] for row in rows])
        pairs = said != "never"
        return cls(photos[pairs], concepts[pairs], said[pairs] == "yes", concepts[~pairs])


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


def fit_words(bank: Bank, collection: Collection, judged: Judged, named: np.ndarray, vague: np.ndarray) -> Calibration:
    """The bank's calibration, with new weights for single words.

    `named` [pictures, concepts] is what the captions mention, and `vague` holds the vectors of VAGUE.
    """
    fitted = _fit_tags(bank, collection, judged)
    odds, rng = concept_odds(replace(bank, calibration=fitted), collection), np.random.default_rng(0)
    absent = np.column_stack([odds[:, judged.absent], fitted.odds(collection.margins(vague), words=1).T])
    presence, holds, evidence, pairs = [], [], [], []
    for size in np.repeat(FITTED_SIZES, DRAWS):
        rows = rng.permutation(len(odds))[:size]
        present = odds[rows][:, rng.choice(np.flatnonzero(named[rows].any(axis=0)), PRESENT)]
        for there, queries in ((True, present), (False, absent[rows])):
            presence += [Hits.among(each, size).of_presence() for each in queries.T]
            holds += [there] * queries.shape[1]
        for pair, (photo, concept) in enumerate(zip(judged.photos, judged.concepts, strict=True)):
            others = rows[rows != photo]
            if named[others, concept].any():  # known to be present, whatever the judged photo shows
                evidence.append(Hits.among(odds[np.append(others, photo), concept], len(others) + 1).of_word())
                pairs.append(pair)
    gate = logistic(np.array(presence), np.array(holds))
    gate[-1] -= CAUTION
    word = logistic(np.array(evidence), judged.shown[pairs], odds[judged.photos, judged.concepts][pairs])
    return replace(fitted, presence=_rounded(gate), word=_rounded(word))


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
    for size in FITTED_SIZES[1:]:
        others = rng.permutation(len(said))[:size]
        for query, scores in enumerate(odds):
            # Every other description is of a photo that the library holds.
            library = np.union1d(others, query) if query % 2 else np.setdiff1d(others, query)
            rows = library[known[query, library]]
            weighed = Hits.among(scores[library], len(library)).of_description()
            evidence.append(np.tile(weighed, (len(rows), 1)))
            offsets.append(scores[rows])
            labels.append(shared[query, rows] >= FITS)
            owns += [[*weighed, scores[query]]] * (query % 2)
    shift = logistic(np.concatenate(evidence), np.concatenate(labels), np.concatenate(offsets))
    # Captions leave out much that a photo shows, so they give the weights but too strict a level.
    shift[-1] += logit(np.array(SHOWN)) - np.quantile(np.array(owns) @ [*shift, 1], 1 - OWN_PHOTO_SHOWN)
    return replace(fitted, description=_rounded(shift))


def _rounded(weights: Sequence[float] | np.ndarray) -> list[float]:
    return [round(float(weight), 3) for weight in weights]
