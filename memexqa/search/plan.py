"""The one plan type: a tree of filters under an operation. Sentences and the query language both compile to it."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ingest.record import Kind, Position

Modality = Literal["any", "visual", "text", "caption", "tag", "speech", "sound", "print"]
Order = Literal["first", "last"]
# The bounds are checked where a plan arrives as JSON.
MonthDay = tuple[Annotated[int, Meta(ge=1, le=12)], Annotated[int, Meta(ge=1, le=31)]]
Skip = Annotated[int, Meta(ge=0, le=9)]  # "the third" passes over two
Hour = Annotated[int, Meta(ge=0, le=24)]


class Node(Struct, frozen=True, tag=True):
    """Tagged with its class's name, so that a plan can be stored and sent as JSON."""


class Content(Node, frozen=True):
    """Items that show `text`, or whose words say it."""

    text: str
    modality: Modality = "any"
    phrase: bool = False  # written words must stand together, in this order
    weight: Annotated[float, Meta(ge=0, le=100)] = 1.0
    scores: tuple[float, float] | None = None  # an inclusive range, in place of the usual cutoff

    @property
    def is_visual(self) -> bool:
        """Whether what a picture shows counts."""
        return self.modality in ("any", "visual")


class Like(Node, frozen=True):
    """Items that look like some examples, whose mean unit vector this is."""

    vector: tuple[float, ...]


class Timed(Node, frozen=True):
    """Videos in which `first` ends before `second` starts or, given `window_seconds`, comes that close to it."""

    first: "Filter"
    second: "Filter"
    window_seconds: float | None = None


class During(Node, frozen=True):
    """Taken on the local days `first` to `last`, and within the parts of the year, week and day that are given."""

    label: str
    first: date | None = None
    last: date | None = None
    yearly: tuple[MonthDay, MonthDay] | None = None  # from and to; may wrap
    weekdays: tuple[Annotated[int, Meta(ge=0, le=6)], ...] | None = None  # Monday is 0
    hours: tuple[Hour, Hour] | None = None  # from, and up to; may wrap


class InPlace(Node, frozen=True):
    """Taken in a city, region or countries, or near a point. Items without a position count if their words name it."""

    label: str
    country_codes: tuple[str, ...] = ()
    region: str | None = None
    city: str | None = None
    near: Position | None = None


class Labelled(Node, frozen=True):
    """Items that carry one of these names."""

    field: Literal["person", "album", "folder"]
    label: str
    names: tuple[str, ...]


class OfKind(Node, frozen=True):
    kind: Kind


class Favourite(Node, frozen=True):
    pass


class Away(Node, frozen=True):
    """Taken on a trip."""

    abroad: bool = False  # and outside the country that was home then


class AtHome(Node, frozen=True):
    pass


class Around(Node, frozen=True):
    """Taken after, before or during an occasion that `anchor` finds: a visit to a place, or an event."""

    direction: Literal["after", "before", "during"]
    anchor: "Filter"
    visit: Order | None = None  # which occasion; see search.anchors for the one that is meant if none is named
    one_trip: bool = False  # only on the trip next to it, or on its own
    days: Annotated[int, Meta(ge=1, le=366)] | None = None  # only on so many days next to it
    skip: Skip = 0  # occasions from `visit`


class Not(Node, frozen=True):
    part: "Filter"


class AllOf(Node, frozen=True):
    """With no parts, everything."""

    parts: "tuple[Filter, ...]" = ()


class AnyOf(Node, frozen=True):
    parts: "Annotated[tuple[Filter, ...], Meta(min_length=1)]"


Filter = (
    Content
    | Like
    | Timed
    | During
    | InPlace
    | Labelled
    | OfKind
    | Favourite
    | Away
    | AtHome
    | Around
    | Not
    | AllOf
    | AnyOf
)
EVERYTHING = AllOf()

# "read" and "look" are for the readers of text and of pictures. No plan can say an "unsupported" question.
Operation = Literal[
    "show", "when", "elapsed", "where", "who", "what", "count", "duration", "exists", "age",
    "read", "look", "unsupported",
]  # fmt: skip
Unit = Literal[
    "items", "days", "occasions", "trips", "cities", "country", "countries", "people",
    "nights", "weeks", "months", "years",
]  # fmt: skip
Extreme = Literal["most", "fewest", "longest", "shortest", "furthest", "best"]
Comparison = Literal["all", "earlier", "later", "more", "fewer", "longer", "shorter", "apart"]
Bound = Literal["over", "at_least", "exactly", "at_most", "under"]


class Plan(Struct, frozen=True):
    operation: Operation
    filter: Filter
    unit: Unit | None = None  # what is counted or listed
    order: Order | None = None  # which occasion is meant
    extreme: Extreme | None = None
    amount: Annotated[int, Meta(ge=1, le=100)] | None = None  # of the best
    per: Literal["year", "month"] | None = None  # a count is wanted for each
    skip: Skip | None = None  # occasions from `order`
    day: Annotated[int, Meta(ge=-1, le=10)] | None = None  # of the occasion, from 1; -1 is its last
    comparison: Comparison | None = None  # among the alternatives that the filter's first part lists
    bound: Bound | None = None  # how the count of `unit`, or the length in it, must lie to `figure`
    figure: Annotated[int, Meta(ge=0, le=10**9)] | None = None
    besides: tuple[str, ...] | None = None  # the people whom "who else" leaves out


def all_of(parts: Iterable[Filter]) -> Filter:
    flat = [inner for part in parts for inner in conjuncts(part)]
    return flat[0] if len(flat) == 1 else AllOf(tuple(flat))


def any_of(parts: Iterable[Filter]) -> Filter:
    distinct = tuple(dict.fromkeys(parts))
    return distinct[0] if len(distinct) == 1 else AnyOf(distinct)


def conjuncts(node: Filter) -> tuple[Filter, ...]:
    return node.parts if isinstance(node, AllOf) else (node,)


def ranks(node: Filter) -> bool:
    """Whether it is a matter of degree, rather than a condition that the catalog decides."""
    return any(isinstance(leaf, Content | Like | Timed) for leaf in leaves(node))


def names_in(node: Filter) -> set[str]:
    return {name for leaf in leaves(node) if isinstance(leaf, Labelled) for name in leaf.names}


def nodes(node: Filter) -> Iterator[Filter]:
    """It and all that lies within it, anchors included."""
    yield node
    match node:
        case AllOf(inner) | AnyOf(inner):
            pass
        case Not(part) | Around(_, part):
            inner = (part,)
        case Timed(first, second):
            inner = (first, second)
        case _:
            return
    for part in inner:
        yield from nodes(part)


def leaves(node: Filter) -> Iterator[Filter]:
    if isinstance(node, AllOf | AnyOf):
        for part in node.parts:
            yield from leaves(part)
    elif isinstance(node, Not):
        yield from leaves(node.part)
    else:
        yield node
