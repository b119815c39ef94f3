"""Stretches of time, joined so that one look-up does not read them all."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable

from cds.chart.times import Moment


class Periods:
    def __init__(self, periods: Iterable[tuple[float, float]]) -> None:
        """Each is a start and an end, and holds both."""
        self._starts: list[float] = []
        self._ends: list[float] = []
        for start, end in sorted(periods):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(self._ends[-1], end)
            else:
                self._starts.append(start)
                self._ends.append(end)

    def may_hold(self, when: Moment) -> bool:
        begun = bisect_right(self._starts, when.latest)
        return begun > 0 and when.earliest <= self._ends[begun - 1]
