"""CHOP's outcome, from charts: admission from an emergency visit."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

from cds.assess import Assessor
from cds.chart.encounters import WARD, CareSetting, Encounter
from cds.chart.files.grouping import PatientData
from cds.chart.times import DAY, Moment, time_at
from cds.evidence.evidence import Evidence
from cds.history.visits import HANDOVER
from cds.population.charts import Tally
from cds.scoring import Assessment
from cds.validation.cohort import Cohort
from cds.validation.follow_up import FollowUp


class ChopFollowUp(FollowUp, frozen=True):
    instrument_id = "chop"

    def follow(
        self, chart: PatientData, assessor: Assessor, whole: Evidence
    ) -> tuple[Assessment | None, bool | None]:
        """The first emergency visit that it applies to, scored before the patient left."""
        index, unread = self.index.timestamp(), None
        for arrived, left, visit in sorted(
            _emergency_visits(whole), key=lambda v: (v[0], v[2].ref)
        ):
            admitted = _admission_time(whole, visit, arrived, left)
            decided = min(admitted or inf, left or inf, arrived + DAY, whole.now)
            if decided < self.visits_from.timestamp():
                continue
            moment = index if arrived <= index < decided else max(arrived, decided - 1)
            at = time_at(moment, assessor.clock.zone)
            assessment = self.assess(chart, assessor, at, visit.ref.removeprefix("Encounter/"))
            if assessment.applies:
                went_home = left and left + HANDOVER <= whole.now
                known = admitted or (went_home and not whole.chart.gaps("Encounter"))
                return assessment, bool(admitted) if known else None
            unread = assessment if assessment.hidden_by_gap else unread
        return unread, None

    def disclose(self, cohort: Cohort, tally: Tally, last_seen: float | None) -> None:
        since = self.visits_from.date()
        cohort.notes.append(f"Each patient's first emergency asthma visit from {since} on.")


def _spells(encounter: Encounter) -> Iterator[tuple[CareSetting | None, Moment, Moment | None]]:
    """Its time in each setting. A class is that of the end, so any history is more exact."""
    phases = [(each.setting, each.start, each.end) for each in encounter.history if each.start]
    yield from phases
    if encounter.start and all(setting is not encounter.setting for setting, _, _ in phases):
        ends = [end for _, _, end in phases if end]
        start = max(ends, key=lambda end: end.latest, default=encounter.start)
        yield encounter.setting, start, encounter.end


def _emergency_visits(whole: Evidence) -> Iterator[tuple[float, float | None, Encounter]]:
    for encounter in whole.encounters:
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
        for encounter in whole.encounters
        if encounter.setting in WARD or encounter.history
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
