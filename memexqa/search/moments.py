"""Where in a video a filter matches."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from memexqa.search import plan
from memexqa.search.matches import Matches

if TYPE_CHECKING:
    from memexqa.search.executor import View


def find_moments(view: "View", node: plan.Filter, ids: np.ndarray) -> list[float | None]:
    return [None] * len(ids)


def match_timed(
    view: "View", node: plan.Timed, run: Callable[[plan.Filter, np.ndarray], Matches], within: np.ndarray
) -> Matches:
    return Matches.certain(within & False)
