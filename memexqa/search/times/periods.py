"""Stretches of the calendar, and the arithmetic on them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, SA, TH, relativedelta

Days = tuple[date, date]  # the first and the last
EachYear = Callable[[int], Days]  # the days of the occurrence that starts in a year
Yearly = tuple[tuple[int, int], tuple[int, int]]  # the first and the last (month, day); may wrap New Year

DAY = timedelta(days=1)
# English whatever the locale, unlike the calendar module's.
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # first month, north of the equator
HOURS = {"morning": (5, 12), "afternoon": (12, 18), "evening": (17, 23), "night": (20, 5)}
UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "weekend": relativedelta(weeks=1),
    "fortnight": relativedelta(weeks=2),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
    "decade": relativedelta(years=10),
}


@dataclass(frozen=True)
class Period:
    """A reading of some words. The fields that are set must all hold."""

    name: str  # "summer 2026"
    preposition: str = "in"  # that goes with the name
    days: Days | None = None
    each_year: EachYear | None = None
    weekdays: frozenset[int] | None = None
    hours: tuple[int, int] | None = None
    also: str = (
        ""  # what else the words can be: a "name" (May), a "count" (2000), a "theme" (Easter), a "scene" (night)
    )


def months(year: int, month: int, count: int = 1) -> Days:
    first = date(year, month, 1)
    return first, first + relativedelta(months=count, days=-1)


def _around(day: date, before: int = 0, after: int = 0) -> Days:
    return day - before * DAY, day + after * DAY


HOLIDAYS: dict[str, EachYear] = {
    "Christmas Eve": lambda year: _around(date(year, 12, 24)),
    "Christmas Day": lambda year: _around(date(year, 12, 25)),
    "Christmas": lambda year: _around(date(year, 12, 25), 1, 1),
    "Boxing Day": lambda year: _around(date(year, 12, 26)),
    "New Year's Eve": lambda year: _around(date(year, 12, 31), 0, 1),  # the party goes on past midnight
    "New Year's Day": lambda year: _around(date(year, 1, 1)),
    "New Year": lambda year: _around(date(year, 12, 31), 0, 1),
    "Valentine's Day": lambda year: _around(date(year, 2, 14)),
    "St Patrick's Day": lambda year: _around(date(year, 3, 17)),
    "Good Friday": lambda year: _around(easter(year) - 2 * DAY),
    "Easter Sunday": lambda year: _around(easter(year)),
    "Easter Monday": lambda year: _around(easter(year) + DAY),
    "Easter": lambda year: _around(easter(year), 2, 1),
    "Halloween": lambda year: _around(date(year, 10, 31)),
    "Thanksgiving": lambda year: _around(date(year, 11, 1) + relativedelta(weekday=TH(4))),  # in the United States
}


def unit_ago(unit: str, count: int, today: date) -> Days:
    """The calendar's day, week, weekend, month or year `count` before the present one."""
    day = today - UNITS[unit] * count
    match unit:
        case "week" | "fortnight":
            return _around(day + relativedelta(weekday=MO(-1)), 0, 6)
        case "weekend":  # on a weekday, this weekend and last weekend are both the one just gone
            day += UNITS[unit] * (count > 0 and today.weekday() < SA.weekday)
            return _around(day + relativedelta(weekday=SA(-1)), 0, 1)
        case "month":
            return months(day.year, day.month)
        case "year" | "decade":
            return months(day.year, 1, 12)
    return day, day


def occurrences(each_year: EachYear, years: range) -> Iterator[Days]:
    for year in years:
        with suppress(ValueError):  # 29 February
            yield each_year(year)


def latest(each_year: EachYear, today: date, ago: int = 0) -> Days:
    """The last occurrence to have begun; or, counting from 1, those that have ended."""
    for days in occurrences(each_year, range(today.year, today.year - 200, -1)):
        if days[1] < today if ago else days[0] <= today:
            ago -= 1
            if ago <= 0:
                return days
    raise ValueError("before photography")


def yearly(each_year: EachYear) -> Yearly:
    """The days of the year on which it can fall. Easter and Thanksgiving move, so theirs are wider than any one."""
    spans = list(occurrences(each_year, range(2000, 2012)))  # these years hold nearly the earliest and latest of both
    return min((first.month, first.day) for first, _ in spans), max((last.month, last.day) for _, last in spans)


def part(days: Days, which: str) -> Days:
    """The "early", "mid" or "late" third, the "first half" or "last half", the "first week" or "last week"."""
    first, last = days
    if which.endswith("week"):
        return (first, min(last, first + 6 * DAY)) if which == "first week" else (max(first, last - 6 * DAY), last)
    index, count = {"early": (0, 3), "mid": (1, 3), "late": (2, 3), "first half": (0, 2), "last half": (1, 2)}[which]
    whole_months = relativedelta(last + DAY, first)
    size, odd = divmod(whole_months.years * 12 + whole_months.months, count)
    if size and not odd and not whole_months.days:
        start = first + relativedelta(months=size * index)
        return start, start + relativedelta(months=size, days=-1)
    length = (last - first).days
    return first + length * index // count * DAY, first + length * (index + 1) // count * DAY


def day_name(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"
