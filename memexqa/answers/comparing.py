"""Questions about each of a list: "both Paris and Rome", "which came first, Paris or Rome?"."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

import numpy as np

from memexqa.answers.evidence import Evidence
from memexqa.answers.operations import Finding, interleaved
from memexqa.answers.particulars import alternatives
from memexqa.answers.phrasing import counted, day_in_words, listed, photos
from memexqa.search import plan
from memexqa.search.plan import Filter, Plan
from memexqa.search.saying import phrase

Compute = Callable[[Evidence], Finding]


def compared(found: Evidence, compute: Compute) -> Finding:
    asked = found.plan
    if (listing := alternatives(asked.filter)) is None:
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
    if len(winners) > 1:
        return Finding(winners, f"It is a tie: {listed(told)}.", confidence, evidence)
    return Finding(winners[0], f"{winners[0]}: {listed(told)}.", confidence, evidence)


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
