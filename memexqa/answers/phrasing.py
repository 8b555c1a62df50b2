"""Puts filters, dates and lists into words."""

from collections.abc import Sequence
from datetime import date

from memexqa.search import plan
from memexqa.search.plan import Filter
from memexqa.search.saying import joined

_IRREGULAR = {"city": "cities", "country": "countries", "named person": "named people"}


def photos(found: Filter, count: int | None = None) -> str:
    """ "photos of dogs with Maya in Lisbon", or with a count: "1 photo of ...", "no photos of ..."."""
    parts = sorted(plan.conjuncts(found), key=lambda part: (not plan.ranks(part), isinstance(part, plan.During)))
    noun = next((part.kind for part in parts if isinstance(part, plan.OfKind)), "photo")
    noun = f"favourite {noun}" if plan.Favourite() in parts else noun
    return " ".join(filter(None, [f"{noun}s" if count is None else counted(count, noun), joined(parts, "and")]))


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{f'{count:,}' if count else 'no'} {_IRREGULAR.get(noun, noun + 's')}"


def bound_in_words(asked: plan.Plan) -> str:
    """ "more than once", "at least 3 nights"."""
    unit = asked.unit if asked.operation == "exists" and asked.unit else "occasions"
    noun = {"items": "photo", "occasions": "time", "cities": "city", "countries": "country"}.get(unit, unit)
    amount = counted(asked.figure or 0, noun.removesuffix("s"))
    return f"{asked.bound} {'once' if amount == '1 time' else amount}".replace("_", " ").replace("over", "more than")


def birth_unknown(name: str) -> str:
    return f"I don't know when {name} was born. Tell me, as in “{name} was born on 3 March 2015”."


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def days_in_words(first: date, last: date) -> str:
    if first == last:
        return f"on {day_in_words(first)}"
    start = day_in_words(first).split()[: 3 if first.year != last.year else 2 if first.month != last.month else 1]
    return f"from {' '.join(start)} to {day_in_words(last)}"


def period_in_words(label: str) -> str:
    """Of "2023", "2023-05" or "2023-05-06"."""
    figures = [int(part) for part in label.split("-")]
    return day_in_words(date(*[*figures, 1, 1][:3])).split(" ", 3 - len(figures))[-1]


def listed(names: Sequence[str], most: int = 8, last: str = "and") -> str:
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f" {last} ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))
