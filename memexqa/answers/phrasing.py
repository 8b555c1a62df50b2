"""Puts filters, dates and lists into words."""

import re
from collections.abc import Sequence
from datetime import date

from memexqa.search import plan
from memexqa.search.plan import Filter

_TAKES_THE = re.compile(r"^United |Republic|Islands$|^(?:Netherlands|Philippines|Bahamas|Maldives|Seychelles)$")
_IRREGULAR = {"city": "cities", "country": "countries", "named person": "named people"}


def photos(found: Filter, count: int | None = None) -> str:
    """ "photos of dogs with Maya in Lisbon", or with a count: "1 photo of ...", "no photos of ..."."""
    parts = sorted(plan.conjuncts(found), key=lambda part: (not plan.ranks(part), isinstance(part, plan.During)))
    noun = next((part.kind for part in parts if isinstance(part, plan.OfKind)), "photo")
    noun = f"favourite {noun}" if plan.Favourite() in parts else noun
    return " ".join(filter(None, [f"{noun}s" if count is None else counted(count, noun), _joined(parts, "and")]))


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{f'{count:,}' if count else 'no'} {_IRREGULAR.get(noun, noun + 's')}"


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def days_in_words(first: date, last: date) -> str:
    if first == last:
        return f"on {day_in_words(first)}"
    start = day_in_words(first).split()[: 3 if first.year != last.year else 2 if first.month != last.month else 1]
    return f"from {' '.join(start)} to {day_in_words(last)}"


def place_in_words(name: str) -> str:
    return f"the {name}" if _TAKES_THE.search(name.split(",")[0]) else name


def listed(names: Sequence[str], most: int = 8) -> str:
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))


def _joined(parts: Sequence[Filter], conjunction: str) -> str:
    """Neighbours that open with the same word share it: "with Maya and Tom"."""
    text, lead = "", None
    for phrase in filter(None, map(_phrase, parts)):
        opening, _, rest = phrase.partition(" ")
        link = f" {conjunction} " if opening == lead or conjunction == "or" else " "
        text += (link if text else "") + (rest if opening == lead else phrase)
        lead = opening
    return text


def _phrase(node: Filter) -> str:
    match node:
        case plan.Content():
            return f"of “{node.text}”"
        case plan.Like():
            return "like these"
        case plan.During():
            return node.label
        case plan.InPlace():
            return f"in {place_in_words(node.label)}"
        case plan.Labelled():
            return f"with {node.label}" if node.field == "person" else f"in “{node.label}”"
        case plan.Away():
            return "from trips"
        case plan.AtHome():
            return "at home"
        case plan.Around():
            visit = f"the {node.visit} visit" if node.visit else "the visit"
            return f"from {'the trip ' * node.one_trip}{node.direction} {visit} {_phrase(node.anchor)}"
        case plan.Not():
            opening, _, rest = _phrase(node.part).partition(" ")
            return f"without {rest}" if opening in ("of", "with") else f"not {opening} {rest}"
        case plan.AnyOf():
            is_collection = any(
                isinstance(leaf, plan.Labelled) and leaf.field != "person" for leaf in plan.leaves(node.parts[0])
            )
            return _phrase(next(plan.leaves(node))) if is_collection else _joined(node.parts, "or")
        case plan.AllOf():
            return _joined(node.parts, "and")
        case _:
            return ""
