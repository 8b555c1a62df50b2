"""Puts into a plan which of several times a sentence means, and which day of a stay."""

from msgspec.structs import replace

from memexqa.answers.parsing.sentence import Sentence
from memexqa.search import plan
from memexqa.search.anchors import is_about_places
from memexqa.search.numbers import number_in
from memexqa.search.plan import Filter, Plan, all_of, any_of, conjuncts

FURTHEST = 10  # times or days that a plan can count


def placed(asked: Plan, sentence: Sentence) -> Plan:
    """What has no place in the plan makes it unsupported, since without it another question would be answered."""
    refused, visits = Plan("unsupported", asked.filter), any(map(is_a_visit, conjuncts(asked.filter)))
    if asked.operation == "unsupported":
        return refused
    # "Penultimate" and "before last" hold no number.
    nth = (number_in(sentence.said_as("nth")) or 2) if "nth" in sentence.roles else 1
    is_several = visits and not (asked.bound or asked.extreme)
    several = (is_several and number_in(sentence.said_as("amount"))) or 1
    day = number_in(sentence.said_as("day")) or 1
    if nth + several - 1 > FURTHEST or day > FURTHEST:
        return refused
    if visits and nth + several > 2:
        skips = range(nth - 1, nth + several - 1)
        parts = (any_of(replace(p, skip=n) for n in skips) if is_a_visit(p) else p for p in conjuncts(asked.filter))
        asked = replace(asked, filter=all_of(parts), order=None)
        if several > 1 and asked.operation == "where":
            asked = replace(asked, unit="cities" if asked.unit in (None, "cities") else "countries")
    elif nth > 1:
        asked = replace(asked, order=asked.order or "first", skip=nth - 1)
    if not (end := sentence.label("day")):
        return asked if day == 1 else refused
    if is_about_places(asked.filter):
        return replace(asked, day=-1 if end == "last" else day)
    return replace(asked, order="last" if end == "last" else "first") if day == 1 else refused


def is_a_visit(part: Filter) -> bool:
    return isinstance(part, plan.Around) and part.visit is not None
