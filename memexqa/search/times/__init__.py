"""Finds the expressions of time in an English sentence."""

from memexqa.search.times.mentions import TimeMention, find_times

__all__ = ["TimeMention", "find_times"]
