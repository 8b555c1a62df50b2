"""Where in a video a filter matches."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from memexqa.catalog.key_frames import read_key_frames
from memexqa.errors import BadInput
from memexqa.indexing.derived.terms import RECORDED_MODALITIES
from memexqa.search import plan
from memexqa.search.matches import Matches
from memexqa.search.quoting import Span
from memexqa.search.recorded import plain_spans, recorded_spans
from memexqa.search.seen import Scale
from vqe.calibration import SHOWN, logit, sigmoid
from vqe.vectors import project

if TYPE_CHECKING:
    from memexqa.search.executor import View

Spans = dict[int, list[Span]]  # by item
Run = Callable[[plan.Filter, np.ndarray], Matches]

NEARLY_BEST = 1.5  # log-odds below a video's best frame, down to which others show the thing too
MOST_PAIRED = 200  # of one video's spans
MOST_TIMED = 7  # inside one another, since each repeats the work of those within it


def find_moments(view: "View", node: plan.Filter, ids: np.ndarray) -> list[float | None]:
    """For each item, the second at which its best match begins. None for a photo, or if nothing in it is sought."""
    videos = ids[view.snapshot.videos[ids]].tolist()
    spans = _spans(view, node, videos) if videos and plan.ranks(node) else {}
    best = {item: max(some, key=lambda span: span.score).start for item, some in spans.items() if some}
    return [None if (start := best.get(item)) is None else round(start + 0.004, 2) for item in ids.tolist()]


def match_timed(view: "View", node: plan.Timed, run: Run, within: np.ndarray) -> Matches:
    """Each side must be found in a video as a search for it alone would find it, and then in the right place."""
    if sum(isinstance(inner, plan.Timed) for inner in plan.nodes(node)) > MOST_TIMED:
        raise BadInput(f"At most {MOST_TIMED + 1} things can be put in order.")
    within = run(plan.OfKind("video"), within).passes
    both = run(node.first, within) & run(node.second, within)
    held = _spans(view, node, np.flatnonzero(both.probability >= SHOWN).tolist())
    fits = view.mask([item for item, spans in held.items() if spans])
    return Matches(within, both.probability * fits, np.where(fits, both.rank, both.rank.min() - 1))


def _spans(view: "View", node: plan.Filter, videos: list[int]) -> Spans:
    match node:
        case plan.Timed():
            first, second = (_spans(view, side, videos) for side in (node.first, node.second))
            return {n: list(paired(first.get(n, []), second.get(n, []), node.window_seconds)) for n in videos}
        case plan.AnyOf():
            return _pooled([_spans(view, part, videos) for part in node.parts])
        case plan.AllOf() if plan.OfKind("photo") not in node.parts:
            sides = [_spans(view, part, videos) for part in node.parts if plan.ranks(part)]
            return {item: _together([side[item] for side in sides if side.get(item)]) for item in videos}
        case plan.Content(modality=modality) if modality in RECORDED_MODALITIES:
            return recorded_spans(view.connection, view.snapshot, modality, node.text, view.mask(videos))
        case plan.Content(modality="any" | "visual" | "text"):
            found: list[Spans] = []
            if node.modality != "visual":
                found += plain_spans(view.connection, view.snapshot, node.text, view.mask(videos)).values()
            if node.modality != "text":
                taught = (meaning := view.meaning(node)).learned.taught
                scale = taught.scores if taught else partial(view.model.bank().scores, words=meaning.length)
                seen = _seen(view, videos, meaning.direction, scale)
                # Where the words are said or shown, a picture counts only if it is a match of its own.
                told = {item for spans in found for item in spans}
                found.append({n: [s for s in some if n not in told or s.score >= SHOWN] for n, some in seen.items()})
            return _pooled(found)
        case plan.Like():
            return _seen(view, videos, np.array(node.vector, np.float32), lambda cosines, _: logit(cosines.max(axis=1)))
    return {}


def paired(first: list[Span], second: list[Span], window_seconds: float | None) -> Iterator[Span]:
    """A span over each pair that is in order or, given a window, no further apart than that."""
    for a in _timed(first):
        for b in _timed(second):
            gap = max(b[0] - a[1], a[0] - b[1], 0)
            if a[1] <= b[0] if window_seconds is None else gap <= window_seconds:
                yield Span(min(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]))


def _timed(spans: list[Span]) -> list[tuple[float, float, float]]:
    best = sorted(spans, key=lambda span: -span.score)[:MOST_PAIRED]
    return [(start, end, score) for start, end, score in best if start is not None and end is not None]


def _together(sides: list[list[Span]]) -> list[Span]:
    """Where they all overlap, or failing that wherever any is."""
    shared = sides[0] if sides else []
    for side in sides[1:]:
        pairs = ((a, b) for a in _timed(shared) for b in _timed(side) if a[0] < b[1] and b[0] < a[1])
        shared = [Span(max(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2])) for a, b in pairs]
    return shared or [span for side in sides for span in side]


def _pooled(sides: list[Spans]) -> Spans:
    return {item: [span for side in sides for span in side.get(item, ())] for item in set().union(*sides)}


def _seen(view: "View", videos: list[int], direction: np.ndarray, scale: Scale) -> Spans:
    """Each video's best frames, however poor they are."""
    found = {}
    for item, frames in read_key_frames(view.connection, videos, view.model.id).items():
        cosines = project([frame.whole for frame in frames], [frame.regions for frame in frames], direction)
        backgrounds = np.stack([np.frombuffer(frame.background, "<f2") for frame in frames]).astype(np.float32)
        odds = scale(cosines, backgrounds)
        kept = np.flatnonzero(odds >= min(odds.max() - NEARLY_BEST, NEARLY_BEST)).tolist()
        found[item] = [Span(frames[n].start, frames[n].end, float(sigmoid(odds[n].astype(float)))) for n in kept]
    return found
