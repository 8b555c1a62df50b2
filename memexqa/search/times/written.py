"""Has dateutil read written dates. Left alone it would put "68" in the future, and guess at "6/10/2023"."""

from datetime import date

from dateutil.parser import parse, parserinfo

from memexqa.errors import BadInput
from memexqa.search.times.periods import day_name


class _Past(parserinfo):
    def __init__(self, today: date) -> None:
        super().__init__()
        self._today = today

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if year > 99 else self._today.year - (self._today.year - year) % 100


def read_day(text: str, today: date) -> date:
    """Raises ValueError if there is no such day."""
    day = parse(text, _Past(today), ignoretz=True).date()
    if text[:4].isdecimal():  # after a year comes the month
        return day
    if (other := parse(text, _Past(today), dayfirst=True).date()) != day:
        raise BadInput(f'"{text}" could be {day_name(other)} or {day_name(day)}. Write the month as a word.')
    return day


def full_year(digits: str, today: date) -> int:
    return _Past(today).convertyear(int(digits))


def month_number(name: str) -> int:
    return parserinfo().month(name.rstrip(".")) or 0
