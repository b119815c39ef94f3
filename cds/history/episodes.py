"""Counts episodes from events, some of which are uncertain."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import inf

from msgspec import Struct

from cds.chart.times import Moment


class Event(Struct, frozen=True):
    start: Moment
    until: float
    certain: bool


def count_episodes(events: Sequence[Event], since: float, apart: float) -> tuple[int, int]:
    """The fewest and most episodes begun since a time, over every choice of the uncertain events.

    An event that starts less than `apart` after the last one ended continues its episode, so an
    uncertain event can lower the count as well as raise it. One from before that time hides none.
    """
    events = [each for each in events if each.start.latest >= since]
    if not events:
        return 0, 0
    vague = [each for each in events if each.start.vague]
    exact = sorted((e for e in events if not e.start.vague), key=lambda e: e.start.earliest)
    # The later an episode ends, the more of what follows it takes in.
    fewest, most = min(_counts(exact, apart, max)), max(_counts(exact, apart, min))
    # An event dated only by month or year may be any other's readmission.
    floor = any(event.certain and event.start.earliest >= since for event in vague)
    return max(fewest, int(floor)), most + len(vague)


def _counts(
    events: Sequence[Event], apart: float, best: Callable[[float, float], float]
) -> Iterable[int]:
    """The counts that come of taking or leaving each uncertain event.

    Of the choices that give one count so far, only that with the `best` end is followed.
    """
    ends = {0: -inf}  # by the count so far, when the last episode ended
    for event in events:
        after: dict[int, float] = {}
        for count, ended in ends.items():
            is_new = event.start.latest - ended >= apart
            choices = [(count + is_new, max(ended, event.until))]
            if not event.certain:
                choices.append((count, -inf if is_new else ended))
            for key, end in choices:
                after[key] = best(after.get(key, end), end)
        ends = after
    return ends


def count_apart(times: Iterable[float], apart: float) -> int:
    """The most times that can be chosen with no two less than `apart` from each other."""
    count, last = 0, -inf
    for time in sorted(times):
        if time - last >= apart:
            count, last = count + 1, time
    return count
