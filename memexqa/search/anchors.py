"""Lets one occasion anchor another: before it, after it, during it, on the next day or on the next trip."""

from datetime import date
from typing import TYPE_CHECKING, Literal

import numpy as np

from memexqa.search import occasions, plan
from memexqa.search.arrays import is_among
from vqe.calibration import SURE

if TYPE_CHECKING:
    from memexqa.search.executor import View

_DIRECTIONS: dict[str, Literal["after", "before", "during"]] = {"after": "after", "before": "before"}
REACHES = {"day": 1, "week": 7}


def lying(relation: str, anchor: plan.Filter, visit: plan.Order | None = None) -> plan.Around:
    """`relation` is "during", "same_day", "same_trip", or "before" or "after" with or without a reach: "day_after"."""
    reach, _, side = relation.rpartition("_")
    return plan.Around(_DIRECTIONS.get(side, "during"), anchor, visit, "trip" in (reach, side), REACHES.get(reach))


def around(view: "View", node: plan.Around) -> np.ndarray:
    """The mask of the items that lie so to the anchor. One whose date is a guess can only be part of it."""
    probability, snapshot = view.run(node.anchor).probability, view.snapshot
    ids = occasions.really_dated(occasions.in_time(np.flatnonzero(probability >= SURE), snapshot), snapshot)
    if not len(ids):
        return view.mask([])
    is_stay = is_about_places(node.anchor)
    found = occasions.stays(ids, snapshot, view.timeline) if is_stay else occasions.runs_of_days(ids, snapshot)
    if node.skip >= len(found):
        return view.mask([])
    if node.direction != "during":
        return _beside(view, node, _meant(found, node, is_stay, probability), is_stay) & ~snapshot.guessed
    ids = _meant(found, node, is_stay, probability) if node.visit else ids
    inside = is_among(snapshot.days, snapshot.days[ids])
    if node.one_trip or (is_stay and node.visit):
        trips = view.trip_numbers[ids]
        inside |= is_among(view.trip_numbers + 1, trips[trips >= 0] + 1)
    return inside & ~snapshot.guessed | view.mask(ids)


def _beside(view: "View", node: plan.Around, occasion: np.ndarray, is_stay: bool) -> np.ndarray:
    days, taken, after = view.snapshot.days, view.snapshot.taken, node.direction == "after"
    first, last = days[occasion[[0, -1]]].tolist()
    if node.days:
        apart = days - last if after else first - days
        return (apart > 0) & (apart <= node.days)
    if not (is_stay or node.one_trip):
        return taken > taken[occasion[-1]] if after else taken < taken[occasion[0]]
    first, last = _whole_trip(view, first, last)
    if not node.one_trip:
        return days > last if after else days < first
    trips = [(trip.first.toordinal(), trip.last.toordinal()) for trip in view.timeline.trips]
    beyond = [number for number, trip in enumerate(trips) if (trip[0] > last if after else trip[1] < first)]
    return view.trip_numbers == beyond[0 if after else -1] if beyond else view.mask([])


def is_about_places(found: plan.Filter) -> bool:
    """Whether an occasion of it is a stay somewhere, rather than a sighting of something."""
    travel = (plan.InPlace, plan.Away, plan.Around)
    return any(isinstance(leaf, travel) for leaf in plan.leaves(found)) and not plan.ranks(found)


def _meant(found: list[np.ndarray], node: plan.Around, is_stay: bool, probability: np.ndarray) -> np.ndarray:
    """ "The wedding" is the one with the most photos, which a stray match cannot be. "After Paris" is after any visit,
    and the trip or day next to Paris is next to the latest."""
    if node.visit:
        return found[node.skip if node.visit == "first" else -1 - node.skip]
    if not is_stay:
        return max(reversed(found), key=lambda occasion: round(float(probability[occasion].sum())))
    return found[0 if node.direction == "after" and not (node.one_trip or node.days) else -1]


def _whole_trip(view: "View", first: int, last: int) -> tuple[int, int]:
    day = date.fromordinal(first)
    trip = next((trip for trip in view.timeline.trips if trip.first <= day <= trip.last), None)
    return (trip.first.toordinal(), max(trip.last.toordinal(), last)) if trip else (first, last)
