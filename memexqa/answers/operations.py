"""Computes each kind of answer from the catalog. Every operation is given at least one sure item."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, zip_longest
from typing import TypeVar

from memexqa.answers.evidence import Evidence
from memexqa.answers.occasions import Occasion, Sighting
from memexqa.answers.phrasing import counted, day_in_words, days_in_words, listed, photos
from memexqa.replies import AnswerValue
from memexqa.search import plan
from memexqa.search.plan import Operation, Unit
from vqe.vocabulary import read_vocabulary

K = TypeVar("K")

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
    items: Sequence[int]  # the best evidence first
    about: Occasion | None = None  # what "that" means next


def show(found: Evidence) -> Finding:
    if found.plan.order:
        return Finding(
            len(found.meant), when(found).text, found.occasion.probability, _ids(found.meant), found.occasion
        )
    ids = [*found.sure.tolist(), *found.doubtful.tolist()]
    return Finding(len(ids), f"I found {photos(found.plan.filter, len(ids))}.", _best(found), ids)


def when(found: Evidence) -> Finding:
    occasion, first = found.occasion, found.plan.order == "first"
    start, end = occasion.sightings[0], occasion.sightings[-1]
    # "When did we go to Kyoto" is the day of arrival; "when were we last there" is the final day.
    chosen = end if found.plan.order == "last" else start
    which = "only" if len(found.occasions) == 1 else "first" if first else "latest"
    subject = photos(found.plan.filter)
    subject = f"{subject} were" if len(occasion.sightings) > 1 else f"{photos(found.plan.filter, 1)[2:]} was"
    text = f"Your {which} {subject} taken {days_in_words(start.day, end.day)}{_in_place(found, chosen)}"
    confidence = found.chance_that_it_is(occasion)
    if chosen.guessed:
        text, confidence = f"{text}, which is a guess from the file's modification time", min(confidence, GUESS)
    ordered = sorted(occasion.sightings, key=lambda sighting: (sighting.day != chosen.day, -sighting.probability))
    return Finding(chosen.day, f"{text}.", confidence, _ids(ordered), occasion)


def elapsed(found: Evidence) -> Finding:
    moment = when(found)
    assert isinstance(moment.value, date)
    days = (found.view.today - moment.value).days
    text = f"{counted(days, 'day').capitalize()} ago: y{moment.text[1:]}" if days > 0 else moment.text
    return Finding(max(days, 0), text, moment.confidence, moment.items, moment.about)


def where(found: Evidence) -> Finding:
    by_country = found.plan.unit in ("country", "countries")
    places = _grouped(found.meant, lambda sighting: sighting.country if by_country else sighting.place)
    subject = photos(found.plan.filter)
    if not places:
        return Finding(None, f"I don't know where: your {subject} have no position.", 0, _ids(found.meant))
    evidence = _interleaved(map(_ids, places.values()))
    if found.plan.unit in ("cities", "countries"):
        names = [name.split(",")[0] for name in places] if found.plan.unit == "cities" else list(places)
        return Finding(list(places), f"Your {subject} are from {listed(names)}.", _weakest(places.values()), evidence)
    (place, there), *others = places.items()
    if found.plan.order:
        which = "first" if found.plan.order == "first" else "latest"
        text = f"In {place}: your {which} {subject} were taken there on {day_in_words(there[0].day)}."
        return Finding(place, text, found.chance_that_it_is(found.occasion), _ids(there), found.occasion)
    elsewhere = f", with fewer from {listed([name.split(',')[0] for name, _ in others], 4)}" if others else ""
    confidence = _weakest([there]) * len(there) / sum(map(len, places.values()))
    return Finding(place, f"In {place}: your {subject} were taken there{elsewhere}.", confidence, evidence)


def who(found: Evidence) -> Finding:
    people, subject = found.people_in(found.meant), photos(found.plan.filter)
    if not people:
        return Finding(None, f"I don't know who: nobody else is named in your {subject}.", 0, _ids(found.meant))
    text = f"{listed(list(people))} {'is' if len(people) == 1 else 'are'} in your {subject}."
    about = found.occasion if found.plan.order else None
    return Finding(list(people), text, _best(found), _interleaved(people.values()), about)


def count(found: Evidence) -> Finding:
    unit = found.plan.unit or _unit_of_subject(found)
    maybe = f", and {len(found.doubtful):,} more that I am not sure of" if len(found.doubtful) else ""
    if unit is None:
        return what(found)
    if unit == "items":
        ids = _ids(found.meant) if found.plan.order else found.sure.tolist()
        return Finding(
            len(ids), f"You have {photos(found.plan.filter, len(ids))}{maybe}.", found.chance_of_no_mistake(), ids
        )
    groups: list[list[int]]
    if unit == "people":
        noun, groups = "named person", list(found.people_in(found.meant).values())
    elif unit in ("occasions", "trips"):
        noun = "visit" if unit == "occasions" and found.is_about_trips else unit.removesuffix("s")
        groups = [_ids(occasion.sightings) for occasion in reversed(found.occasions)]
    else:
        noun, field = {"days": ("day", "day"), "cities": ("city", "place")}.get(unit, ("country", "country"))
        sightings = found.dated if unit == "days" else found.meant
        groups = list(map(_ids, _grouped(sightings, lambda sighting: getattr(sighting, field)).values()))
    text = (
        f"{counted(len(groups), noun).capitalize()}, going by your {photos(found.plan.filter, len(found.sure))}{maybe}."
    )
    confidence = found.chance_of_no_mistake() ** (len(groups) / len(found.sure))
    if unit in ("days", "occasions", "trips") and found.dated[0].guessed:
        text, confidence = (
            f"{text[:-1]}; their dates are guesses from the files' modification times.",
            min(confidence, GUESS),
        )
    return Finding(len(groups), text, confidence, _interleaved(groups))


def duration(found: Evidence) -> Finding:
    occasion, total = found.occasion, len(found.occasions)
    span = days_in_words(occasion.sightings[0].day, occasion.sightings[-1].day)
    which = f", the {'first' if found.plan.order == 'first' else 'latest'} of {total} times" if total > 1 else ""
    text = f"{counted(occasion.days, 'day')}: your {photos(found.plan.filter)} were taken {span}{which}."
    confidence = min(found.chance_that_it_is(occasion), GUESS if occasion.sightings[0].guessed else 1)
    days = _grouped(occasion.sightings, lambda sighting: sighting.day)
    return Finding(occasion.days, text, confidence, _interleaved(_ids(days[day]) for day in sorted(days)), occasion)


def exists(found: Evidence) -> Finding:
    latest = found.dated[-1]
    date_clause = (
        "" if latest.guessed else f", {'taken' if len(found.sure) == 1 else 'the latest'} on {day_in_words(latest.day)}"
    )
    text = f"Yes, you have {photos(found.plan.filter, len(found.sure))}{date_clause}."
    return Finding(True, text, _best(found), found.sure.tolist())


def what(found: Evidence) -> Finding:
    text = f"I can't work that out from dates, places and people, but here are your {photos(found.plan.filter)}."
    return Finding(None, text, 0, _ids(found.meant) if found.plan.order else found.sure.tolist())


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


def _unit_of_subject(found: Evidence) -> Unit | None:
    vocabulary = read_vocabulary()
    for leaf in plan.leaves(found.plan.filter):
        if isinstance(leaf, plan.Content):
            concept = vocabulary.find(leaf.text)
            return None if concept is None else _COUNTED_AS.get(vocabulary.sections[concept])
    return "items"


def _in_place(found: Evidence, sighting: Sighting) -> str:
    said = any(isinstance(leaf, plan.InPlace) and leaf.city for leaf in plan.leaves(found.plan.filter))
    return f" in {sighting.place}" if sighting.place and not said else ""


def _grouped(sightings: Sequence[Sighting], key: Callable[[Sighting], K | None]) -> dict[K, list[Sighting]]:
    """The largest group first and, of equal ones, the latest."""
    groups: dict[K, list[Sighting]] = defaultdict(list)
    for sighting in reversed(sightings):
        if (name := key(sighting)) is not None:
            groups[name].append(sighting)
    return dict(sorted(groups.items(), key=lambda pair: -len(pair[1])))


def _ids(sightings: Iterable[Sighting]) -> list[int]:
    return [sighting.item_id for sighting in sightings]


def _interleaved(groups: Iterable[list[int]]) -> list[int]:
    """One of each group, then a second of each, so that a short list of evidence covers them all."""
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*(group[:24] for group in groups))))))


def _best(found: Evidence) -> float:
    return float(found.matches.probability.max())


def _weakest(groups: Iterable[list[Sighting]]) -> float:
    return min(max(sighting.probability for sighting in group) for group in groups)
