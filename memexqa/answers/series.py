"""Counts over time."""

from datetime import date

import numpy as np

from memexqa.replies.answers import Period

_NUMPY_UNITS = {"year": "Y", "month": "M", "day": "D"}
_EPOCH = date(1970, 1, 1).toordinal()
MOST_MONTHS = 24  # over a longer time, a count that names no period is shown by year


def periods_of(days: np.ndarray, per: str) -> np.ndarray:
    """Of ordinals. As text, they are "2023", "2023-05" or "2023-05-06"."""
    return (days - _EPOCH).astype("datetime64[D]").astype(f"datetime64[{_NUMPY_UNITS[per]}]")


def series_of(days: np.ndarray, per: str | None) -> list[Period]:
    """How many of the ordinals fall in each period. Unless `per` asks for it, one period alone is no series."""
    months = int(np.ptp(periods_of(days, "month").astype(int)))
    periods = periods_of(days, per or ("month" if months < MOST_MONTHS else "year"))
    first = periods.min()
    counts = np.bincount((periods - first).astype(int)).tolist()
    return [Period(str(first + at), count) for at, count in enumerate(counts)] if per or months else []
