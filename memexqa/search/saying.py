"""Puts a filter into words."""

import re
from collections.abc import Sequence

from memexqa.search import plan
from memexqa.search.numbers import ORDINALS
from memexqa.search.plan import Filter

_TAKES_THE = re.compile(r"^United |Republic|Islands$|^(?:Netherlands|Philippines|Bahamas|Maldives|Seychelles)$")
_RECORDED = {"speech": "in which someone says", "sound": "with the sound of", "print": "that read"}


def phrase(node: Filter) -> str:
    """As it follows the word "photos": "of “dogs”", "with Maya", "in Lisbon". Empty for a kind and for favourites."""
    match node:
        case plan.Content():
            return f"{_RECORDED.get(node.modality, 'of')} “{node.text}”"
        case plan.Like():
            return "like these"
        case plan.Timed():
            link = "and then" if node.window_seconds is None else f"within {node.window_seconds:g} seconds of"
            return f"{phrase(node.first)} {link} {phrase(node.second).removeprefix('of ')}"
        case plan.During():
            return node.label
        case plan.InPlace():
            return f"in {place_in_words(node.label)}"
        case plan.Labelled():
            return f"with {node.label}" if node.field == "person" else f"in “{node.label}”"
        case plan.Away():
            return "from abroad" if node.abroad else "from trips"
        case plan.AtHome():
            return "at home"
        case plan.Around():
            return _around(node)
        case plan.Not():
            opening, _, rest = phrase(node.part).partition(" ")
            return f"without {rest}" if opening in ("of", "with") else f"not {opening} {rest}"
        case plan.AnyOf():
            return phrase(node.parts[0]) if is_one_name(node) else joined(node.parts, "or")
        case plan.AllOf():
            return joined(node.parts, "and")
        case _:
            return ""


def is_one_name(node: plan.AnyOf) -> bool:
    """Whether the alternatives are only the ways of finding an album, or someone like "my brother"."""
    last = node.parts[-1]
    is_album = any(isinstance(leaf, plan.Labelled) and leaf.field != "person" for leaf in plan.leaves(node.parts[0]))
    return is_album or (isinstance(last, plan.Content) and last.phrase and len(node.parts) == 2)


def nth(order: str, skip: int | None) -> str:
    """ "first", "third", "second to last"."""
    return order if not skip else ORDINALS[skip] if order == "first" else f"{ORDINALS[skip]} to last"


def place_in_words(name: str) -> str:
    return f"the {name}" if _TAKES_THE.search(name.split(",")[0]) else name


def joined(parts: Sequence[Filter], conjunction: str) -> str:
    """Like neighbours that open with the same word share it: "with Maya and Tom"."""
    text, lead = "", None
    for part in parts:
        if said := phrase(part):
            opening, _, rest = said.partition(" ")
            shared = (opening, type(part)) == lead and opening != "from"
            link = f" {conjunction} " if shared or conjunction == "or" else " "
            text += (link if text else "") + (rest if shared else said)
            lead = opening, type(part)
    return text


def _around(node: plan.Around) -> str:
    which, anchor = f"{nth(node.visit, node.skip)} " if node.visit else "", phrase(node.anchor)
    if isinstance(node.anchor, plan.Away):
        occasion = f"the {which}trip"
    elif anchor.startswith("of "):
        occasion = f"the {which}{anchor.removeprefix('of ')}"
    elif isinstance(node.anchor, plan.During):
        occasion = "that"
    else:
        occasion = f"the {which}visit {re.sub('^in ', 'to ', anchor)}"
    if node.direction == "during":
        return f"from {'the same trip as ' if node.one_trip else '' if node.visit else 'the day of '}{occasion}"
    reach = {None: "", 1: "the day ", 7: "the week "}.get(node.days, f"the {node.days} days ")
    return f"from {'the trip ' if node.one_trip else reach}{node.direction} {occasion}"
