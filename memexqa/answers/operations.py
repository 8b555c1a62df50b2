"""Computes each kind of answer from the catalog. Every operation is given at least one sure item."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, islice, zip_longest

import numpy as np

from memexqa.answers.evidence import Evidence
from memexqa.answers.phrasing import counted, day_in_words, days_in_words, listed, photos, place_in_words
from memexqa.replies.answers import AnswerValue
from memexqa.search import plan
from memexqa.search.plan import Operation, Unit

MOST_EVIDENCE = 24
GUESS = 0.3  # the most that an answer deserves if it rests on a file's modification time
# What "how many selfies" or "how many weddings" counts, by the concept's section. Other things are in the pictures.
_COUNTED_AS: dict[str, Unit] = {
    "styles": "items",
    "documents": "items",
    "occasions": "occasions",
    "activities": "occasions",
}


@dataclass(frozen=True)
class Finding:
    value: AnswerValue
    text: str
    confidence: float
    items: np.ndarray  # the best evidence first
    span: tuple[date, date] | None = None  # of the one occasion that it is about


def show(found: Evidence) -> Finding:
    if found.plan.order:
        return replace(when(found), value=len(found.occasion))
    ids = np.concatenate([found.sure, found.doubtful])
    return Finding(len(ids), f"I found {photos(found.plan.filter, len(ids))}.", found.best_of(ids), ids)


def when(found: Evidence) -> Finding:
    occasion, span = found.occasion, found.span_of(found.occasion)
    # "When did we go to Kyoto" is the day of arrival; "when were we last there" is the final day.
    at = -1 if found.plan.order == "last" else 0
    day = found.by_day(occasion)[at]
    which = "only" if len(found.occasions) == 1 else _which(found)
    text = f"Your {which} {_were(found, occasion)} taken {days_in_words(*span)}"
    if not any(isinstance(leaf, plan.InPlace) and leaf.city for leaf in plan.leaves(found.plan.filter)):
        text += "".join(f" in {place}" for place in islice(found.by_place(occasion), 1))
    evidence = np.concatenate([day, occasion[~np.isin(occasion, day)]])
    return _by_the_clock(found, Finding(span[at], text, found.chance_of_occasion(), evidence, span))


def elapsed(found: Evidence) -> Finding:
    moment = when(found)
    assert isinstance(moment.value, date)
    days = max((found.view.today - moment.value).days, 0)
    return replace(moment, value=days, text=f"{counted(days, 'day')} ago: y{moment.text[1:]}" if days else moment.text)


def where(found: Evidence) -> Finding:
    places, subject = (
        found.by_place(found.meant, found.plan.unit in ("country", "countries")),
        photos(found.plan.filter),
    )
    if not places:
        return Finding(None, f"I don't know where: your {subject} have no position.", 0, found.meant[::-1])
    towns, evidence = [place_in_words(name.split(",")[0]) for name in places], _interleaved(places.values())
    if found.plan.unit in ("cities", "countries"):
        weakest = min(map(found.best_of, places.values()))
        return Finding(list(places), f"Your {subject} are from {listed(towns)}.", weakest, evidence)
    place, there = next(iter(places.items()))
    if found.plan.order:
        day = day_in_words(found.day_of(there[0]))
        text = f"In {place}: your {_which(found)} {_were(found, there)} taken there on {day}"
        return _by_the_clock(
            found, Finding(place, text, found.chance_of_occasion(), there, found.span_of(found.occasion))
        )
    elsewhere = f", and others in {listed(towns[1:], 4)}" if len(towns) > 1 else ""
    confidence = found.best_of(there) * len(there) / sum(map(len, places.values()))
    return Finding(place, f"In {place}: your {_were(found, there)} taken there{elsewhere}.", confidence, evidence)


def who(found: Evidence) -> Finding:
    people, subject = found.by_person(found.meant), photos(found.plan.filter)
    if not people:
        return Finding(None, f"I don't know who: nobody else is named in your {subject}.", 0, found.meant[::-1])
    text = f"{listed(list(people))} {'is' if len(people) == 1 else 'are'} in your {subject}."
    span = found.span_of(found.occasion) if found.plan.order else None
    return Finding(list(people), text, found.best_of(found.meant), _interleaved(people.values()), span)


def count(found: Evidence) -> Finding:
    unit = found.plan.unit or _unit_of_subject(found)
    maybe = f", and {len(found.doubtful):,} more that I am not sure of" if len(found.doubtful) else ""
    if unit is None:
        return what(found)
    if unit == "items":
        ids = found.occasion if found.plan.order else found.sure
        return Finding(
            len(ids), f"You have {photos(found.plan.filter, len(ids))}{maybe}.", found.chance_of_no_mistake(), ids
        )
    if unit == "people":
        noun, groups = "named person", list(found.by_person(found.meant).values())
    elif unit in ("occasions", "trips"):
        noun, groups = "trip" if unit == "trips" else "time", found.occasions[::-1]
    elif unit == "days":
        noun, groups = "day", found.by_day(found.occasion if found.plan.order else found.dated)[::-1]
    else:
        noun, groups = (
            "city" if unit == "cities" else "country",
            list(found.by_place(found.meant, unit != "cities").values()),
        )
    text = (
        f"{counted(len(groups), noun).capitalize()}, going by your {photos(found.plan.filter, len(found.sure))}{maybe}"
    )
    # A mistaken photo changes the count only when it is alone in its group.
    finding = Finding(
        len(groups), text, found.chance_of_no_mistake() ** (len(groups) / len(found.sure)), _interleaved(groups)
    )
    return (
        _by_the_clock(found, finding) if unit in ("days", "occasions", "trips") else replace(finding, text=f"{text}.")
    )


def duration(found: Evidence) -> Finding:
    if found.plan.unit == "days":
        days = sum((last - first).days + 1 for first, last in map(found.span_of, found.occasions))
        times = counted(len(found.occasions), "time")
        text = f"{counted(days, 'day')} in all, over {times}, going by your {photos(found.plan.filter)}"
        return _by_the_clock(found, Finding(days, text, found.chance_of_no_mistake(), _interleaved(found.occasions)))
    first, last = span = found.span_of(found.occasion)
    days, total = (last - first).days + 1, len(found.occasions)
    which = f", the {_which(found)} of {total} times" if total > 1 else ""
    text = f"{counted(days, 'day')}: your {_were(found, found.occasion)} taken {days_in_words(*span)}{which}"
    evidence = _interleaved(found.by_day(found.occasion))
    return _by_the_clock(found, Finding(days, text, found.chance_of_occasion(), evidence, span))


def exists(found: Evidence) -> Finding:
    dated = f", {'taken' if len(found.sure) == 1 else 'the latest'} on {day_in_words(found.day_of(found.dated[-1]))}"
    text = f"Yes, you have {photos(found.plan.filter, len(found.sure))}{'' if found.is_guess else dated}."
    return Finding(True, text, found.best_of(found.sure), found.sure)


def what(found: Evidence) -> Finding:
    text = f"I can't work that out from dates, places and people, but here are your {photos(found.plan.filter)}."
    return Finding(None, text, 0, found.occasion if found.plan.order else found.sure)


OPERATIONS: dict[Operation, Callable[[Evidence], Finding]] = {
    "show": show,
    "when": when,
    "elapsed": elapsed,
    "where": where,
    "who": who,
    "count": count,
    "duration": duration,
    "exists": exists,
    "what": what,
}


def _by_the_clock(found: Evidence, finding: Finding) -> Finding:
    """Ends the sentence of an answer that rests on dates, owning up if they are guesses."""
    if not found.is_guess:
        return replace(finding, text=f"{finding.text}.")
    text = f"{finding.text}, but that is a guess from when the files were last modified."
    return replace(finding, text=text, confidence=min(finding.confidence, GUESS))


def _unit_of_subject(found: Evidence) -> Unit | None:
    vocabulary = found.view.model.bank().vocabulary
    for leaf in plan.leaves(found.plan.filter):
        if isinstance(leaf, plan.Content):
            concept = vocabulary.find(leaf.text)
            return None if concept is None else _COUNTED_AS.get(vocabulary.sections[concept])
    return "items"


def _which(found: Evidence) -> str:
    return "first" if found.plan.order == "first" else "latest"


def _were(found: Evidence, ids: np.ndarray) -> str:
    return (
        f"{photos(found.plan.filter)} were"
        if len(ids) > 1
        else f"{photos(found.plan.filter, 1).removeprefix('1 ')} was"
    )


def _interleaved(groups: Iterable[np.ndarray]) -> np.ndarray:
    """One of each group, then a second of each, so that a short list of evidence covers them all."""
    heads = (group[:MOST_EVIDENCE].tolist() for group in islice(groups, MOST_EVIDENCE))
    return np.array(list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*heads))))), int)
