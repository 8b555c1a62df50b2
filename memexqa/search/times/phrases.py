"""Reads one period, such as "late summer 2019", from a given point of a sentence."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from itertools import chain

from dateutil.parser import parserinfo

from memexqa.search.numbers import CARDINALS, ORDINALS, number_in
from memexqa.search.times import periods
from memexqa.search.times.periods import DAY, HOLIDAYS, HOURS, MONTHS, SEASONS, UNITS, WEEKDAYS, Days, Period, day_name
from memexqa.search.times.written import full_year, month_number, read_day

_FEW = (2, 5)
_DECADES = ("twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")
_PARTS = {"beginning": "early", "start": "early", "middle": "mid", "end": "late", "second half": "last half"}
_HOLIDAY_SPELLINGS = {
    name.lower().replace("'s", "'?s").replace("st ", r"(?:st\.?|saint) ").replace("christmas", "(?:christ|x)mas"): name
    for name in HOLIDAYS
} | {"new year'?s": "New Year", "nye": "New Year's Eve", "thanksgiving day": "Thanksgiving"}

_TERMS = {
    "MONTH": "|".join(
        name if name in MONTHS else rf"{name}\.?" for name in sorted(chain(*parserinfo.MONTHS), key=len, reverse=True)
    )
    .lower()
    .replace("may", r"may(?! (?:be|have|not|seem|sound|look|take|help|well)\b)"),
    "WEEKDAY": "|".join(WEEKDAYS).lower(),
    "DAYTIME": "|".join(HOURS),
    "DAY": r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?!\w|[:.,]\d{1,3}\b)",
    "NTH": rf"(?:(?:twenty|thirty)(?:-|\s+))?(?:{'|'.join(ORDINALS)})|twentieth|thirtieth",
    "YEAR": r"(?:18|19|20)\d\d",
    "SEASON": "|".join(SEASONS),
    "HOLIDAY": "|".join(sorted(_HOLIDAY_SPELLINGS, key=len, reverse=True)),
    "UNIT": "|".join(sorted(UNITS, reverse=True)),
    "COUNT": r"\d{1,4}|(?:a )?few|several|" + "|".join(sorted(CARDINALS, key=len, reverse=True)),
    "MEASURE": "|".join(UNITS) + "|hour|minute|time|mile|km|kilomet(?:er|re)|m|met(?:er|re)|feet|ft|step|piece|people",
    "TO": r"\s*+-\s*+| (?:to|through|thru|until|till) ",
    "PHOTOS": "(?:photo|photograph|picture|pic|image|shot|video|clip)s?",
}


@cache
def pattern(source: str) -> re.Pattern[str]:
    """In `source`, a space is any white space and a word in capitals is one of `_TERMS`."""
    return re.compile(re.sub("[A-Z]{2,}", lambda term: f"(?:{_TERMS[term[0]]})", source).replace(" ", r"\s++"))


@dataclass
class Reader:
    """A place in a lower-cased sentence."""

    text: str
    today: date
    southern: bool
    at: int = 0
    period_start: int = 0  # where the period being read begins

    def take(self, source: str) -> re.Match[str] | None:
        """Moves past the pattern if it comes next."""
        match = pattern(source).match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def sees(self, source: str) -> bool:
        return pattern(source).match(self.text, self.at) is not None

    def follows(self, words: str, at: int) -> bool:
        """Whether one of the words stands just before `at`."""
        return pattern(rf"(?<!\w)(?:{words})\s*+$").search(self.text, max(0, at - 30), at) is not None


def read_period(reader: Reader) -> Period | None:
    """The period that starts here, if any. The reader moves past it."""
    start = reader.at
    part = reader.take(
        r"(?:the )?(?:(early|mid|late)(?:-| (?:in |on )?)"
        r"|(beginning|start|middle|end|(?:first|second) half|(?:first|last) week) (?:of|in) |earlier )"
    )
    period = _read_whole(reader)
    if period is None:
        reader.at = start
        return None
    if part and (words := part[1] or part[2]):
        period = _part_of(period, " ".join(words.split()))
    if period.preposition != "in" and not period.hours and (daytime := reader.take(r" (DAYTIME)s?\b")):
        name = (
            f"{period.name.removesuffix('s')} {daytime[1]}s"
            if period.weekdays
            else f"the {daytime[1]} of {period.name}"
        )
        period = replace(period, name=name, preposition="on", hours=_hours(daytime[1], period.days is not None))
    return period


def _read_whole(reader: Reader) -> Period | None:
    start = reader.period_start = reader.at
    for source, rule in _RULES:
        if match := reader.take(rf"(?:{source})(?!\w)"):
            if period := rule(reader, *(group and " ".join(group.split()) for group in match.groups())):
                return period
            reader.at = start
    return None


def _part_of(period: Period, words: str) -> Period:
    which = _PARTS.get(words, words)
    name = f"the {words} of {period.name}" if " " in which else re.sub("^(the )?", rf"\1{which} ", period.name)
    if each_year := period.each_year:
        return replace(period, name=name, each_year=lambda year: periods.part(each_year(year), which))
    if period.days and period.preposition == "in":
        return replace(period, name=name, days=periods.part(period.days, which))
    return period


def _hours(daytime: str, one_day: bool) -> tuple[int, int]:
    """One day's night is its evening up to midnight; wrapping would add the night before."""
    return (HOURS["evening"][0], 24) if daytime == "night" and one_day else HOURS[daytime]


def _counts(words: str) -> tuple[int, int]:
    """The least and the most that a number word can mean."""
    if words.isdigit():
        return int(words), int(words)
    return (CARDINALS[words],) * 2 if words in CARDINALS else _FEW


def _on(day: date) -> Period:
    return Period(day_name(day), "on", (day, day))


def _between(days: Days) -> Period:
    return Period(f"{day_name(days[0])} to {day_name(days[1])}", "from", days)


def _unit(unit: str, days: Days) -> Period:
    first, last = days
    if unit in ("year", "decade") and first.year == last.year:
        return Period(str(first.year), days=days)
    if unit == "month" and first.month == last.month:
        return Period(f"{MONTHS[first.month - 1]} {first.year}", days=days)
    return _on(first) if first == last else _between(days)


# Dates in figures


def _written(reader: Reader, text: str) -> Period:
    return _on(read_day(text, reader.today))


def _year_month(reader: Reader, year: str, month: str) -> Period:
    if int(month) > max(12, int(year[2:])):  # 2018-19
        last = int(year[:2] + month)
        return Period(f"{year} to {last}", "from", (date(int(year), 1, 1), date(last, 12, 31)))
    return _unit("month", periods.months(int(year), int(month)))


def _year(reader: Reader, year: str) -> Period | None:
    if reader.sees(r"[.,:]\w|%| MEASUREs?\b"):
        return None
    return Period(year, days=periods.months(int(year), 1, 12), also="count")


def _decade(reader: Reader, figures: str | None, short: str | None, word: str | None) -> Period:
    first = full_year(figures or short or f"{_DECADES.index(word or '') + 2}0", reader.today)
    return Period(f"the {first}s", days=periods.months(first, 1, 120), also="theme")


# Counting back from today


def _near_day(reader: Reader, words: str) -> Period:
    return _on(reader.today - DAY * (2 if "before" in words else words == "yesterday"))


def _near_daytime(reader: Reader, words: str) -> Period:
    day, daytime = reader.today - DAY * (words == "last night"), words.split()[-1].removeprefix("to")
    return Period(f"the {daytime} of {day_name(day)}", "on", (day, day), hours=_hours(daytime, one_day=True))


def _ago(reader: Reader, count: str, unit: str) -> Period:
    least, most = _counts(count)
    return _unit(unit, (periods.unit_ago(unit, most, reader.today)[0], periods.unit_ago(unit, least, reader.today)[1]))


def _rolling(reader: Reader, count: str | None, unit: str) -> Period | None:
    if reader.sees(r" of\b"):  # the last two days of the trip
        return None
    first = reader.today - UNITS[unit] * (_counts(count)[1] if count else 1)
    return _between((first, reader.today))


def _this_or_last(reader: Reader, which: str, noun: str) -> Period | None:
    """As in "last week", "last Tuesday", "this summer" and "the year before last"."""
    ago = {"this": 0, "before": 2}.get(which, 1)
    if noun in UNITS:
        return None if reader.sees(r" of\b") else _unit(noun, periods.unit_ago(noun, ago, reader.today))
    if noun.title() in WEEKDAYS:
        since = (reader.today.weekday() - WEEKDAYS.index(noun.title()) - bool(ago)) % 7 + bool(ago)
        return _on(reader.today - DAY * (since + 7 * (ago == 2)))
    return _nth_latest(reader, _recurring(reader, noun), ago)


def _last(reader: Reader, which: str, noun: str) -> Period | None:
    if which == "last" and reader.follows("the|our|my|your|his|her|their|very", reader.period_start):
        return None  # our last week in Rome
    return None if noun == "day" else _this_or_last(reader, which, noun)


def _nth_latest(reader: Reader, period: Period, ago: int) -> Period:
    assert period.each_year
    return pinned(period, periods.latest(period.each_year, reader.today, ago))


def pinned(period: Period, days: Days) -> Period:
    """One occurrence of something yearly."""
    first, last = days
    years = f"{first.year}–{last.year % 100:02}" if last.year > first.year and period.also == "scene" else first.year
    return Period(f"{period.name} {years}", period.preposition, days)


# What comes round every year, with or without its year


def _recurring(reader: Reader, noun: str) -> Period:
    if noun in SEASONS:
        month = (SEASONS[noun] + 6 * reader.southern - 1) % 12 + 1
        return Period(noun, each_year=lambda year: periods.months(year, month, 3), also="scene")
    if pattern("MONTH").fullmatch(noun):
        month = month_number(noun)
        return Period(MONTHS[month - 1], each_year=lambda year: periods.months(year, month), also="name")
    name = next(name for spelling, name in _HOLIDAY_SPELLINGS.items() if pattern(spelling).fullmatch(noun))
    return Period(
        name, "at" if name in ("Christmas", "Easter", "New Year") else "on", None, HOLIDAYS[name], also="theme"
    )


def _named(reader: Reader, noun: str) -> Period | None:
    if reader.follows("with|a|an|hot|see|saw|seen|meet|met|visit|visited|chinese|lunar|orthodox", reader.period_start):
        return None  # with June last year, a hot spring in 2019
    return _with_year(reader, _recurring(reader, noun))


def _day_of_month(reader: Reader, day: str, last_day: str | None, month: str) -> Period | None:
    if reader.sees(r" MEASUREs?\b"):  # with May 2 years ago
        return None
    number = month_number(month)
    first, last = sorted(number_in(each) or 0 for each in (day, last_day or day))
    date(2000, number, last)  # raises on a day that not even a leap year has
    name, preposition = (f"{first} to {last}", "from") if last_day else (str(first), "on")
    return _with_year(
        reader,
        Period(
            f"{name} {MONTHS[number - 1]}", preposition, None, lambda y: (date(y, number, first), date(y, number, last))
        ),
    )


def _with_year(reader: Reader, period: Period) -> Period:
    start, each_year = reader.at, period.each_year
    assert each_year
    maybe_a_person = period.also == "name" and not reader.follows("in|during", reader.period_start)  # June in 2019
    joint = r"(?:,\s*+| of | )" if maybe_a_person else r"(?:,\s*+| of | in | )"
    if figures := reader.take(joint + r"(?:(YEAR)([-/](?:\d\d)?\d\d)?|'(\d\d))(?!\w| MEASUREs?\b)"):
        year = full_year(figures[1] or figures[3], reader.today)
        first, last = each_year(year)
        if figures[2] and last.year == year:  # "June 2019-2021" is a range, where "winter 2019-20" is one winter
            reader.at = figures.end(1)
        if last.year > year and not figures[2] and period.also == "scene":
            # Winter 2019 is the one that began the year to some, and the one that ended it to others.
            name = f"{period.name} {year - 1}–{year % 100:02} or {year}–{last.year % 100:02}"
            return Period(name, days=(each_year(year - 1)[0], last), each_year=each_year)
        return pinned(period, (first, last))
    if reader.take(joint) and reader.sees(r"(?:(?:this|last|the) year|COUNT years? ago)\b"):
        counted = _read_whole(reader)
        if counted and counted.days:
            first, last = each_year(counted.days[0].year)
            still_to_come = last.year > first.year and first > reader.today  # then "winter this year" began last year
            return pinned(period, each_year(first.year - still_to_come))
    reader.at = start
    return period


# Every week and every day


def _weekdays(reader: Reader, noun: str) -> Period:
    days = {"weekend": (5, 6), "weekday": range(5)}.get(noun) or [WEEKDAYS.index(noun.title())]
    return Period(f"{noun if noun.startswith('week') else noun.title()}s", "on", weekdays=frozenset(days), also="theme")


def _one_weekday(reader: Reader, noun: str) -> Period | None:
    if reader.sees(" DAYTIMEs"):
        return _weekdays(reader, noun)
    period = _this_or_last(reader, "this", noun)
    return period and replace(period, also="theme")


def _daytime(reader: Reader, noun: str) -> Period:
    name, preposition = ("night", "at") if noun == "night" else (f"the {noun}", "in")
    return Period(name, preposition, hours=HOURS[noun], also="scene")


# Where a date in one piece lies. What it says is for dateutil to read.
_WHOLE_DATES = (
    r"YEAR[-/.]\d\d?[-/.]\d\d?(?:t[\d:]+z?)?",
    r"\d\d?(?:[-.]\d\d?[-.]YEAR|/\d\d?/(?:YEAR|\d\d))",
    r"YEAR(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])",
    r"\d\d?[-/]?MONTH[-/]?(?:YEAR|\d\d)",
    r"YEAR(?:-| )MONTH(?:-| )DAY(?! MEASUREs?\b)",
    r"MONTH[-/]\d\d?[-/]YEAR",
)
_DATE_OPENING = rf"(?:(?:{'|'.join(chain(*parserinfo.WEEKDAYS)).lower()}),? )?(?:the )?"
_THE = r"(?:the |(?<=the\searly\s)|(?<=the\smid.)|(?<=the\slate\s))"  # but not "in her late 20s"
_NOUN = "UNIT|WEEKDAY|SEASON|HOLIDAY|MONTH"

# The first rule that matches and accepts wins. Each gets the reader and its pattern's groups.
_RULES: list[tuple[str, Callable[..., Period | None]]] = [
    (rf"({'|'.join(_WHOLE_DATES)})", _written),
    (r"(YEAR)[-/](\d\d)", _year_month),
    (r"(0?[1-9]|1[0-2])/(YEAR)", lambda reader, month, year: _year_month(reader, year, month)),
    (_DATE_OPENING + r"(DAY)(?:(?:TO| and )(?:the )?(DAY))? (?:of )?(MONTH)", _day_of_month),
    (_DATE_OPENING + r"(NTH)() of (MONTH)", _day_of_month),
    (
        _DATE_OPENING + r"(MONTH) (?:the )?(NTH)(?=\W*$|,? YEAR)",
        lambda r, month, day: _day_of_month(r, day, None, month),
    ),
    (
        _DATE_OPENING + r"(MONTH) (?:the )?(DAY)(?:(?:TO| and )(DAY)(?! (?:of )?MONTH\b))?",
        lambda reader, month, day, last_day: _day_of_month(reader, day, last_day, month),
    ),
    (rf"(?:the )?(YEAR(?<=0))'?s|(?:{_THE}'?|')(\d0)'?s|{_THE}({'|'.join(_DECADES)})", _decade),
    (r"(?:the year )?(YEAR)", _year),
    (r"(today|(?:the )?day before yesterday|yesterday)", _near_day),
    (r"(tonight|this DAYTIME|(?<!the\s)(?<!our\s)(?<!my\s)last night(?! of\b))", _near_daytime),
    (r"(COUNT) (UNIT)s? ago", _ago),
    (
        r"(COUNT) (SEASON|HOLIDAY|MONTH)(?:e?s)? ago",
        lambda reader, count, noun: _nth_latest(reader, _recurring(reader, noun), _counts(count)[0]),
    ),
    (
        r"(?:(?:the )?(?:last|past|previous) calendar|(?:(?<=in\s)|(?<=during\s))the previous) (UNIT)",
        lambda reader, unit: _this_or_last(reader, "last", unit),
    ),
    (r"(?:the |these )?(?:past|last|previous) (COUNT) (UNIT)s?", _rolling),
    (r"(?:(?:the )?past|(?:(?<=in\s)|(?<=over\s)|(?<=during\s))the last)() (UNIT)", _rolling),
    (rf"(?:the )?({_NOUN}) before last(?! (?:{_NOUN})\b)", lambda reader, noun: _this_or_last(reader, "before", noun)),
    (rf"(?:this (?=past|last))?(this|last|past) ({_NOUN})", _last),
    (r"(?:the month of |the |every )?(SEASON|HOLIDAY|MONTH)(?:(?<=[rgnl])(?:s|time))?", _named),
    (r"(?:(?<=on\s)a |every )(WEEKDAY|weekend|weekday)", _weekdays),
    (r"(?:the )?(WEEKDAY|weekend|weekday)s", _weekdays),
    (r"(WEEKDAY|(?<=over\s)the weekend)", lambda reader, noun: _one_weekday(reader, noun.removeprefix("the "))),
    (r"(?:(?<=on\s)|(?<=at\s)|(?<=during\s))the (weekend)", _weekdays),
    (r"(?:the )?(DAYTIME)(?:s|-?time)?", _daytime),
]
