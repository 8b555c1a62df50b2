"""What each part of retrieval adds, on photos that nothing was fitted to: Flickr8k's test photos, and COCO's."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.concepts import read_objects
from benchmarks.measuring import note
from ingest.detectors.embedded import photo_names
from ingest.detectors.refining import average_precision
from memexqa.fitting.runs import Gathered, by_example, examples_for, paired_gain
from memexqa.fitting.study import Study, Trial, study, trials_from
from memexqa.search.executor import View
from memexqa.search.fusion import QueryKind, fitted
from memexqa.search.reranking import ASKED_WEIGHT
from vqe.models import default_model
from vqe.training.captioned import read_captions

Figures = dict[str, Any]


def measure(data: Path) -> Figures:
    """Figures are mAP, except that descriptions have recall at 1. A gain comes with its paired 95% interval."""
    model, flickr, coco = default_model(), data / "flickr", data / "coco"
    vocabulary, captions = model.bank().vocabulary, read_captions(flickr)
    trials = trials_from(captions, vocabulary)
    note("Flickr8k")
    with study(model, flickr, photo_names(flickr), [trial for some in trials.values() for trial in some]) as held:
        with held.core.view() as view:
            figures = {kind: _words(view, held, kind, some) for kind, some in trials.items()}
            examples = _examples(view, held, trials["concept"])
        held.write_captions(captions)
        with held.core.view() as view:
            for kind, some in trials.items():
                figures[kind]["with_captions"] = _captioned(view, held, kind, some)
    note("COCO")
    names, (concepts, truth) = photo_names(coco), read_objects(coco, vocabulary)
    objects = [
        Trial(vocabulary.names[c], np.array(names)[row].tolist()) for c, row in zip(concepts, truth, strict=True)
    ]
    with study(model, coco, names, objects) as held, held.core.view() as view:
        on_coco = {"concept": _words(view, held, "concept", objects), "examples": _examples(view, held, objects)}
    return {"flickr": {**figures, "examples": examples}, "coco": on_coco}


def _words(view: View, held: Study, kind: QueryKind, trials: Sequence[Trial]) -> Figures:
    gathered, weights = [Gathered.of(view, held, trial) for trial in trials], fitted().weights[kind]
    steps = {"dense": (), "adapter": ("adapted",), "named_concepts": ("adapted", "named")}
    scores = {
        step: [each.ranked(view, {n: w for n, w in weights.items() if n in used}).precision() for each in gathered]
        for step, used in steps.items()
    }
    ranked, reranking = [each.ranked(view, weights) for each in gathered], fitted().reranking[kind]
    scores["query_embedding"] = [each.precision() for each in ranked]
    for method in ("mmprf", "spar"):
        scores[method] = [each.precision(reranking or ASKED_WEIGHT, method) for each in ranked]
    gains = {"fusion": ("query_embedding", "dense"), "reranking": ("spar", "query_embedding")}
    return _summary(scores, gains, firsts=kind == "description") | {"reranked_by_default": bool(reranking)}


def _captioned(view: View, held: Study, kind: QueryKind, trials: Sequence[Trial]) -> float:
    """All the evidence, when a third of the photos have a caption of their own."""
    scores = [Gathered.of(view, held, trial).ranked(view, fitted().weights[kind]).precision() for trial in trials]
    return float(_summary({"all": scores}, {}, firsts=kind == "description")["all"])


def _examples(view: View, held: Study, trials: Sequence[Trial]) -> Figures:
    """One to three right photos are given, and the others are to be found."""
    rows, weight = [], fitted().reranking["examples"]
    wholes = np.zeros((len(view.snapshot.visible), view.model.width), np.float32)
    wholes[list(held.ids.values())] = [held.parts[name][0] for name in held.ids]
    for trial, given in zip(trials, examples_for(trials), strict=True):
        alone, coupled = (by_example(view, held, trial, given, with_words) for with_words in (False, True))
        scored = view.snapshot.visible & alone.scored
        said = Gathered.of(view, held, trial).ranked(view, fitted().weights["concept"]).matches.rank[scored]
        shown, truth = alone.matches.rank[scored], alone.truth[scored]
        mean = wholes[scored] @ wholes[~alone.scored].mean(axis=0)
        rows.append(
            {
                "words": average_precision(said, truth),
                "mean_of_examples": average_precision(mean, truth),
                "examples": alone.precision(),
                "examples_reranked": alone.precision(weight or ASKED_WEIGHT),
                "late_fusion": average_precision(said / said.std() + shown / shown.std(), truth),
                "admm": coupled.precision(),
                "admm_reranked": coupled.precision(weight or ASKED_WEIGHT),
            }
        )
    gains = {"over_words": ("admm", "words"), "over_late_fusion": ("admm", "late_fusion")}
    return _summary({name: [row[name] for row in rows] for name in rows[0]}, gains) | {
        "reranked_by_default": bool(weight)
    }


def _interval(gain: float, error: float) -> str:
    return f"{gain:+.3f} ± {1.96 * error:.3f}"


def _summary(
    scores: Mapping[str, Sequence[float]], gains: Mapping[str, tuple[str, str]], firsts: bool = False
) -> Figures:
    if firsts:
        scores = {name: [float(score == 1) for score in each] for name, each in scores.items()}
    return {
        "queries": len(next(iter(scores.values()))),
        **{name: round(float(np.mean(each)), 3) for name, each in scores.items()},
        **{
            f"gain_{name}": _interval(*paired_gain(scores[after], scores[before]))
            for name, (after, before) in gains.items()
        },
    }
