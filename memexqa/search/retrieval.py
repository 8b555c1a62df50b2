"""From a query to ranked items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memexqa.indexing.derived.terms import RECORDED_MODALITIES
from memexqa.replies.searching import Order, Result, SearchReply, Why
from memexqa.search import plan
from memexqa.search.alike import likeness, match_alike, seen_in
from memexqa.search.arrays import greatest_first
from memexqa.search.executor import View
from memexqa.search.fusion import fitted
from memexqa.search.language import read_search
from memexqa.search.matches import Matches
from memexqa.search.meaning import Meaning
from memexqa.search.moments import find_moments
from memexqa.search.reranking import ASKED_WEIGHT, POOL, Reranking
from memexqa.search.seen import Quota
from memexqa.search.why import asked_for, explain, in_words, leading_concepts
from vqe.calibration import SHOWN, sigmoid


@dataclass(frozen=True)
class Request:
    query: str
    examples: Sequence[np.ndarray]  # each [frames, parts, width]
    page: slice
    cutoff: bool
    order: Order
    why: bool
    rerank: bool | None  # None leaves it to the kind of query
    thorough: bool  # whether every match is found, whatever the page


def search(view: View, request: Request) -> SearchReply:
    """The reply's time is left for the caller to fill in."""
    wanted = read_search(request.query, view.names, view.today) if request.query else plan.EVERYTHING
    examples, quota = request.examples, Quota()
    may_stop = request.cutoff and request.order != "date" and not request.thorough
    depth = 0 if request.cutoff else max(request.page.stop, POOL)
    if examples:
        matches = match_alike(view, wanted, examples, depth)
    else:
        matches = view.run(wanted, depth, quota=quota if may_stop else None)
    chosen = matches.probability >= SHOWN if request.cutoff else matches.passes
    ids, reranking = _in_order(view, wanted, request, matches, chosen)
    if quota.is_met and request.page.stop >= np.count_nonzero(chosen):
        # The rest come after those that earlier pages showed, so that none is shown twice or never.
        matches, quota.is_met = view.run(wanted), False
        rest = (matches.probability >= SHOWN) & ~chosen
        ids, chosen = np.append(ids, view.best_first(matches, rest, request.page.stop)), chosen | rest
    page, whole = ids[request.page], plan.all_of([wanted, likeness(examples)]) if examples else wanted
    reasons = _reasons(view, whole, page, reranking) if request.why else [None] * len(page)
    found = zip(
        view.items(page), matches.probability[page].tolist(), find_moments(view, whole, page), reasons, strict=True
    )
    return SearchReply(
        request.query,
        total=int(np.count_nonzero(chosen)),
        took_ms=0,
        results=[Result(**vars(item), score=round(score, 4), moment=at, why=gave) for item, score, at, gave in found],
        corrected=_corrected(view, wanted),
        why=_why(view, whole, reranking is not None) if request.why else None,
        more=quota.is_met,
    )


def _in_order(
    view: View, wanted: plan.Filter, request: Request, matches: Matches, chosen: np.ndarray
) -> tuple[np.ndarray, Reranking | None]:
    """The ids of the mask `chosen`, at least to the page's end."""
    if request.order == "date":
        ids = np.flatnonzero(chosen)
        return ids[greatest_first([view.snapshot.taken[ids], matches.rank[ids]], request.page.stop)], None
    ids = view.best_first(matches, chosen, max(request.page.stop, POOL))
    if request.page.start >= min(request.page.stop, POOL):
        return ids, None
    return _reranked(view, [view.meaning(part) for part in seen_in(wanted)], request, matches, ids)


def _reranked(
    view: View, words: list[Meaning], request: Request, matches: Matches, ids: np.ndarray
) -> tuple[np.ndarray, Reranking | None]:
    """Only a search for one thing, as the results of "cat OR dog" are not meant to resemble each other.

    What the owner taught, corrected or clicked on stays in the order that follows from it.
    """
    if request.rerank is False or not (request.examples or len(words) == 1):
        return ids, None
    weight = fitted().reranking["examples" if request.examples else words[0].kind] or ASKED_WEIGHT * bool(
        request.rerank
    )
    clicked = {node for node, evidence in view.gathered if evidence.clicked}
    if not weight or any(each.lesson or each.node in clicked for each in words):
        return ids, None
    reranking = Reranking.learn(view, matches, ids, words[0].concept_weights if words else {})
    return (reranking.reorder(matches, ids, weight * reranking.spar) if reranking else ids), reranking


def _corrected(view: View, wanted: plan.Filter) -> dict[str, str]:
    contents = (leaf for leaf in plan.leaves(wanted) if isinstance(leaf, plan.Content))
    spelled = (view.meaning(leaf).spelled for leaf in contents if leaf.modality not in RECORDED_MODALITIES)
    return {typed: read for each in spelled for typed, read in each.corrected.items()}


def _why(view: View, wanted: plan.Filter, reranked: bool) -> Why:
    seen = [view.meaning(leaf) for leaf in asked_for(wanted) if leaf.is_visual]
    concepts = {name: round(weight, 2) for meaning in seen for name, weight in leading_concepts(meaning)}
    return Why([in_words(part) for part in plan.conjuncts(wanted)], concepts, reranked)


def _reasons(
    view: View, wanted: plan.Filter, ids: np.ndarray, reranking: Reranking | None
) -> Sequence[dict[str, float] | None]:
    more = {}
    if like := next((part for part in plan.conjuncts(wanted) if isinstance(part, plan.Like)), None):
        more["examples"] = view.run(like).probability
    if reranking:
        more["reranking"] = np.zeros(len(view.snapshot.visible))
        more["reranking"][reranking.ids] = sigmoid(2 * reranking.spar)
    return explain(view, wanted, ids, more)
