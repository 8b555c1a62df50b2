"""Joins periods into ranges, and decides from the words around them whether they speak of time at all."""

import string
from dataclasses import dataclass
from datetime import date

from memexqa.errors import BadInput
from memexqa.search.times import periods
from memexqa.search.times.periods import DAY, Days, Period, Yearly
from memexqa.search.times.phrases import Reader, pattern, pinned, read_period

# Unlike str.lower, this never changes the length, so spans hold for the original.
_PLAIN = str.maketrans(string.ascii_uppercase + "’‘–—", string.ascii_lowercase + "''--")
_PREPOSITION = (
    r"(?:back )?(in|on|at|during|over|within|throughout|around|for|from|between"
    r"|since|after|before|prior to|until|till|up to|up until) "
)
_OPEN_ENDED = ("since", "after", "before", "prior to", "until", "till", "up to", "up until")
# A word that leaves the phrase before it complete. Any other may be a noun that it describes: Christmas tree.
_PHRASE_ENDS = (
    r"\s*+(?:$|[^\w\s'-])| (?:PHOTOS|(?!cloth|stock|pudd|wrapp|lighti)\w+ing"
    r"|in|on|at|to|of|by|for|from|with|without|near|and|or|but|when|where|while"
    r"|that|which|who|what|how|i|we|you|he|she|they|it|the|a|an|my|our|is|was|were|are|did|do|have|had|has|last|this"
    r"|since|before|after|during|between|until|only|please|ever|taken)\b"
)
_BEFORE_A_COUNT = r"a|an|than|about|top|first|last|all|number|no\.|room|flight|route|model|page|bib|[#$€£]"


@dataclass(frozen=True)
class TimeMention:
    """Words of a sentence that narrow when a photo was taken. The fields that are set must all hold."""

    start: int  # the span of characters, with its preposition
    end: int
    first: date | None  # inclusive; None is open
    last: date | None
    yearly: Yearly | None = None
    weekdays: frozenset[int] | None = None  # Monday is 0
    hours: tuple[int, int] | None = None  # from the first up to but not including the second; may wrap midnight
    label: str = ""  # for a reply: "in summer 2026"
    doubtful: bool = False  # the words may describe the picture instead: "a street at night"


def find_times(text: str, today: date, *, southern: bool = False) -> list[TimeMention]:
    """The mentions in order. `southern` turns the seasons round. An impossible or ambiguous date raises BadInput."""
    reader = Reader(text.translate(_PLAIN), today, southern)
    mentions: list[TimeMention] = []
    for word in pattern(r"(?<![\w'])(?<!\d[/.:,])'?\w").finditer(reader.text):
        before = mentions[-1] if mentions else None
        if before and word.start() < before.end:
            continue
        reader.at = word.start()
        # The preposition of "in June or August" serves both.
        listed = before and before.yearly and pattern(r",? (?:and|or) |, ").match(reader.text, before.end)
        try:
            mention = _read_mention(reader, implied="in" if listed and listed.end() == reader.at else None)
        except (ValueError, OverflowError):
            raise BadInput(f'"{text[word.start() : reader.at]}" is not a date on the calendar.') from None
        if mention:
            mentions.append(mention)
    return mentions


def _read_mention(reader: Reader, implied: str | None) -> TimeMention | None:
    start = reader.at
    if beside := _read_day_beside(reader):
        return beside
    opening = reader.take(_PREPOSITION)
    preposition = " ".join(opening[1].split()) if opening else implied
    period = read_period(reader)
    if period is None:
        return None
    if preposition not in _OPEN_ENDED:
        period = _read_range(reader, period, preposition) or period
    if preposition == "from" and reader.take(r" (?:onwards?|on(?=\s*+(?:$|[^\w\s]))|(?:to|until|till) now)\b"):
        preposition = "since"
    doubtful = _doubt(reader, period, preposition, start)
    if doubtful is None:
        return None
    if preposition in _OPEN_ENDED:
        if not (period.days or period.each_year):
            return None
        if not period.days:
            period = pinned(period, _days(period, reader.today))
        first, last = _days(period, reader.today)
        earliest = {"since": first, "after": last + DAY}.get(preposition)
        latest = None if earliest else first - DAY if preposition in ("before", "prior to") else last
        return TimeMention(start, reader.at, earliest, latest, label=f"{preposition} {period.name}", doubtful=doubtful)
    yearly = period.each_year and periods.yearly(period.each_year)
    label = f"{period.preposition} {period.name}"
    earliest, latest = period.days or (None, None)
    return TimeMention(start, reader.at, earliest, latest, yearly, period.weekdays, period.hours, label, doubtful)


def _read_day_beside(reader: Reader) -> TimeMention | None:
    """As in "the day after Christmas"."""
    start = reader.at
    said = reader.take(r"(?:on )?the (?:day|morning|evening|night) (after|before) (?!yesterday|last\b(?! \w))")
    period = read_period(reader) if said else None
    if not (said and period and (period.days or period.each_year) and reader.sees(_PHRASE_ENDS)):
        reader.at = start
        return None
    first, last = _days(period, reader.today)
    day = last + DAY if said[1] == "after" else first - DAY
    return TimeMention(start, reader.at, day, day, label=f"on {periods.day_name(day)}")


def _days(period: Period, today: date) -> Days:
    """A period's days; for something yearly, those of its latest occurrence."""
    if period.days:
        return period.days
    assert period.each_year
    return periods.latest(period.each_year, today)


def _read_range(reader: Reader, opening: Period, preposition: str | None) -> Period | None:
    start, opened = reader.at, reader.period_start
    joint = reader.take(r"TO|( and | or )")
    closing = joint and read_period(reader)
    if joint and closing and all(each.days or each.each_year for each in (opening, closing)):
        each_dated = bool(opening.days) == bool(closing.days)
        if closing.days and not opening.days:  # March to May 2020
            opening = pinned(opening, _days(opening, closing.days[0]))
        early = _days(opening, reader.today)
        if each_year := not closing.days and closing.each_year:
            late = next(
                days for days in periods.occurrences(each_year, range(early[0].year, 9999)) if days[1] >= early[0]
            )
            closing = pinned(closing, late) if opening.days else closing
        else:
            late = _days(closing, reader.today)
        # "June and July" is one stretch; "June and August" is two.
        # Two that each stand alone may be compared: "2020 or 2021", "both 2020 and 2021".
        stand_apart = each_dated and (joint[1] == " or " or reader.follows("both(?: in)?", opened))
        if not joint[1] or preposition == "between" or (early[1] + DAY == late[0] and not stand_apart):
            return _joined(opening, closing, early, late, bare=preposition is None)
    reader.at = start
    return None


def _joined(opening: Period, closing: Period, early: Days, late: Days, bare: bool) -> Period:
    name = f"{opening.name} to {closing.name}"
    if opening.days:
        return Period(name, "from", (min(early[0], late[0]), max(early[1], late[1])))
    opens, closes = opening.each_year, closing.each_year
    assert opens and closes
    also = opening.also if bare else ""  # "April and May" may be two people
    return Period(name, "from", each_year=lambda year: (opens(year)[0], closes(year)[1]), also=also)


def _doubt(reader: Reader, period: Period, preposition: str | None, start: int) -> bool | None:
    """Whether words that have another meaning may have it here; None when they surely do."""
    complete, before_photos = reader.sees(_PHRASE_ENDS), reader.sees(r" PHOTOS\b")
    match period.also:
        case "name":
            cued = preposition not in (None, "at", "on", "for", "over") or before_photos
            qualified = " " in period.name and " to " not in period.name  # early June
            return False if (cued or qualified) and not reader.sees("'s") else None
        case "count" if period.days and preposition in (None, "at", "on", "over", "for", "up to", "around"):
            year = period.days[0].year
            is_round = year % 100 == 0 and (before_photos or not complete or preposition not in (None, "around"))
            is_year = 1900 <= year <= reader.today.year and not is_round and not reader.follows(_BEFORE_A_COUNT, start)
            return False if is_year else None
        case "theme":
            return preposition in (None, "for") and not before_photos if complete else None
        case "scene":
            if not complete or (preposition in (None, "for", "on") and not before_photos):
                return None
            return not reader.follows("taken|shot|took|take|filmed", start)
    return False
