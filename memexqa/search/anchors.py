"""Lets one occasion anchor another: before it, after it, during it, on the next day or on the next trip."""

from datetime import date
from typing import TYPE_CHECKING, Literal

import numpy as np

from memexqa.search import occasions, plan
from vqe.calibration import SURE

if TYPE_CHECKING:
    from memexqa.search.executor import View


def lying(relation: str, anchor: plan.Filter, visit: plan.Order | None = None) -> plan.Around:
    """`relation` is "before", "after", "during" or "same_day", or one of the first two after "day_" or "trip_"."""
    reach, _, side = relation.rpartition("_")
    direction: Literal["after", "before", "during"] = side if side in ("after", "before") else "during"  # type: ignore[assignment]
    return plan.Around(direction, anchor, visit, one_trip=reach == "trip", one_day=reach in ("day", "same"))


def around(view: "View", node: plan.Around) -> np.ndarray:
    """The mask of the items that lie so to the anchor."""
    probability, snapshot = view.run(node.anchor).probability, view.snapshot
    ids = occasions.really_dated(occasions.in_time(np.flatnonzero(probability >= SURE), snapshot), snapshot)
    if not len(ids):
        return view.mask([])
    is_stay = is_about_places(node.anchor)
    found = occasions.stays(ids, snapshot, view.timeline) if is_stay else occasions.runs_of_days(ids, snapshot)
    if node.direction == "during" and not node.visit:
        return np.isin(snapshot.days, snapshot.days[ids]) & (~snapshot.guessed | view.mask(ids))
    occasion, after = _meant(found, node, is_stay, probability), node.direction == "after"
    first, last = snapshot.days[occasion[[0, -1]]].tolist()
    if (is_stay or node.one_trip) and not node.one_day:
        first, last = _whole_trip(view, first, last)
    if node.one_trip:
        trips = [(trip.first.toordinal(), trip.last.toordinal()) for trip in view.timeline.trips]
        beyond = [number for number, trip in enumerate(trips) if (trip[0] > last if after else trip[1] < first)]
        return np.isin(view.trip_numbers, beyond[:1] if after else beyond[-1:])
    if node.direction == "during":
        inside = (snapshot.days >= first) & (snapshot.days <= last)
    elif node.one_day:
        inside = snapshot.days == (last + 1 if after else first - 1)
    elif is_stay:
        inside = snapshot.days > last if after else snapshot.days < first
    else:
        inside = (
            snapshot.taken > snapshot.taken[occasion[-1]] if after else snapshot.taken < snapshot.taken[occasion[0]]
        )
    return inside & (~snapshot.guessed | (view.mask(occasion) if node.direction == "during" else False))


def is_about_places(found: plan.Filter) -> bool:
    """Whether an occasion of it is a stay somewhere, rather than a sighting of something."""
    travel = (plan.InPlace, plan.Away, plan.Around)
    return any(isinstance(leaf, travel) for leaf in plan.leaves(found)) and not plan.ranks(found)


def _meant(found: list[np.ndarray], node: plan.Around, is_stay: bool, probability: np.ndarray) -> np.ndarray:
    """ "The wedding" is the one with the most photos, which a stray match cannot be. "After Paris" is after any visit,
    and the trip or day next to Paris is next to the latest."""
    if node.visit:
        return found[0 if node.visit == "first" else -1]
    if not is_stay:
        return max(reversed(found), key=lambda occasion: round(float(probability[occasion].sum())))
    return found[0 if node.direction == "after" and not (node.one_trip or node.one_day) else -1]


def _whole_trip(view: "View", first: int, last: int) -> tuple[int, int]:
    day = date.fromordinal(first)
    trip = next((trip for trip in view.timeline.trips if trip.first <= day <= trip.last), None)
    return (trip.first.toordinal(), max(trip.last.toordinal(), last)) if trip else (first, last)
