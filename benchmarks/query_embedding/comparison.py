"""Retrieval by concepts alone. Every method gives weighted concepts, and the index's BM25 ranks the photos."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from memexqa.search.clicks.pretraining.captions import Use, is_long, scored_queries
from memexqa.search.clicks.pretraining.photos import Photos
from vqe.bank import Bank
from vqe.queries.generation import MATCHING, NEVER, Matching, match
from vqe.queries.network import KINDS, Kind, shipped_network
from vqe.queries.phrases import Phrase, read_phrases
from vqe.queries.terms import query_key, terms

WORDNET, WORD_VECTOR, MOST = (0.8, 0.9, 0.95, 1.0), (0.3, 0.4, 0.5, 0.6), (1, 3, 6)
BASELINES = {
    "exact": [Matching(NEVER, NEVER)],
    "wordnet": [Matching(least, NEVER, most) for least, most in product(WORDNET, MOST[:2])],
    "word_embedding": [Matching(NEVER, least, most) for least, most in product(WORD_VECTOR, MOST)],
    "all_matchers": [Matching(*setting) for setting in product(WORDNET[-2:], WORD_VECTOR[:3], MOST[1:])],
}
INEXACT_SHARES = (0.12, 0.25, 0.5, 1.0)  # of a baseline's inexact matches, beside its exact ones
NAMED_SHARES = (1.0, 1.5, 2.0, 3.0)  # of the matchers' concepts, beside a network's
RESAMPLES = 2000


@dataclass
class Queries:
    photos: Photos
    texts: list[str]
    relevant: np.ndarray  # [queries, photos]
    clusters: np.ndarray  # queries about one photo are resampled together

    def precisions(self, scores: np.ndarray) -> np.ndarray:
        """Each query's average precision."""
        found = np.take_along_axis(self.relevant, np.argsort(-scores, axis=1, kind="stable"), axis=1)
        return (found * found.cumsum(axis=1) / np.arange(1, found.shape[1] + 1)).sum(axis=1) / found.sum(axis=1)


@dataclass
class Scorer:
    """Scores are [queries, photos]."""

    bank: Bank
    queries: Queries

    @cached_property
    def _phrases(self) -> list[list[Phrase]]:
        return [read_phrases(text, self.bank.vocabulary).phrases for text in self.queries.texts]

    @cached_property
    def exact(self) -> np.ndarray:
        return self.matched(BASELINES["exact"][0])

    def matched(self, matching: Matching) -> np.ndarray:
        found = {phrase: match(self.bank, [phrase], matching) for phrase in set().union(*self._phrases)}
        weakest_first = (sorted((c.weight, c.name) for p in phrases for c in found[p]) for phrases in self._phrases)
        return self._scores([{name: weight for weight, name in concepts} for concepts in weakest_first])

    def learned(self, kind: Kind) -> np.ndarray:
        said = (" ".join(phrase.words for phrase in phrases) for phrases in self._phrases)
        return self._scores([shipped_network(kind).best(terms(text)) for text in said])

    def _scores(self, concepts: list[dict[str, float]]) -> np.ndarray:
        return self.queries.photos.weights(concepts) @ self.queries.photos.bm25.T


def caption_queries(photos: Photos, trained: Collection[str], each: int) -> Queries:
    """A caption should find its own photo."""
    texts = [(text, at) for at, written in enumerate(photos.captions.values()) for text in written[:each]]
    fresh = [(text, at) for text, at in texts if is_long(text) and query_key(text) not in trained]
    own = np.array([at for _, at in fresh])
    return Queries(photos, [text for text, _ in fresh], own[:, None] == np.arange(len(photos.captions)), own)


def phrase_queries(photos: Photos, trained: Collection[str], use: Use) -> Queries:
    """A phrase should find the photos of which some caption has all its words."""
    found = {
        text: held for text, held in scored_queries(photos.captions, use).items() if query_key(text) not in trained
    }
    relevant = np.array([[photo in held for photo in photos.captions] for held in found.values()])
    return Queries(photos, list(found), relevant, np.arange(len(found)))


@dataclass
class Comparison:
    test: Queries
    precisions: dict[str, np.ndarray]  # by method, of each test query
    settings: dict[str, dict[str, float]]
    validated: dict[Kind, float]  # each network's mAP on the validation queries

    def figures(self, network: Kind) -> dict[str, Any]:
        means = {name: round(float(each.mean()), 4) for name, each in self.precisions.items()}
        best = max(BASELINES, key=means.__getitem__)
        figures = {"queries": len(self.test.texts), "map": means, "best_baseline": best, "settings": self.settings}
        for figure, baseline in (("vs_exact", "exact"), ("vs_best_baseline", best)):
            ratio, interval = _ratio(self.precisions[network], self.precisions[baseline], self.test.clusters)
            figures |= {figure: ratio, f"{figure}_95": interval}
        return figures


def compare(bank: Bank, validation: Queries, test: Queries) -> Comparison:
    """Every setting is chosen on `validation`."""
    tuning, scoring = Scorer(bank, validation), Scorer(bank, test)
    precisions, settings, validated = {}, {}, {}
    for name, choices in BASELINES.items():
        _, matching, share = max(_baselines(tuning, choices), key=lambda tried: tried[0])
        settings[name] = {key: value for key, value in asdict(matching).items() if value != NEVER} | {"share": share}
        precisions[name] = test.precisions(scoring.exact + share * (scoring.matched(matching) - scoring.exact))
    tuning_named, named = tuning.matched(MATCHING), scoring.matched(MATCHING)
    for kind in KINDS:
        own = tuning.learned(kind)
        validated[kind], share = max((validation.precisions(own + s * tuning_named).mean(), s) for s in NAMED_SHARES)
        settings[kind], learned = {"share": share}, scoring.learned(kind)
        precisions[f"{kind}_alone"] = test.precisions(learned)
        precisions[kind] = test.precisions(learned + share * named)
    return Comparison(test, precisions, settings, validated)


def _baselines(scorer: Scorer, choices: list[Matching]) -> Iterator[tuple[float, Matching, float]]:
    for matching in choices:
        inexact = scorer.matched(matching) - scorer.exact
        for share in INEXACT_SHARES:
            yield scorer.queries.precisions(scorer.exact + share * inexact).mean(), matching, share


def _ratio(own: np.ndarray, other: np.ndarray, clusters: np.ndarray) -> tuple[float, list[float]]:
    """Of the means, and its 95% interval by a paired bootstrap."""
    sums = np.stack([np.bincount(clusters, each) for each in (own, other)])
    drawn = sums[:, np.random.default_rng(0).integers(sums.shape[1], size=(RESAMPLES, sums.shape[1]))].sum(axis=-1)
    return round(float(own.sum() / other.sum()), 3), np.quantile(drawn[0] / drawn[1], (0.025, 0.975)).round(3).tolist()
