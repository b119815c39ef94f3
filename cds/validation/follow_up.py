"""Builds a cohort from an export: the score as of an index date, and the outcome that followed."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from datetime import datetime
from math import inf
from typing import ClassVar

from msgspec import Struct

from cds.assess import Assessor
from cds.chart.files.grouping import PatientData
from cds.chart.pool import Pool
from cds.chart.resources import UNREADABLE, Resource
from cds.chart.times import DAY, Clock
from cds.evidence.evidence import Evidence
from cds.population.charts import Tally
from cds.scoring import Assessment
from cds.validation.cohort import NO_OUTCOME, OUTSIDE, Case, Cohort, Prediction

_UNREADABLE_CHART = "too little of the chart could be read to tell whether it applies"


class FollowUp(Struct, frozen=True):
    """The job for each chart. It writes no rows: its tally counts Cases, and what to disclose."""

    instrument_id: ClassVar[str]

    index: datetime
    visits_from: datetime  # for an index given as a date, the start of that day
    until: datetime

    @property
    def horizon(self) -> datetime:
        return self.until

    def follow(
        self, chart: PatientData, assessor: Assessor, whole: Evidence
    ) -> tuple[Assessment | None, bool | None]:
        """The assessment, and whether the outcome followed."""
        raise NotImplementedError

    def disclose(self, cohort: Cohort, tally: Tally, last_seen: float | None) -> None:
        """`last_seen` is when the export's last encounter was, unless its end is known."""
        raise NotImplementedError

    def rows(
        self, chart: PatientData, assessor: Assessor, tally: Tally
    ) -> Iterator[tuple[str, bytes]]:
        whole = assessor.gather(chart.patient_id, chart.pool, self.until)
        starts = [each.start.earliest for each in whole.encounters if each.start]
        tally["last seen", max(starts, default=0.0) // DAY] += 1
        assessment, event = self.follow(chart, assessor, whole)
        if assessment is None or not assessment.applies:
            unread = assessment.hidden_by_gap if assessment else whole.chart.gaps("Encounter")
            tally["left out", _UNREADABLE_CHART if unread else OUTSIDE] += 1
        elif event is None:
            tally["left out", NO_OUTCOME] += 1
        else:
            tally[Case(Prediction.of(assessment), event)] += 1
            if not event:
                died = whole.chart.patient.died
                tally["died"] += bool(died and died.earliest <= self.horizon.timestamp())
                tally["unseen"] += max(starts, default=-inf) <= self.index.timestamp()
        return iter(())

    def assess(
        self, chart: PatientData, assessor: Assessor, at: datetime, visit: str | None = None
    ) -> Assessment:
        instrument = next(each for each in assessor.instruments if each.id == self.instrument_id)
        known = _written_by(chart.pool, at, assessor.clock)
        evidence = assessor.gather(chart.patient_id, known, at, visit)
        return instrument.assess(evidence.facts_for(instrument.id))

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
        self.disclose(cohort, tally, None if until_is_given else (last_day + 1) * DAY)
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
