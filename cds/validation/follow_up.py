"""Builds a cohort from an export: the score as of an index date, and the outcome that followed."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from datetime import datetime
from math import inf

from msgspec import Struct

from cds.assess import Assessor
from cds.chart.encounters import WARD, CareSetting, Encounter
from cds.chart.grouping import PatientData
from cds.chart.pool import Pool
from cds.chart.resources import UNREADABLE, Resource
from cds.chart.times import DAY, Clock, Moment, months_before
from cds.errors import InputError
from cds.instruments.inputs import COPD_ADMISSIONS
from cds.mapping.evidence import Evidence, ScopedFacts
from cds.mapping.reasons import Cause
from cds.mapping.selectors.hospital import Admissions, counting_gaps
from cds.mapping.stays import Event, count_episodes
from cds.mapping.visits import HANDOVER
from cds.population.charts import Tally
from cds.scoring import Assessment
from cds.validation.cohort import NO_OUTCOME, OUTSIDE, Case, Cohort, Prediction

FROM_CHARTS = ("esex", "chop")
_ESEX_MONTHS, _ESEX_ADMISSIONS = 36, 3
_UNREADABLE_CHART = "too little of the chart could be read to tell whether it applies"


class FollowUp(Struct, frozen=True):
    """The job for each chart. The tally counts Cases, and what the report must disclose."""

    instrument_id: str
    index: datetime
    visits_from: datetime  # for an index given as a date, the start of that day
    until: datetime

    @property
    def horizon(self) -> datetime:
        esex = self.instrument_id == "esex"
        return months_before(self.index, -_ESEX_MONTHS) if esex else self.until

    def rows(
        self, chart: PatientData, assessor: Assessor, tally: Tally
    ) -> Iterator[tuple[str, bytes]]:
        whole = assessor.gather(chart.patient_id, chart.pool, self.until)
        starts = [each.start.earliest for each in whole.encounters_since(-inf) if each.start]
        tally["last seen", max(starts, default=0.0) // DAY] += 1
        follow = self._esex if self.instrument_id == "esex" else self._chop
        assessment, event = follow(chart, assessor, whole)
        if assessment is None or not assessment.applies:
            unread = assessment.undecided if assessment else whole.chart.gaps("Encounter")
            tally["left out", _UNREADABLE_CHART if unread else OUTSIDE] += 1
        elif event is None:
            tally["left out", NO_OUTCOME] += 1
        else:
            tally[Case(Prediction.of(assessment), event)] += 1
            if self.instrument_id == "esex" and not event:
                died = whole.chart.patient.died
                tally["died"] += bool(died and died.earliest <= self.horizon.timestamp())
                tally["unseen"] += max(starts, default=-inf) <= self.index.timestamp()
        return iter(())

    def _assess(
        self, chart: PatientData, assessor: Assessor, at: datetime, visit: str | None = None
    ) -> Assessment:
        instrument = next(each for each in assessor.instruments if each.id == self.instrument_id)
        known = _written_by(chart.pool, at, assessor.clock)
        evidence = assessor.gather(chart.patient_id, known, at, visit)
        return instrument.assess(ScopedFacts(evidence, instrument.id))

    def _esex(
        self, chart: PatientData, assessor: Assessor, whole: Evidence
    ) -> tuple[Assessment | None, bool | None]:
        """Admissions are told and counted as they are for the score's own input."""
        rule = assessor.mappings.selector(COPD_ADMISSIONS.id, self.instrument_id)
        assert isinstance(rule, Admissions)
        end, events = self.horizon.timestamp(), []
        for stay in whole.stays:
            cause = stay.cause(rule.disease, rule.exacerbation)
            if cause is not Cause.OTHER and stay.start.earliest <= end:
                inside = not stay.start.vague or stay.start.latest <= end
                certain = stay.certain and cause is Cause.EXACERBATION and inside
                events.append(Event(stay.start, stay.until, certain))
        since = self.index.timestamp() + 1
        fewest, most = count_episodes(events, since, rule.same_episode_days * DAY)
        known = fewest >= _ESEX_ADMISSIONS or (most < _ESEX_ADMISSIONS and not counting_gaps(whole))
        return self._assess(chart, assessor, self.index), (
            fewest >= _ESEX_ADMISSIONS if known else None
        )

    def _chop(
        self, chart: PatientData, assessor: Assessor, whole: Evidence
    ) -> tuple[Assessment | None, bool | None]:
        """The first emergency visit that it applies to, scored before the patient left."""
        index, undecided = self.index.timestamp(), None
        for arrived, left, visit in sorted(
            _emergency_visits(whole), key=lambda v: (v[0], v[2].ref)
        ):
            admitted = _admission_time(whole, visit, arrived, left)
            decided = min(admitted or inf, left or inf, arrived + DAY, whole.now)
            if decided < self.visits_from.timestamp():
                continue
            moment = index if arrived <= index < decided else max(arrived, decided - 1)
            at = datetime.fromtimestamp(moment, assessor.clock.zone)
            assessment = self._assess(chart, assessor, at, visit.ref.removeprefix("Encounter/"))
            if assessment.applies:
                went_home = left and left + HANDOVER <= whole.now
                known = admitted or (went_home and not whole.chart.gaps("Encounter"))
                return assessment, bool(admitted) if known else None
            undecided = assessment if assessment.undecided else undecided
        return undecided, None

    def cohort(self, tally: Tally, source: str, *, until_is_given: bool) -> Cohort:
        cohort, last_day = Cohort(source), 0.0
        for key, count in tally.items():
            match key:
                case Case():
                    cohort.cases[key] = count
                case ("left out", str(reason)):
                    cohort.left_out[reason] = count
                case ("last seen", float(day)):
                    last_day = max(last_day, day)
        if self.instrument_id == "chop":
            since = self.visits_from.date()
            cohort.notes.append(f"Each patient's first emergency asthma visit from {since} on.")
            return cohort
        if not until_is_given and (last_day + 1) * DAY < self.horizon.timestamp():
            raise InputError(
                f"the export has no encounter as late as {self.horizon.date()}, when follow-up "
                "ends; give an earlier --index-date or, if the export does reach it, --until DATE"
            )
        cohort.notes.append(f"Scored on {self.index.date()}; followed to {self.horizon.date()}.")
        for key, who in (("died", "died during follow-up"), ("unseen", "were never seen again")):
            if tally[key]:
                cohort.warnings.append(f"{tally[key]:,} counted as having no event {who}.")
        return cohort


def _written_by(pool: Pool, at: datetime, clock: Clock) -> Pool:
    """Scoring ignores later events. This also drops earlier ones that were written down later."""

    def was_written(resource: Resource) -> bool:
        try:
            written = clock.read(resource.recorded_date or resource.issued)
        except UNREADABLE:
            return True  # the chart's own reader reports it
        return written is None or written.earliest <= at.timestamp()

    known = copy(pool)
    known.by_type = pool.by_type.copy()
    for kind in pool.by_type:
        # Versions are settled first, or a withdrawn record would come back.
        known.by_type[kind] = list(filter(was_written, pool.current(kind)))
    return known


def _spells(encounter: Encounter) -> Iterator[tuple[CareSetting | None, Moment, Moment | None]]:
    """Its time in each setting. A class is that of the end, so any history is more exact."""
    phases = [each for each in encounter.history if each.start]
    yield from ((each.setting, each.start, each.end) for each in phases if each.start)
    if encounter.start and all(each.setting is not encounter.setting for each in phases):
        ends = [each.end for each in phases if each.end]
        start = max(ends, key=lambda end: end.latest, default=encounter.start)
        yield encounter.setting, start, encounter.end


def _emergency_visits(whole: Evidence) -> Iterator[tuple[float, float | None, Encounter]]:
    for encounter in whole.encounters_since(-inf):
        for setting, start, end in _spells(encounter):
            if setting is CareSetting.EMERGENCY and not start.vague:
                yield start.earliest, end.latest if end else None, encounter


def _admission_time(
    whole: Evidence, visit: Encounter, arrived: float, left: float | None
) -> float | None:
    last = left or arrived + DAY
    times = [
        # A stay that contains the visit does not tell when the patient went to the ward.
        start.earliest if start.earliest > arrived else last
        for encounter in whole.encounters_since(-inf)
        for setting, start, _ in _spells(encounter)
        if setting in WARD
        and not start.vague
        and (
            encounter.ref == visit.part_of
            or (start.latest >= arrived and start.earliest <= last + HANDOVER)
        )
    ]
    if left and any(stay.certain and visit.ref in stay.refs for stay in whole.stays):
        times.append(last)  # a day or more in the department is a stay
    return min(times, default=None)
