"""Counts over time."""

import numpy as np

from memexqa.indexing.timeline import dates_of
from memexqa.replies.answers import Period

_NUMPY_UNITS = {"year": "Y", "month": "M", "day": "D"}
MOST_MONTHS = 24  # over a longer time, a count that names no period is shown by year


def periods_of(days: np.ndarray, per: str) -> np.ndarray:
    """Of ordinals. As text, they are "2023", "2023-05" or "2023-05-06"."""
    first, unit = days.min(), f"datetime64[{_NUMPY_UNITS[per]}]"
    return dates_of(np.arange(first, days.max() + 1)).astype(unit).take(days - first)  # each day is converted once


def series_of(days: np.ndarray, per: str | None) -> list[Period]:
    """How many of the ordinals fall in each period. Unless `per` asks for it, one period alone is no series."""
    months = int(np.ptp(periods_of(np.array([days.min(), days.max()]), "month").view(np.int64)))
    periods = periods_of(days, per or ("month" if months < MOST_MONTHS else "year"))
    numbers = periods.view(np.int64)
    first, counts = periods[numbers.argmin()], np.bincount(numbers - numbers.min()).tolist()
    return [Period(str(first + at), count) for at, count in enumerate(counts)] if per or months else []
