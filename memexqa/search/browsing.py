"""The groups that a library falls into, and the conditions that pick one out."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import ColumnElement, Connection, Row

from ingest.record import Kind
from memexqa.catalog import browsing, lessons
from memexqa.catalog.schema import listings
from memexqa.errors import BadInput
from memexqa.indexing.timeline import GUESSED
from memexqa.replies.browsing import Completion, ConceptGroup, Memory, Trip
from memexqa.search.conditions import clause
from memexqa.search.plan import Content, Labelled
from vqe.calibration import SURE
from vqe.words import words

if TYPE_CHECKING:
    from memexqa.search.executor import View

TILES_OF_A_MEMORY = 12
TOWNS_IN_A_NAME = 2
_DATED = listings.c.date_source != GUESSED


@dataclass(frozen=True)
class Scope:
    """Part of a library: the items that meet every condition that is given."""

    person: str | None = None
    album: str | None = None
    concept: str | None = None
    trip: str | None = None  # its id
    city: str | None = None
    region: str | None = None
    country: str | None = None
    kind: Kind | None = None
    favourite: bool = False
    hidden: bool = False  # the hidden items, in place of the others
    first: date | None = None
    last: date | None = None
    box: str | None = None  # "south,west,north,east", in degrees


def conditions(scope: Scope) -> Iterator[ColumnElement[bool]]:
    """All but the concept's, which needs the indexes."""
    yield listings.c.hidden.is_(True) if scope.hidden else browsing.SHOWN
    if scope.person is not None:
        yield clause(Labelled("person", scope.person, (scope.person,)))
    if scope.album is not None:
        yield clause(Labelled("album", scope.album, (scope.album,)))
    for name in ("city", "region", "country", "kind"):
        if (value := getattr(scope, name)) is not None:
            yield listings.c[name] == value
    if scope.favourite:
        yield listings.c.favourite.is_(True)
    if scope.first or scope.last:
        yield browsing.on_days(scope.first or date.min, scope.last or date.max)
    if scope.trip is not None:
        yield _on_trip(scope.trip)
    if scope.box is not None:
        yield _in_box(scope.box)


def _on_trip(trip_id: str) -> ColumnElement[bool]:
    try:
        first, last = map(date.fromisoformat, trip_id.split("_"))
    except ValueError:
        raise BadInput(f"{trip_id[:40]!r} is not the id of a trip.") from None
    return browsing.on_days(first, last) & _DATED


def _in_box(box: str) -> ColumnElement[bool]:
    try:
        south, west, north, east = map(float, box.split(","))
    except ValueError:
        raise BadInput("A box is four numbers, in degrees: south,west,north,east.") from None
    longitude = listings.c.longitude
    across = longitude.between(west, east) if west <= east else (longitude >= west) | (longitude <= east)
    return listings.c.latitude.between(south, north) & across


def showing(view: "View", concept: str) -> np.ndarray:
    """The items that more likely than not show it, the likeliest first."""
    vocabulary = view.model.bank().vocabulary
    number = vocabulary.find(concept)
    if number is not None and not lessons.read_lesson(view.connection, lessons.concept_key(concept, vocabulary)):
        return _tagged(view, vocabulary.names[number])
    matches = view.run(Content(concept, "visual"))
    return view.best_first(matches, matches.probability >= SURE)


def _tagged(view: "View", name: str) -> np.ndarray:
    ids, scores = view.snapshot.postings("visual", name)
    sure = scores >= SURE
    return ids[sure][np.argsort(-scores[sure], kind="stable")]


def concepts(view: "View") -> list[ConceptGroup]:
    """Those that some item shows, the commonest first."""
    vocabulary, taught = view.model.bank().vocabulary, {}
    found = {name: _tagged(view, name) for name in vocabulary.names}
    for lesson in lessons.list_lessons(view.connection):
        number = vocabulary.find(lesson.name)
        if number is not None or lesson.examples:
            name = lesson.name if number is None else vocabulary.names[number]
            found[name], taught[name] = showing(view, name), bool(lesson.examples)
    best = {name: int(ids[0]) for name, ids in found.items() if len(ids)}
    covers = browsing.uids_of(view.connection, best.values())
    groups = (ConceptGroup(name, len(found[name]), covers[best[name]], taught.get(name, False)) for name in best)
    return sorted(groups, key=lambda group: (-group.count, group.name))


def trips(view: "View") -> list[Trip]:
    """The latest first, each named for the towns with most of its photos."""
    stays, day = browsing.read_stays(view.connection, [browsing.SHOWN, _DATED]), attrgetter("day")
    during = {
        (trip.first, trip.last): stays[
            bisect_left(stays, trip.first, key=day) : bisect_right(stays, trip.last, key=day)
        ]
        for trip in reversed(view.timeline.trips)
    }
    best = {days: max(some, key=attrgetter("size")).cover for days, some in during.items() if some}
    covers = browsing.uids_of(view.connection, best.values())
    found = []
    for first, last in best:
        some = during[first, last]
        countries = _commonest(some, "country")
        name = " and ".join((_commonest(some, "city") or countries)[:TOWNS_IN_A_NAME]) or "At sea"
        count = sum(stay.size for stay in some)
        found.append(Trip(f"{first}_{last}", name, first, last, countries, count, covers[best[first, last]]))
    return found


def _commonest(stays: Sequence[Row], field: str) -> list[str]:
    counts: Counter[str] = Counter()
    for stay in stays:
        counts[getattr(stay, field)] += stay.size
    return [name for name, _ in counts.most_common() if name]


def memories(connection: Connection, today: date) -> list[Memory]:
    """The same day in earlier years, the latest first. The 29th of February comes round on the 28th too."""
    same = {(today.month, today.day)}
    if same == {(2, 28)} and date.fromordinal(today.toordinal() + 1).month == 3:
        same.add((2, 29))
    found = []
    for day in browsing.count_days(connection, []):
        if day.year < today.year and (day.month, day.day) in same:
            then = [browsing.SHOWN, _DATED, browsing.on_days(day, day)]
            if count := browsing.count_months(connection, then).total:
                found.append(Memory(day, count, browsing.read_tiles(connection, then, TILES_OF_A_MEMORY).tiles))
    return found


class Completions:
    """The names in a library, by their words."""

    def __init__(self, view: "View") -> None:
        places: Counter[str] = Counter()
        for town in browsing.read_towns(view.connection):
            places.update(dict.fromkeys(filter(None, (town.city, town.region, town.country)), town.count))
        named = [
            *(Completion("person", row.name, row.size) for row in browsing.read_labels(view.connection, "person")),
            *(Completion("place", name, count) for name, count in places.items()),
            *(Completion("album", row.name, row.size) for row in browsing.read_labels(view.connection, "album")),
            *(Completion("concept", group.name, group.count) for group in concepts(view)),
        ]
        named.sort(key=lambda completion: -completion.count)
        self._named = [(_spaced(completion.name), completion) for completion in named]

    def of(self, typed: str, limit: int) -> list[Completion]:
        """Names that begin with it, and then those with a later word that does."""
        start = _spaced(typed)
        holding = [(spaced, completion) for spaced, completion in self._named if start in spaced]
        holding.sort(key=lambda pair: not pair[0].startswith(start))
        return [completion for _, completion in holding[:limit]]


def _spaced(name: str) -> str:
    return " " + " ".join(words(name))
