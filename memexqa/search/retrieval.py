"""From a query to ranked items."""

from collections.abc import Sequence

import numpy as np

from memexqa.catalog.lessons import Example
from memexqa.replies.searching import Result
from memexqa.search import plan
from memexqa.search.executor import View
from memexqa.search.language import read_search
from memexqa.search.moments import find_moments
from vqe.calibration import SHOWN
from vqe.vectors import unpack_wholes


def search(
    view: View, query: str, limit: int, cutoff: bool, examples: Sequence[Example] = ()
) -> tuple[int, list[Result]]:
    """How many items match, and the best `limit`."""
    parts = [read_search(query, view.names, view.today)] if query else []
    if examples:
        mean = unpack_wholes([example.whole for example in examples]).mean(axis=0)
        parts.append(plan.Like(tuple((mean / np.linalg.norm(mean)).tolist())))
    wanted = plan.all_of(parts)
    matches = view.run(wanted, depth=0 if cutoff else limit)
    ids = view.best_first(matches, matches.probability >= SHOWN if cutoff else matches.passes)
    best = ids[:limit]
    scored = zip(view.items(best), matches.probability[best].tolist(), find_moments(view, wanted, best), strict=True)
    return len(ids), [Result(**vars(item), score=round(score, 4), moment=moment) for item, score, moment in scored]
