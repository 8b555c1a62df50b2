"""The dates that names, lists and counts of seconds spell, and whether a photo can have been taken then."""

import os
import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from ingest.record import Stamp

EPOCH = datetime(1970, 1, 1)
_ZEROS = (datetime(1904, 1, 1), EPOCH)  # of QuickTime's clock and of Unix's
_FIRST_YEAR = 1826  # of the oldest photograph

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:end]: at for at, name in enumerate(_MONTHS.split(), 1) for end in (3, 4, None)}
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_DAYS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<!\d){_YEAR}(?P<gap>[-_.: ])(?P<month>\d\d)(?P=gap)(?P<day>\d\d)(?!\d)",
        rf"(?<!\d){_YEAR}[-.年] ?(?P<month>\d\d?)[-.月] ?(?P<day>\d\d?)(?!\d)日?",
        # Run together, it must open a word or follow letters alone, and be followed by a time or by no digit.
        rf"(?<![a-z\d])[a-z]*{_YEAR}(?P<month>\d\d)(?P<day>\d\d)"
        r"(?=(?:(?:[01]\d|2[0-3])[0-5]\d[0-5]\d(?:\d{3})?)?(?![a-z\d])|t\d)",
        rf"(?<![\d.])(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}(?!\d)",
        rf"(?<!\d)(?P<day>1[3-9]|[23]\d)(?P<gap>[-_])(?P<month>\d\d)(?P=gap){_YEAR}(?!\d)",
        rf"(?<!\d)(?P<month>\d\d)(?P<gap>[-_])(?P<day>1[3-9]|[23]\d)(?P=gap){_YEAR}(?!\d)",
        rf"{_MONTH}[-_ ](?P<day>\d\d?)(?:st|nd|rd|th)?(?:, ?|[-_ ]){_YEAR}(?!\d)",
        rf"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[-_ ]?{_MONTH},?[-_ ]?{_YEAR}(?!\d)",
    )
]
# The words between a day and its time are "at" in some language, or a mark of the half of the day.
_AT = r"(?:[^\W\d_]{1,5}(?:\.|\(s\))?[-_\s]){0,2}(?:t|[上下]午|午[前後])?"
_TIMES = [
    re.compile(rf"[-_,.\s]{{0,3}}{pattern}(?:[-_\s]?[ap]\.?\s?m(?![a-z]))?")
    for pattern in (
        _AT + r"(?P<hour>\d\d?)[-_.:h ](?P<minute>\d\d)[-_.:m ](?P<second>\d\d)(?!\d)",
        r"t?(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)(?:\d{3})?(?!\d)",
        _AT + r"(?P<hour>\d\d?)[.:h](?P<minute>\d\d)(?P<second>)(?!\d)",
    )
]
_AFTERNOON = re.compile(r"p\.?\s?m$|下午|午後|오후")
_MORNING = re.compile(r"a\.?\s?m$|上午|午前|오전")
_MILLISECONDS = re.compile(r"(?:fb_img_|mmexport|wx_camera_|img_|vid_)?(1[3-9]\d{11})(?:\(\d+\))?")
# Serial numbers that sometimes spell a date: a UUID, and the names that Flickr and Facebook give.
_SERIAL = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|^\d+_[\da-f]{10}(?![\da-z])|^\d+(?:_\d+){2,}_[no]\b")


def name_stamp(name: str) -> Stamp | None:
    """The date, and the time if there is one, that a file's name spells."""
    stem = os.path.splitext(name)[0].lower()
    if counted := _MILLISECONDS.fullmatch(stem):
        return epoch_stamp("filename", int(counted[1]) / 1000)
    for moment, timed in _written(_SERIAL.sub("", stem)):
        if stamp := _stamp("filename", moment, utc=timed and stem.startswith("pxl_")):
            return stamp
    return None


def written_stamp(source: str, words: str) -> Stamp | None:
    """A UTC time that is written out, such as "Saturday June 4,2022 1:11 PM GMT"."""
    plain = " ".join(words[:100].lower().split())
    return next((_stamp(source, moment, utc=True) for moment, _ in _written(plain)), None)


def epoch_stamp(source: str, seconds: float) -> Stamp | None:
    """The time that is `seconds` after the start of 1970, if a photo can have been taken then."""
    return _stamp(source, EPOCH + timedelta(seconds=seconds), utc=True) if abs(seconds) < 1e10 else None


def is_possible_year(year: int) -> bool:
    return _FIRST_YEAR <= year <= date.today().year + 1


def is_possible(moment: datetime) -> bool:
    """Whether a device can mean it. Within a day of its zero, a clock is unset: it reads so in some zone, and runs."""
    return is_possible_year(moment.year) and all(abs(moment - zero) >= timedelta(days=1) for zero in _ZEROS)


def _stamp(source: str, moment: datetime, utc: bool) -> Stamp | None:
    return Stamp(source, moment.isoformat(timespec="seconds"), utc) if is_possible(moment) else None


def _written(words: str) -> Iterator[tuple[datetime, bool]]:
    """Each date in lower-case `words`, and whether a time of day follows it."""
    if "19" not in words and "20" not in words:
        return
    for pattern in _DAYS:
        for found in pattern.finditer(words):
            month = _MONTH_NUMBERS.get(found["month"]) or int(found["month"])
            try:
                day = datetime(int(found["year"]), month, int(found["day"]))
            except ValueError:
                continue
            time = _time_of_day(words[found.end() :])
            yield day + (time or timedelta()), time is not None


def _time_of_day(words: str) -> timedelta | None:
    found = next(filter(None, (pattern.match(words) for pattern in _TIMES)), None)
    if not found:
        return None
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if hour <= 12 and _AFTERNOON.search(found[0]):
        hour = hour % 12 + 12
    elif hour == 12 and _MORNING.search(found[0]):
        hour = 0
    return timedelta(hours=hour, minutes=minute, seconds=second) if hour < 24 and max(minute, second) < 60 else None
