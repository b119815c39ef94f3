"""Stretches of time, ordered so that one look-up does not read them all."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from cds.chart.times import Moment


class Periods:
    def __init__(self, periods: Iterable[tuple[float, float]]) -> None:
        """Each is a start and an end, and holds both."""
        ordered = sorted(periods)
        self._starts = [start for start, _ in ordered]
        self._latest_ends = list(accumulate((end for _, end in ordered), max))

    def touch(self, when: Moment) -> bool:
        """Whether the moment could lie in one of them."""
        begun = bisect_right(self._starts, when.latest)
        return begun > 0 and self._latest_ends[begun - 1] >= when.earliest
