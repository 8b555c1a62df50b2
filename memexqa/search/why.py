"""Says why items were found: what each modality gave for each."""

from collections.abc import Iterator

import numpy as np

from memexqa.indexing.derived.terms import RECORDED_MODALITIES
from memexqa.search import plan
from memexqa.search.content import WRITTEN, find_written
from memexqa.search.executor import View
from memexqa.search.matches import spread
from memexqa.search.meaning import Meaning
from memexqa.search.saying import phrase
from memexqa.search.written import modalities_of
from vqe.calibration import sigmoid

FAINTEST = 0.01
LEARNED_SHOWN = 5  # of the concepts that the query embedding gives


def asked_for(node: plan.Filter) -> Iterator[plan.Content]:
    """The content that is not denied."""
    match node:
        case plan.AllOf() | plan.AnyOf():
            for part in node.parts:
                yield from asked_for(part)
        case plan.Timed():
            yield from (*asked_for(node.first), *asked_for(node.second))
        case plan.Content():
            yield node


def in_words(node: plan.Filter) -> str:
    if isinstance(node, plan.OfKind):
        return f"{node.kind}s"
    return "favourites" if isinstance(node, plan.Favourite) else phrase(node)


def leading_concepts(meaning: Meaning) -> list[tuple[str, float]]:
    return list(meaning.concept_weights.items())[: len(meaning.concepts.named) + LEARNED_SHOWN]


def explain(view: View, wanted: plan.Filter, ids: np.ndarray, more: dict[str, np.ndarray]) -> list[dict[str, float]]:
    """For each item, its highest score in 0..1 from each modality that spoke, and from `more`, which is by item id."""
    given = {name: scores[ids] for name, scores in more.items()}
    for node in asked_for(wanted):
        for name, scores in _modalities(view, node, ids):
            given[name] = np.maximum(given.get(name, 0), scores)
    return [
        {name: round(float(scores[at]), 2) for name, scores in given.items() if scores[at] >= FAINTEST}
        for at in range(len(ids))
    ]


def _modalities(view: View, node: plan.Content, ids: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    if node.modality in RECORDED_MODALITIES:
        yield node.modality, view.run(node).probability[ids]
        return
    for evidence in (evidence for each, evidence in view.gathered if each == node):
        found = {"picture": sigmoid(evidence.odds), **evidence.chances}
        concepts = [("concepts", evidence.signals[name]) for name in ("named", "learned") if name in evidence.signals]
        for name, scores in (*found.items(), *concepts):
            if name != "written":
                yield name, spread(evidence.ids, scores, len(view.snapshot.visible))[ids]
        if evidence.clicked:
            yield "clicks", sigmoid(evidence.clicked.odds[ids])
    for modality in modalities_of(node.modality):
        holders, closeness = find_written(view.meaning(node), (modality,), view.mask(ids))
        yield modality, WRITTEN * np.where(holders[ids], 1, closeness[ids])
