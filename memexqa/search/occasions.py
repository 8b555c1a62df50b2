"""Groups items into occasions, days or places. Everything here is an array of item ids."""

from itertools import pairwise

import numpy as np

from memexqa.indexing.derived.snapshot import Snapshot
from memexqa.indexing.timeline import Timeline
from memexqa.search.arrays import ordered

EVENT_GAP_SECONDS = 4 * 3600  # lunch and dinner are two events


def in_time(ids: np.ndarray, snapshot: Snapshot) -> np.ndarray:
    ids = np.sort(ids, kind="stable")  # which costs nothing where they are sorted already
    return ids.take(ordered(snapshot.taken.take(ids)))


def really_dated(ids: np.ndarray, snapshot: Snapshot) -> np.ndarray:
    """A date guessed from a file's modification time counts only where there is no real one."""
    real = ids[~snapshot.guessed[ids]]
    return real if len(real) else ids


def one_a_day(ids: np.ndarray, snapshot: Snapshot) -> np.ndarray:
    """Oldest first. They fall into the same stays as all of `ids` do, which need not be sorted for that."""
    if not len(ids):
        return ids
    days = snapshot.days.take(ids)
    by_day = np.zeros(np.ptp(days) + 1, ids.dtype)
    by_day[days - days.min()] = ids
    return by_day[by_day > 0]


def runs_of_days(ids: np.ndarray, snapshot: Snapshot) -> list[np.ndarray]:
    return _split(ids, np.diff(snapshot.days[ids]) > 1)


def events(ids: np.ndarray, snapshot: Snapshot) -> list[np.ndarray]:
    """`ids`, and what is returned, are oldest first."""
    return _split(ids, np.diff(snapshot.taken[ids]) > EVENT_GAP_SECONDS)


def stays(ids: np.ndarray, snapshot: Snapshot, timeline: Timeline) -> list[np.ndarray]:
    """Like `events`, but all of a trip is one occasion, and so are days in a row at home."""
    days = snapshot.days[ids]
    trips = timeline.trip_numbers(days)
    both_away = (trips[1:] >= 0) & (trips[:-1] >= 0)
    return _split(ids, np.where(both_away, np.diff(trips) != 0, np.diff(days) > 1))


def grouped(ids: np.ndarray, keys: np.ndarray) -> list[np.ndarray]:
    """By an integer key, each group keeping the order of `ids`."""
    order = ordered(keys)
    return _split(ids[order], np.diff(keys[order]) != 0)


def _split(ids: np.ndarray, breaks: np.ndarray) -> list[np.ndarray]:
    edges = [0, *(np.flatnonzero(breaks) + 1).tolist(), len(ids)] if len(ids) else []
    return [ids[start:end] for start, end in pairwise(edges)]
