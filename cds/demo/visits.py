"""A chart's visits, each with the time at which to look at it."""

from __future__ import annotations

from collections import defaultdict
from datetime import datetime
from math import floor

from msgspec import Struct

from cds.chart.chart import Chart
from cds.chart.encounters import CareSetting, Encounter
from cds.chart.resource_types import OBSERVATIONS
from cds.chart.times import DAY, time_at

_KINDS = {
    CareSetting.EMERGENCY: "Emergency visit",
    CareSetting.INPATIENT: "Hospital stay",
    CareSetting.OBSERVATION: "Observation stay",
    CareSetting.SHORT_STAY: "Short stay",
    CareSetting.AMBULATORY: "Clinic visit",
}
_IN_HOSPITAL = (CareSetting.EMERGENCY, CareSetting.INPATIENT, CareSetting.OBSERVATION)
# The times that can be chosen, as Clock.evaluation_time has them.
_EARLIEST, _LATEST = -69 * 365 * DAY, 7000 * 365 * DAY


class PastVisit(Struct, frozen=True):
    id: str
    kind: str
    in_hospital: bool
    began: datetime
    at: datetime


def visits_of(chart: Chart) -> list[PastVisit]:
    """The latest first. One with no date cannot be looked at."""
    taken, visits = _reading_times(chart), {}
    for each in chart.encounters:
        first = each.start or each.end
        if each.problem or each.status == "planned" or not first:
            continue
        began, at = (time_of(t, chart) for t in (first.earliest, _best_time(each, taken)))
        if began and at:
            kind = _KINDS.get(each.setting or CareSetting.OTHER, "Visit")
            visit_id = each.ref.removeprefix("Encounter/")
            visits[visit_id] = PastVisit(visit_id, kind, each.setting in _IN_HOSPITAL, began, at)
    return sorted(visits.values(), key=lambda each: each.began, reverse=True)


def time_of(seconds: float, chart: Chart) -> datetime | None:
    """In whole seconds, as an address holds it. None for a placeholder such as the year 9999."""
    return time_at(floor(seconds), chart.clock.zone) if _EARLIEST < seconds < _LATEST else None


def _reading_times(chart: Chart) -> dict[str | None, list[float]]:
    """By the encounter that each reading names."""
    times = defaultdict(list)
    for concept in chart.records(OBSERVATIONS).groups:
        for each in chart.readings.of(concept):
            if each.when and not each.when.vague and not each.problem:
                times[each.encounter].append(each.when.latest)
    return times


def _best_time(visit: Encounter, taken: dict[str | None, list[float]]) -> float:
    """That of its last reading, since vital signs may be stale by its end."""
    moments = [each for each in (visit.start, visit.end) if each]
    start, end = moments[0].earliest, moments[-1].latest
    limit = end if visit.end else end + DAY
    readings = [each for each in taken.get(None, ()) if start <= each <= limit]
    readings += [e for e in taken.get(visit.ref, ()) if start <= e and (e <= end or not visit.end)]
    if not readings:
        return end
    # A second on, so that dropping the fraction does not leave the reading in the future.
    last = max(readings) + (1 if max(readings) % 1 else 0)
    return min(last, end) if visit.end else last
