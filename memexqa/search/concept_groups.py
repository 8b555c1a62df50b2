"""The items that more likely than not show a concept."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from memexqa.catalog import lessons
from memexqa.catalog.browsing import uids_of
from memexqa.catalog.listing import concepts_in
from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.replies.browsing import ConceptGroup
from memexqa.search.plan import Content
from vqe.calibration import SURE

if TYPE_CHECKING:
    from memexqa.search.executor import View

MOST_FOLLOWED = 5000  # changed items; beyond that, reading every concept again is as quick


class Showing(NamedTuple):
    ids: np.ndarray
    likeliest: int  # 0 if there are none


Tagged = dict[str, Showing]


def showing(view: "View", concept: str) -> Showing:
    vocabulary = view.model.bank().vocabulary
    number = vocabulary.find(concept)
    if number is not None and not lessons.read_lesson(view.connection, lessons.concept_key(concept, vocabulary)):
        return _tagged(view.snapshot, vocabulary.names[number])
    matches = view.run(Content(concept, "visual"))
    sure = matches.probability >= SURE
    return Showing(np.flatnonzero(sure), int(view.best_first(matches, sure, 1).max(initial=0)))


def read_tagged(view: "View", last: tuple[Snapshot, Tagged] | None) -> Tagged:
    """Of every concept of the bank. Only those of the items that changed since the `last` time are read again."""
    snapshot = view.snapshot
    before, tagged = last or (None, {})
    stale: Iterable[str] = view.model.bank().vocabulary.names
    if before and before.sequence < snapshot.sequence and len(changed := snapshot.unlike(before)) <= MOST_FOLLOWED:
        is_changed, now = snapshot.mask(changed), concepts_in(view.connection, changed.tolist())
        stale = [name for name, old in tagged.items() if name in now or is_changed.take(old.ids).any()]
    return tagged | {name: _tagged(snapshot, name) for name in stale}


def concept_groups(view: "View", tagged: Tagged) -> list[ConceptGroup]:
    """Those that some item shows, the commonest first."""
    vocabulary, found, taught = view.model.bank().vocabulary, dict(tagged), {}
    for lesson in lessons.list_lessons(view.connection):
        number = vocabulary.find(lesson.name)
        if number is not None or lesson.examples:
            name = lesson.name if number is None else vocabulary.names[number]
            found[name], taught[name] = showing(view, name), bool(lesson.examples)
    covers = uids_of(view.connection, (best for _, best in found.values()))
    groups = (
        ConceptGroup(name, len(ids), covers[best], taught.get(name, False))
        for name, (ids, best) in found.items()
        if best
    )
    return sorted(groups, key=lambda group: (-group.count, group.name))


def _tagged(snapshot: Snapshot, name: str) -> Showing:
    ids, scores = snapshot.postings("visual", name)
    sure = ids[scores >= SURE].astype(np.uint32)
    return Showing(sure, int(ids[scores == scores.max()].min()) if len(sure) else 0)
