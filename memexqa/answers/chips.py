"""Shows a plan as chips, and reads back chips that were edited."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import msgspec

from memexqa.answers.phrasing import bound_in_words
from memexqa.errors import BadInput
from memexqa.replies.answers import Chip, ChipKind, Part
from memexqa.search import plan
from memexqa.search.language import read_search
from memexqa.search.names import Names
from memexqa.search.plan import Filter, Plan
from memexqa.search.saying import nth, phrase
from memexqa.search.tokens import Tokens

MOST_PARTS, MOST_NODES, DEEPEST, MOST_BYTES = 32, 96, 8, 16_000

_OPERATIONS = {
    "elapsed": "how long ago",
    "what": "what happened",
    "count": "how many",
    "duration": "how long",
    "exists": "yes or no",
    "age": "how old",
    "read": "read the words",
    "look": "look at the photos",
    "unsupported": "not understood",
}
_UNITS = {"items": "photos", "occasions": "times"}


def chips_of(asked: Plan) -> list[Chip]:
    form = {name: value for name, value in _as_json(asked).items() if name != "filter" and value is not None}
    order = asked.order and nth(asked.order, asked.skip)
    detail = " ".join(filter(None, [order, asked.extreme, str(asked.amount or ""), asked.per and f"per {asked.per}"]))
    day = None if not asked.day else "last day" if asked.day < 0 else f"day {asked.day}"
    label = ", ".join(filter(None, [_asking(asked), detail, day, "in each" * (asked.comparison == "all")]))
    parts = plan.conjuncts(asked.filter)
    return [Chip("operation", label, form), *(Chip(kind_of(part), _label(part), _as_json(part)) for part in parts)]


def _asking(asked: Plan) -> str:
    operation, unit = asked.operation, _UNITS.get(asked.unit or "", asked.unit)
    if asked.bound:
        return f"{f'which {unit}' if operation == 'where' else 'yes or no'}, {bound_in_words(asked)}"
    if asked.comparison == "apart":
        return f"{unit or 'days'} between"
    if asked.comparison not in (None, "all"):
        return f"{'whether the first' if operation == 'exists' else 'which'} is {asked.comparison}"
    if not unit:
        return _OPERATIONS.get(operation, operation)
    if operation in ("where", "when"):
        one = {"cities": "city", "countries": "country"}.get(unit, unit.removesuffix("s"))
        return f"which {one if asked.extreme or operation == 'when' else unit}"
    return f"how many {unit}" if operation == "count" else f"{_OPERATIONS.get(operation, operation)} in {unit}"


def kind_of(part: Filter) -> ChipKind:
    match next(plan.leaves(part), None):
        case plan.During():
            return "time"
        case plan.InPlace() | plan.AtHome() | plan.Away():
            return "place"
        case plan.Labelled(field=field):
            return "person" if field == "person" else "album"
        case plan.OfKind() | plan.Favourite():
            return "kind"
        case plan.Around():
            return "event"
    return "content"


def read_parts(parts: Sequence[Part], names: Names, today: date) -> Plan:
    """Without an operation's part, the plan shows what the others find."""
    if isinstance(parts, str | dict) or len(parts) > MOST_PARTS or not all(isinstance(part, dict) for part in parts):
        raise BadInput(f"A plan is a list of at most {MOST_PARTS} objects, like the parts of an answer's chips.")
    _check_depth(parts)
    try:
        if len(sent := msgspec.json.encode(parts)) > MOST_BYTES:
            raise BadInput(f"A plan has at most {MOST_BYTES:,} bytes.")
        form, filters = {"operation": "show"}, list[Filter]()
        for part in msgspec.json.decode(sent):
            if "operation" in part:
                form = part
            elif "type" not in part and isinstance(part.get("text"), str) and Tokens(part["text"]):
                filters.append(read_search(part["text"], names, today))
            else:
                filters.append(msgspec.convert(part, Filter))
        asked = msgspec.convert(form | {"filter": _as_json(plan.all_of(filters))}, Plan)
    except (msgspec.MsgspecError, TypeError, ValueError, OverflowError) as error:
        raise BadInput(f"This is no plan: {error}.") from error
    nodes = list(plan.nodes(asked.filter))
    if len(nodes) > MOST_NODES:
        raise BadInput(f"A plan has at most {MOST_NODES} conditions.")
    if any(isinstance(node, plan.Like) or (isinstance(node, plan.Content) and not node.text.strip()) for node in nodes):
        raise BadInput("Every content part of a plan needs words.")
    return asked


def _check_depth(parts: Sequence[Any]) -> None:
    """Before anything that recurses sees them. A condition is at most an object and a list deeper than its parent."""
    level = list(parts)
    for _ in range(2 * DEEPEST):
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if len(level := [inner for holder in holders for inner in holder]) > MOST_BYTES:
            raise BadInput(f"A plan has at most {MOST_BYTES:,} bytes.")
    if level:
        raise BadInput(f"A plan's parts are nested at most {DEEPEST} deep.")


def _label(part: Filter) -> str:
    match part:
        case plan.OfKind():
            return f"{part.kind}s"
        case plan.Favourite():
            return "favourites"
        case plan.Content(modality="any" | "visual" | "text"):
            return part.text
    return phrase(part).removeprefix("of ").removeprefix("from " * isinstance(part, plan.Around))


def _as_json(record: Plan | Filter) -> Part:
    return msgspec.json.decode(msgspec.json.encode(record))
