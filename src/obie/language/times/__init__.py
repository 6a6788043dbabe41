"""Dates, times of day, durations and recurring times, as TIMEX3 values."""

from obie.language.times.finding import TimeExpression, find_times

__all__ = ["TimeExpression", "find_times"]
