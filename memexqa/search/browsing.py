"""The groups that a library falls into."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from memexqa.catalog import browsing
from memexqa.replies.browsing import Completion, ConceptGroup, Memory, Town, Trip
from memexqa.search import occasions
from memexqa.search.arrays import Groups, is_among
from memexqa.search.pages import page
from memexqa.search.tally import claimant, claims_of
from vqe.words import words

if TYPE_CHECKING:
    from memexqa.search.executor import View

TILES_OF_A_MEMORY = 12
TOWNS_IN_A_NAME = 2


@dataclass(frozen=True)
class Named:
    """The items of a person or an album."""

    name: str
    size: int
    cover: int
    first: date
    last: date


def named(view: "View", field: str) -> list[Named]:
    """The latest first."""
    names, ids, which = view.snapshot.labellings(field)
    groups = Groups(ids, which)
    covers = claimant(groups.reduced(np.minimum, claims_of(view.snapshot, groups.ids)))
    days = view.snapshot.days[groups.ids]
    spans = (map(date.fromordinal, groups.reduced(end, days).tolist()) for end in (np.minimum, np.maximum))
    found = map(Named, names, groups.sizes.tolist(), covers.tolist(), *spans)
    return sorted(found, key=lambda one: one.last, reverse=True)


def towns(view: "View") -> list[Town]:
    """Those with most items first."""
    found = sorted(view.towns.values(), key=lambda town: (-town.size, [name or "" for name in town.locality]))
    covers = browsing.uids_of(view.connection, (town.cover for town in found))
    return [
        Town(town.locality.city, town.locality.region, town.country, town.size, covers[town.cover]) for town in found
    ]


def trips(view: "View") -> list[Trip]:
    """The latest first, each named for the towns with most of its photos."""
    tally, numbers = view.tally, view.timeline.trip_numbers(view.tally.days)
    rows = np.flatnonzero(~tally.guessed & (numbers >= 0))
    # With a tie, the earlier day leads, and then the order of the alphabet.
    alphabet = np.unique(
        [f"{place.city or ''}\t{place.country or ''}" for place in view.snapshot.localities], return_inverse=True
    )[1]
    rows = rows[np.lexsort((alphabet[tally.towns[rows]], tally.days[rows]))]
    during = occasions.grouped(rows, numbers[rows])[::-1]
    best = claimant(tally.claims[[some[tally.sizes[some].argmax()] for some in during]]).tolist()
    covers, found = browsing.uids_of(view.connection, best), []
    for some, cover in zip(during, best, strict=True):
        trip, countries = view.timeline.trips[numbers[some[0]]], _commonest(view, some, "country")
        name = " and ".join((_commonest(view, some, "city") or countries)[:TOWNS_IN_A_NAME]) or "At sea"
        count = int(tally.sizes[some].sum())
        found.append(Trip(f"{trip.first}_{trip.last}", name, trip.first, trip.last, countries, count, covers[cover]))
    return found


def _commonest(view: "View", rows: np.ndarray, field: str) -> list[str]:
    counts: Counter[str] = Counter()
    for town, size in zip(view.tally.towns[rows].tolist(), view.tally.sizes[rows].tolist(), strict=True):
        counts[getattr(view.snapshot.localities[town], field)] += size
    return [name for name, _ in counts.most_common() if name]


def memories(view: "View", today: date) -> list[Memory]:
    """The same day in earlier years, the latest first. The 29th of February comes round on the 28th too."""
    same, snapshot = {(today.month, today.day)}, view.snapshot
    if same == {(2, 28)} and date.fromordinal(today.toordinal() + 1).month == 3:
        same.add((2, 29))
    calendar = map(date.fromordinal, snapshot.calendar.tolist())
    days = [day.toordinal() for day in calendar if day.year < today.year and (day.month, day.day) in same]
    ids, found = np.flatnonzero(is_among(snapshot.days, days) & ~snapshot.guessed), []
    for some in occasions.grouped(ids, -snapshot.days[ids]):
        tiles = page(view.connection, snapshot, view.mask(some), TILES_OF_A_MEMORY).tiles
        found.append(Memory(date.fromordinal(snapshot.days[some[0]]), len(some), tiles))
    return found


class Completions:
    """The names in a library, by their words."""

    def __init__(self, view: "View", concepts: list[ConceptGroup]) -> None:
        places: Counter[str] = Counter()
        for town in towns(view):
            places.update(dict.fromkeys(filter(None, (town.city, town.region, town.country)), town.count))
        known = [
            *(Completion("person", one.name, one.size) for one in named(view, "person")),
            *(Completion("place", name, count) for name, count in places.items()),
            *(Completion("album", one.name, one.size) for one in named(view, "album")),
            *(Completion("concept", group.name, group.count) for group in concepts),
        ]
        known.sort(key=lambda completion: -completion.count)
        self._named = [(_spaced(completion.name), completion) for completion in known]

    def of(self, typed: str, limit: int) -> list[Completion]:
        """Names that begin with it, and then those with a later word that does."""
        start = _spaced(typed)
        holding = [(spaced, completion) for spaced, completion in self._named if start in spaced]
        holding.sort(key=lambda pair: not pair[0].startswith(start))
        return [completion for _, completion in holding[:limit]]


def _spaced(name: str) -> str:
    return " " + " ".join(words(name))
