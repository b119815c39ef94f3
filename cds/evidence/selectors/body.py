"""Height, age on a given day, and what follows from them: BMI and predicted volumes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from math import inf

from msgspec.structs import replace

from cds.chart.readings import Reading
from cds.chart.terms import recorded_as
from cds.chart.times import DAY, Moment, completed_years, days_of
from cds.evidence.evidence import Evidence
from cds.evidence.picking import Picker
from cds.evidence.selectors.base import Need, allow_for_gaps, newer, sources_of
from cds.evidence.selectors.measurement import Measurement
from cds.evidence.values import Candidate, read_candidate
from cds.instruments import gli
from cds.instruments.spirometry import HEIGHT
from cds.scoring import UNKNOWN, Fact, Input, Number, Span, between

WEIGHT = Number(id="weight", label="weight", unit="kg", plausible=between(2, 500))
HEIGHTS = ("height", recorded_as("height"))
_ADULT = 18
_CHILD_HEIGHT_HOLDS = 92 * DAY


def age_on(when: Moment, evidence: Evidence) -> Span | None:
    """In decimal years. A vague birth date or time gives a range."""
    born = evidence.chart.patient.born
    if born is None or not when.text:
        return None
    first, last = days_of(evidence.chart.clock.day(when) or "")
    return Span(_years(born[1], first), _years(born[0], last))


def _years(born: date, day: date) -> float:
    """Counted between birthdays, so that a third birthday is exactly 3."""
    if day < born or day.year == date.max.year:  # a filler date, with no birthday on one side
        return (day - born).days / 365.25
    years = completed_years(born, day)
    last, following = (
        date(born.year + each, born.month, 1) + timedelta(days=born.day - 1)
        for each in (years, years + 1)
    )
    return years + (day - last) / (following - last)


def height_for(when: Moment | None, evidence: Evidence) -> Fact:
    """An adult's latest as an adult, or a child's nearest within 3 months. `when` is the test's."""
    picker = Picker(evidence)
    age = age_on(when, evidence) if when else None

    def read(reading: Reading) -> Candidate:
        then = reading.when and age_on(reading.when, evidence)
        near = when and reading.when and _apart(reading.when, when) <= _CHILD_HEIGHT_HOLDS
        later = when and reading.when and reading.when.latest >= when.earliest
        if not near and not (reading.from_form and later):
            if age and age.high < _ADULT:
                return Candidate(reading, problem="not within 3 months of a child's test")
            if then and then.high < _ADULT:
                return Candidate(reading, problem="measured in childhood")
        return read_candidate(reading, HEIGHT, evidence)

    if when and age and age.high < _ADULT:
        found = picker.readings(HEIGHTS)
        usable = [each for each in found if read(each[1]).value is not None]
        least = min((_apart(time, when) for time, _ in usable), default=inf)
        tied = picker.nearest([e for e in found if _apart(e[0], when) <= least], read)
    else:
        tied = picker.latest(HEIGHTS, read)
    return picker.finish(allow_for_gaps(picker.fact(tied), picker, HEIGHTS))


def _apart(first: Moment, second: Moment) -> float:
    return max(first.latest - second.earliest, second.latest - first.earliest)


def predicted(measure: gli.Measure, when: Moment, evidence: Evidence) -> Fact:
    """For the day of a test."""
    sex, height = evidence.fact_named("sex"), height_for(when, evidence)
    return gli_median(measure, sex, age_on(when, evidence), height)


def gli_median(measure: gli.Measure, sex: Fact, age: Span | None, height: Fact) -> Fact:
    """An unknown sex gives a range."""
    if age is None or not age.within(gli.AGES):
        return Fact(note=f"GLI Global needs an age of {gli.AGES}")
    if height.value is None or height.span is None:
        return Fact(note=height.note or "no height is recorded", gap=height.gap)
    people = gli.people(sex.value, age, height.span)
    litres = [round(gli.norm(measure, *person).predicted, 6) for person in people]
    note = f"GLI Global, for {HEIGHT.show(height.value)}"
    return Fact(Span(min(litres), max(litres)).simplest(), height.source, note=note)


class BodyMass(Measurement, frozen=True, kw_only=True):
    """The recorded BMI or, if a weight is newer, that weight with the latest height."""

    def needs(self) -> Iterable[Need]:
        weights = Need("Observation", ("weight",), self.within)
        return [*super().needs(), weights, Need("Observation", ("height",))]

    def _pick(self, of: Input, picker: Picker, concepts: Sequence[str]) -> Fact:
        recorded, evidence = super()._pick(of, picker, concepts), picker.evidence
        has_height = evidence.chart.readings.holds_any(HEIGHTS)
        height = height_for(None, evidence) if has_height else UNKNOWN
        if height.value is None or height.span is None:
            return recorded
        weight = allow_for_gaps(picker.latest_value(WEIGHT, ["weight"]), picker, ["weight"])
        if weight.value is None or weight.span is None:
            return recorded
        area = Span((height.span.low / 100) ** 2, (height.span.high / 100) ** 2)
        note = f"from {WEIGHT.show(weight.value)} and {HEIGHT.show(height.value)}"
        return newer(recorded, derived(of, weight.span.over(area), note, weight, height))


def derived(of: Input, value: Span, note: str, main: Fact, other: Fact) -> Fact:
    """A number worked out from two others. It takes the date of the first."""
    assert isinstance(of, Number)
    return replace(main, value=of.narrow(value), source=sources_of([main, other]), note=note)
