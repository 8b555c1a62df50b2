"""Computes each kind of answer from the catalog. Every operation is given at least one sure item."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np
from dateutil.relativedelta import relativedelta

from memexqa.answers.best import best_items
from memexqa.answers.doings import what_happened
from memexqa.answers.evidence import Evidence
from memexqa.answers.phrasing import (
    birth_unknown,
    counted,
    day_in_words,
    days_in_words,
    listed,
    period_in_words,
    photos,
)
from memexqa.answers.series import periods_of, series_of
from memexqa.replies.answers import AnswerValue, Period
from memexqa.search import occasions, plan
from memexqa.search.plan import Operation, Unit
from memexqa.search.saying import nth, place_in_words

MOST_EVIDENCE = 24
GUESS = 0.3  # the most that an answer deserves if it rests on a file's modification time
BEST = 10  # photos, unless the question says how many
# What "how many selfies" or "how many weddings" counts, by the concept's section. Other things are in the pictures.
_COUNTED_AS: dict[str, Unit] = {
    "styles": "items",
    "documents": "items",
    "occasions": "occasions",
    "activities": "occasions",
}
_NOUNS = {"people": "named person", "occasions": "time", "trips": "trip", "days": "day", "cities": "city"}


@dataclass(frozen=True)
class Finding:
    value: AnswerValue
    text: str
    confidence: float
    items: np.ndarray  # the best evidence first
    span: tuple[date, date] | None = None  # of the one occasion that it is about
    series: Sequence[Period] = ()
    total: int = 0  # the items that it rests on, where `items` is only a choice of them


def show(found: Evidence) -> Finding:
    if found.plan.extreme == "best":
        ids = best_items(found, found.plan.amount or BEST)
        text = f"The best {len(ids)} of your {photos(found.plan.filter, len(found.sure))}."
        return Finding(len(ids), text, found.best_of(ids), ids)
    if found.is_of_one_occasion:
        return replace(when(found), value=len(found.occasion))
    if not len(found.sure):
        text = f"I found {photos(found.plan.filter, 0)} that I am sure of, but {len(found.doubtful):,} might fit."
        return Finding(len(found.doubtful), text, found.best_of(found.doubtful), found.doubtful)
    text = f"I found {photos(found.plan.filter, len(found.sure))}{_maybe(found)}."
    return Finding(len(found.sure), text, found.best_of(found.sure), found.sure)


def when(found: Evidence) -> Finding:
    if found.plan.extreme in ("most", "fewest"):
        return _busiest(found)
    if found.plan.per and not found.is_of_one_occasion:
        series = series_of(found.view.snapshot.days[found.dated], found.plan.per)
        labels = [period.label for period in series if period.count]
        text = f"Your {photos(found.plan.filter)} are from {listed(list(map(period_in_words, labels)))}."
        evidence = interleaved(found.occasions)
        return Finding(labels, text, found.chance_of_no_mistake(), evidence, series=series, total=len(found.sure))
    occasion, span = found.occasion, found.span_of(found.occasion)
    # "When did we go to Kyoto" is the day of arrival; "when were we last there" is the final day.
    at = -1 if found.plan.order == "last" else 0
    days = found.view.snapshot.days[occasion]
    text = f"Your {_were(found, occasion, _which(found), span)} taken {days_in_words(*span)}"
    if not any(isinstance(leaf, plan.InPlace) and leaf.city for leaf in plan.nodes(found.plan.filter)):
        text += "".join(f" in {place_in_words(place)}" for place in islice(found.by_place(occasion), 1))
    evidence = np.concatenate([occasion[days == days[at]], occasion[days != days[at]]])
    return Finding(span[at], f"{text}.", found.chance_of_occasion(), evidence, span)


def elapsed(found: Evidence) -> Finding:
    moment = when(found)
    if not isinstance(moment.value, date):
        return moment
    length, noun = length_of(moment.value, max(found.view.today, moment.value), found.plan.unit)
    return replace(
        moment, value=length, text=f"{counted(length, noun)} ago: y{moment.text[1:]}" if length else moment.text
    )


def age(found: Evidence) -> Finding:
    people = (leaf for leaf in plan.leaves(found.plan.filter) if isinstance(leaf, plan.Labelled))
    if (person := next((leaf for leaf in people if leaf.field == "person"), None)) is None:
        return left_to_readers(found)
    if not (born := next((f.born for f in found.view.names.facts if f.name in person.names and f.born), None)):
        return Finding(None, birth_unknown(person.label), 0, found.sure)
    moment = when(found)
    if not isinstance(moment.value, date) or moment.value < born:
        return left_to_readers(found)
    years = relativedelta(moment.value, born).years
    return replace(moment, value=years, text=f"{person.label} was {years or 'under 1'}: y{moment.text[1:]}")


def where(found: Evidence) -> Finding:
    asked, subject = found.plan, photos(found.plan.filter)
    if not (places := found.by_place(found.meant, asked.unit in ("country", "countries"))):
        return Finding(None, f"I don't know where: your {subject} have no position.", 0, found.meant[::-1])
    if asked.extreme in ("most", "fewest", "furthest"):
        return _top_place(found, places)
    if not (asked.unit or plan.ranks(asked.filter)):  # where we went in a year is not home, for all its photos
        places = dict(sorted(places.items(), key=lambda pair: not (found.view.trip_numbers[pair[1]] >= 0).any()))
    towns, evidence = [place_in_words(name.split(",")[0]) for name in places], interleaved(places.values())
    total = sum(map(len, places.values()))
    if asked.unit in ("cities", "countries"):
        weakest = min(map(found.best_of, places.values()))
        return Finding(list(places), f"Your {subject} are from {listed(towns)}.", weakest, evidence, total=total)
    place, there = next(iter(places.items()))
    if found.is_of_one_occasion:
        span = found.span_of(there[::-1])
        were = _were(found, there, _which(found), span)
        text = f"In {place_in_words(place)}: your {were} taken there {days_in_words(*span)}."
        return Finding(place, text, found.chance_of_occasion(), there, found.span_of(found.occasion))
    elsewhere = f", and others in {listed(towns[1:], 4)}" if len(towns) > 1 else ""
    text = f"In {place_in_words(place)}: your {_were(found, there)} taken there{elsewhere}."
    return Finding(place, text, found.best_of(there) * len(there) / total, evidence, total=total)


def who(found: Evidence) -> Finding:
    people, subject = found.by_person(found.meant), photos(found.plan.filter)
    if not people:
        return Finding(None, f"I don't know who: nobody else is named in your {subject}.", 0, found.meant[::-1])
    if found.plan.extreme in ("most", "fewest"):
        most = _pick(found)(map(len, people.values()))
        people = {name: theirs for name, theirs in people.items() if len(theirs) == most}
        subject = f"{subject} {'most' if found.plan.extreme == 'most' else 'least'} often: {counted(most, 'time')}"
    elif found.is_of_one_occasion and len(found.occasions) > 1:
        subject = f"{subject} {days_in_words(*found.span_of(found.occasion))}"
    text = f"{listed(list(people))} {'is' if len(people) == 1 else 'are'} in your {subject}."
    span = found.span_of(found.occasion) if found.is_of_one_occasion else None
    return Finding(list(people), text, found.best_of(found.meant), interleaved(people.values()), span)


def count(found: Evidence) -> Finding:
    if counts_in_pictures(found):
        return left_to_readers(found)
    unit, days = found.plan.unit or _unit_of_subject(found), found.view.snapshot.days
    if unit == "items":
        ids = found.occasion if found.is_of_one_occasion else found.sure
        dated = f" {days_in_words(*found.span_of(ids))}" if len(ids) < len(found.sure) else ""
        text = f"You have {photos(found.plan.filter, len(ids))}{dated}{_maybe(found)}"
        return _over_time(found, Finding(len(ids), text, found.chance_of_no_mistake(), ids), days[ids])
    if unit == "people":
        if not (groups := list(found.by_person(found.meant).values())):
            return left_to_readers(found)  # nobody is named, which is not to say that nobody was there
    elif unit in ("occasions", "trips"):
        groups = found.occasions[::-1]
    elif unit == "days":
        groups = found.by_day(found.occasion if found.is_of_one_occasion else found.dated)[::-1]
    elif unit in ("cities", "country", "countries"):
        groups = list(found.by_place(found.meant, unit != "cities").values())
    else:
        return left_to_readers(found)
    amount = counted(len(groups), _NOUNS.get(unit, "country")).capitalize()
    amount = {"1 time": "Once", "2 times": "Twice"}.get(amount, amount)
    text = f"{amount}, going by your {photos(found.plan.filter, len(found.sure))}{_maybe(found)}"
    finding = Finding(len(groups), text, found.chance_of_groups(groups), interleaved(groups), total=len(found.sure))
    if unit in ("occasions", "trips", "days"):
        return _over_time(found, finding, days[[group[0] for group in groups]])
    return replace(finding, text=f"{text}.")


def duration(found: Evidence) -> Finding:
    if found.plan.unit == "days" and not found.is_of_one_occasion:
        days = sum((last - first).days + 1 for first, last in map(found.span_of, found.occasions))
        times = counted(len(found.occasions), "time")
        text = f"{counted(days, 'day')} in all, over {times}, going by your {photos(found.plan.filter)}."
        return Finding(days, text, found.chance_of_no_mistake(), interleaved(found.occasions), total=len(found.sure))
    first, last = span = found.span_of(found.occasion)
    length, noun = length_of(first, last + relativedelta(days=found.plan.unit != "nights"), found.plan.unit)
    which = f", the {_which(found)} of {len(found.occasions)} times" if len(found.occasions) > 1 else ""
    amount = counted(length, noun) if length else f"Less than a {noun}"
    text = f"{amount}: your {_were(found, found.occasion, span=span)} taken {days_in_words(*span)}{which}."
    evidence = interleaved(found.by_day(found.occasion))
    return Finding(length, text, found.chance_of_occasion(), evidence, span, total=len(found.occasion))


def exists(found: Evidence) -> Finding:
    latest = found.dated[-1]
    dated = f", {'taken' if len(found.sure) == 1 else 'the latest'} on {day_in_words(found.day_of(latest))}"
    text = f"Yes, you have {photos(found.plan.filter, len(found.sure))}"
    return Finding(
        True, f"{text}{dated * (not found.view.snapshot.guessed[latest])}.", found.best_of(found.sure), found.sure
    )


def what(found: Evidence) -> Finding:
    ids = found.meant
    if found.plan.filter == plan.EVERYTHING or not (doing := what_happened(found.view, ids)):
        return left_to_readers(found)
    span = found.span_of(ids)
    text = f"It looks like {doing[0]}: your {_were(found, ids, span=span)} taken {days_in_words(*span)}"
    text += "".join(f" in {place_in_words(place)}" for place in islice(found.by_place(ids), 1))
    return Finding(doing[0], f"{text}.", doing[1], ids)


def left_to_readers(found: Evidence) -> Finding:
    ids = found.sure[found.view.mask(found.occasion)[found.sure]] if found.is_of_one_occasion else found.sure
    return Finding(None, f"I can't tell, but here are your {photos(found.plan.filter)}.", 0, ids)


OPERATIONS: dict[Operation, Callable[[Evidence], Finding]] = {
    "show": show,
    "when": when,
    "elapsed": elapsed,
    "age": age,
    "where": where,
    "who": who,
    "count": count,
    "duration": duration,
    "exists": exists,
    "what": what,
    "read": left_to_readers,
    "look": left_to_readers,
}


def counts_in_pictures(found: Evidence) -> bool:
    return (found.plan.unit or _unit_of_subject(found)) is None


def _busiest(found: Evidence) -> Finding:
    """The year, month or day with the most photos; or with the most trips, if the question is about travelling."""
    per, is_travel = (found.plan.unit or "years").removesuffix("s"), found.is_about_travel
    per = per if per in ("day", "month") else "year"
    counted_ids = np.array([trip[0] for trip in found.occasions]) if is_travel else found.dated
    periods = periods_of(found.view.snapshot.days[counted_ids], per)
    groups = occasions.grouped(counted_ids, periods.view(np.int64))
    most = _pick(found)(reversed(groups), key=len)
    label = str(periods_of(found.view.snapshot.days[most[:1]], per)[0])
    amount = counted(len(most), "trip") if is_travel else photos(found.plan.filter, len(most))
    tied = sum(len(group) == len(most) for group in groups)
    text = f"{period_in_words(label)}, with {amount}{f', as many as in {tied - 1} more' * (tied > 1)}."
    value = date.fromisoformat(label) if per == "day" else label
    series = [] if per == "day" else series_of(found.view.snapshot.days[counted_ids], per)
    return Finding(value, text, found.best_of(most) / tied, most, found.span_of(most), series)


def _top_place(found: Evidence, places: dict[str, np.ndarray]) -> Finding:
    if found.plan.extreme == "furthest":
        if not found.view.timeline.residences:
            return Finding(None, "I don't know where home is.", 0, found.sure[:0])
        sizes, noun = {name: round(found.km_from_home(there[0])) for name, there in places.items()}, "kilometre"
    elif found.is_about_travel:
        daily = {name: occasions.one_a_day(there, found.view.snapshot) for name, there in places.items()}
        sizes, noun = {name: len(found.stays_of(there)) for name, there in daily.items()}, "visit"
    else:
        sizes, noun = {name: len(there) for name, there in places.items()}, "photo"
    wanted = _pick(found)(sizes.values())
    place, *tied = (name for name, size in sizes.items() if size == wanted)
    also = f", as for {listed([name.split(',')[0] for name in tied], 4)}" if tied else ""
    text = f"{place}: {counted(sizes[place], noun)}{' from home' * (noun == 'kilometre')}{also}."
    return Finding(place, text, found.best_of(places[place]) / (1 + len(tied)), places[place])


def _pick(found: Evidence) -> Callable[..., Any]:
    return min if found.plan.extreme == "fewest" else max


def _over_time(found: Evidence, finding: Finding, days: np.ndarray) -> Finding:
    """Ends a count's sentence. `days` has the ordinal of each thing that was counted."""
    series = series_of(days, found.plan.per)
    each = [f"{period.count:,} in {period_in_words(period.label)}" for period in series if period.count]
    return replace(
        finding, text=f"{finding.text}: {listed(each)}." if found.plan.per else f"{finding.text}.", series=series
    )


def length_of(first: date, end: date, unit: Unit | None) -> tuple[int, str]:
    """In whole units."""
    days, apart = (end - first).days, relativedelta(end, first)
    lengths = {"nights": days, "weeks": days // 7, "months": 12 * apart.years + apart.months, "years": apart.years}
    return (lengths[unit], unit.removesuffix("s")) if unit and unit in lengths else (days, "day")


def _unit_of_subject(found: Evidence) -> Unit | None:
    vocabulary = found.view.model.bank().vocabulary
    for leaf in plan.leaves(found.plan.filter):
        if isinstance(leaf, plan.Content):
            concept = vocabulary.find(leaf.text)
            return None if concept is None else _COUNTED_AS.get(vocabulary.sections[concept])
    return "items"


def _maybe(found: Evidence) -> str:
    return f", and {len(found.doubtful):,} more that I am not sure of" if len(found.doubtful) else ""


def _which(found: Evidence) -> str:
    if len(found.occasions) == 1:
        return ""
    if found.plan.skip:
        return nth(found.plan.order or "last", found.plan.skip)
    return found.plan.extreme or ("first" if found.plan.order == "first" else "latest")


def _were(found: Evidence, ids: np.ndarray, which: str = "", span: tuple[date, date] | None = None) -> str:
    """`span` is what the sentence goes on to say, and so is not said here."""
    parts = plan.conjuncts(found.plan.filter)
    unsaid = [part for part in parts if not (isinstance(part, plan.During) and (part.first, part.last) == span)]
    subject = photos(plan.all_of(unsaid), None if len(ids) > 1 else 1).removeprefix("1 ")
    if which in ("", "first", "latest") and not (which and found.plan.day):
        subject = f"{which} {subject}".lstrip()
    elif subject.endswith(" from trips"):
        subject = f"{subject.removesuffix('trips')}the {which} trip"
    else:
        subject = f"{subject} from the {which} time"
    return f"{subject} {'were' if len(ids) > 1 else 'was'}"


def interleaved(groups: Iterable[np.ndarray]) -> np.ndarray:
    """One of each group, then a second of each, so that a short list of evidence covers them all."""
    heads = (group[:MOST_EVIDENCE].tolist() for group in islice(groups, MOST_EVIDENCE))
    return np.array(list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*heads))))), int)
