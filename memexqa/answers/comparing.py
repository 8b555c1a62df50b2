"""Questions that compare: "Paris or Rome?", "both", "more than in Rome", "more than once", "how long between"."""

import operator
from collections.abc import Callable
from dataclasses import replace
from datetime import date

import numpy as np

from memexqa.answers.evidence import Evidence
from memexqa.answers.operations import Finding, interleaved, length_of
from memexqa.answers.phrasing import bound_in_words, counted, day_in_words, listed, photos
from memexqa.search import plan
from memexqa.search.anchors import is_about_places
from memexqa.search.plan import Filter, Plan
from memexqa.search.saying import is_one_name, phrase, place_in_words

Compute = Callable[[Evidence], Finding]

_HOLDS = {
    "over": operator.gt,
    "at_least": operator.ge,
    "exactly": operator.eq,
    "at_most": operator.le,
    "under": operator.lt,
}
_DAYS = {"days": 1, "nights": 1, "weeks": 7, "months": 30}


def compared(found: Evidence, compute: Compute) -> Finding:
    asked = found.plan
    if asked.comparison == "apart":
        return _apart(found, compute)
    if not isinstance(listing := next(iter(plan.conjuncts(asked.filter)), None), plan.AnyOf):
        return Finding(None, "I need two places, people, times or things to compare.", 0, found.sure)
    rest = [part for part in plan.conjuncts(asked.filter) if part != listing]
    each = [compute(Evidence(found.view, _measure(asked, plan.all_of([part, *rest])))) for part in listing.parts]
    if lacking := next((one for one in each if one.value is None or one.value is False), None):
        return lacking
    evidence, confidence = interleaved(one.items for one in each), min(one.confidence for one in each)
    if asked.comparison == "all":
        subject = " and your ".join(photos(plan.all_of([part, *rest])) for part in listing.parts)
        return _in_all(each, Finding(True, subject, confidence, evidence))
    sizes = [one.value.toordinal() if isinstance(one.value, date) else int(str(one.value)) for one in each]
    best = (min if asked.comparison in ("earlier", "fewer", "shorter") else max)(sizes)
    names = [_name(part) for part in listing.parts]
    winners = [name for name, size in zip(names, sizes, strict=True) if size == best]
    noun = "day" if asked.comparison in ("longer", "shorter") else (asked.unit or "photos").removesuffix("s")
    told = [
        f"{name} on {day_in_words(one.value)}" if isinstance(one.value, date) else f"{counted(size, noun)} for {name}"
        for name, one, size in zip(names, each, sizes, strict=True)
    ]
    if asked.operation == "exists":
        holds = winners == names[:1]
        return Finding(holds, f"{'Yes' if holds else 'No'}: {listed(told)}.", confidence, evidence)
    if len(winners) > 1:
        return Finding(winners, f"It is a tie: {listed(told)}.", confidence, evidence)
    return Finding(winners[0], f"{winners[0]}: {listed(told)}.", confidence, evidence)


def bounded(found: Evidence, compute: Compute) -> Finding:
    """Whether a count or a length keeps to the plan's bound; or the places whose number of visits does."""
    asked, figure = found.plan, found.plan.figure or 0
    holds, unit = _HOLDS[asked.bound or "exactly"], asked.unit or "occasions"
    if asked.operation == "where":
        places = found.by_place(found.real, unit in ("country", "countries"))
        places = {name: there for name, there in places.items() if holds(len(found.stays_of(there)), figure)}
        if not places:
            return Finding(None, f"I found no place that you went to {bound_in_words(asked)}.", 0, found.sure[:0])
        towns = listed([place_in_words(name.split(",")[0]) for name in places])
        text = f"You went to {towns} {bound_in_words(asked)}, going by your {photos(asked.filter)}."
        return Finding(list(places), text, min(map(found.best_of, places.values())), interleaved(places.values()))
    measure = Plan("count", asked.filter, unit)
    if unit in _DAYS and (unit != "days" or is_about_places(asked.filter) or not plan.ranks(asked.filter)):
        # Any one stay that keeps to the bound will do.
        extreme: plan.Extreme = "shortest" if asked.bound in ("under", "at_most") else "longest"
        measure = Plan("duration", asked.filter, "nights" if unit == "nights" else None, extreme=extreme)
        figure *= _DAYS[unit]
    measured = compute(Evidence(found.view, measure))
    if not isinstance(measured.value, int):
        return measured
    value = bool(holds(measured.value, figure))
    return replace(measured, value=value, text=f"{'Yes' if value else 'No'}. {measured.text}")


def _apart(found: Evidence, compute: Compute) -> Finding:
    """The shortest time from one thing to the other; or, of one thing, that from its first time to its last."""
    whole = found.plan.filter
    is_pair = isinstance(whole, plan.AnyOf) and len(whole.parts) == 2 and not is_one_name(whole)
    ends = whole.parts if isinstance(whole, plan.AnyOf) and is_pair else (whole, whole)
    one, other = (Evidence(found.view, Plan("when", part)) for part in ends)
    if lacking := next((end for end in (one, other) if not len(end.sure)), None):
        return compute(lacking)
    if is_pair:
        if (pair := _nearest_after(one, other)) is None:
            pair, ends = _nearest_after(other, one), ends[::-1]
    elif len(one.occasions) > 1:
        pair = one.occasions[0][-1], one.occasions[-1][0]
    else:
        return Finding(None, f"I don't know: your {photos(whole)} show only one time.", 0, one.sure)
    assert pair
    first, last = sorted(map(found.day_of, pair))
    length, noun = length_of(first, last, found.plan.unit)
    text = (
        f"{counted(length, noun) if length else f'Less than a {noun}'}, from your {photos(ends[0], 1)[2:]} on "
        f"{day_in_words(first)} to that {phrase(ends[1]) + ' ' if is_pair else ''}on {day_in_words(last)}."
    )
    return Finding(length, text, min(end.best_of(np.array(pair)) for end in (one, other)), np.array(pair))


def _nearest_after(earlier: Evidence, later: Evidence) -> tuple[int, int] | None:
    """An item of each, as close in time as any two in that order."""
    taken = earlier.view.snapshot.taken
    before = np.searchsorted(taken[earlier.dated], taken[later.dated], side="right") - 1
    if not (follows := before >= 0).any():
        return None
    starts, ends = earlier.dated[before[follows]], later.dated[follows]
    at = np.argmin(taken[ends] - taken[starts])
    return int(starts[at]), int(ends[at])


def _measure(asked: Plan, part: Filter) -> Plan:
    match asked.comparison:
        case "all":
            return Plan("who" if asked.operation == "who" else "exists", part)
        case "earlier" | "later":
            return Plan("when", part, order="first" if asked.comparison == "earlier" else "last")
        case "longer" | "shorter":
            return Plan("duration", part, extreme="longest")
    return Plan("count", part, asked.unit or "items")


def _in_all(each: list[Finding], whole: Finding) -> Finding:
    """`whole` has the photos in words as its text."""
    if not (lists := [one.value for one in each if isinstance(one.value, list)]):
        return replace(whole, text=f"Yes, going by your {whole.text}.")
    if not (people := [name for name in lists[0] if all(name in others for others in lists)]):
        return Finding(None, f"Nobody is named in your {whole.text} alike.", 0, np.array([], int))
    return replace(whole, value=people, text=f"{listed(people)}, going by your {whole.text}.")


def _name(part: Filter) -> str:
    return phrase(part).partition(" ")[2].strip("“”")
