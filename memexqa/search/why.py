"""Says why items were found: what each modality gave for each."""

from collections.abc import Iterator

import numpy as np

from memexqa.search import plan
from memexqa.search.content import WRITTEN, find_written, gather
from memexqa.search.executor import View
from memexqa.search.meaning import Meaning
from memexqa.search.saying import phrase
from memexqa.search.seen import Pictures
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
    if node.modality in ("speech", "sound", "print"):
        yield node.modality, view.run(node).probability[ids]
        return
    pictures, meaning = (
        Pictures(view.connection, view.snapshot, view.model, view.mask(ids), len(ids)),
        view.meaning(node),
    )
    evidence = gather(pictures, meaning, also=ids.tolist())
    at = np.searchsorted(evidence.ids, ids)
    yield "picture", sigmoid(evidence.odds[at])
    yield from (("concepts", evidence.signals[name][at]) for name in ("named", "learned") if name in evidence.signals)
    yield from ((name, chance[at]) for name, chance in evidence.chances.items() if name != "written")
    if evidence.clicked:
        yield "clicks", sigmoid(evidence.clicked.odds[ids])
    for modality in modalities_of(node.modality):
        holders, closeness = find_written(pictures, meaning, (modality,))
        yield modality, WRITTEN * np.where(holders[ids], 1, closeness[ids])
