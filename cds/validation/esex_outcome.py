"""ESEx's outcome, from charts: three admissions within three years."""

from __future__ import annotations

from datetime import datetime

from cds.assess import Assessor
from cds.chart.files.grouping import PatientData
from cds.chart.times import DAY, months_before
from cds.errors import InputError
from cds.evidence.evidence import Evidence
from cds.evidence.selectors.counts import counting_gaps
from cds.evidence.selectors.hospital import Admissions
from cds.history.episodes import Event, count_episodes
from cds.history.reasons import Cause
from cds.instruments.inputs import COPD_ADMISSIONS
from cds.population.charts import Tally
from cds.scoring import Assessment
from cds.validation.cohort import Cohort
from cds.validation.follow_up import FollowUp

_MONTHS, _ADMISSIONS = 36, 3


class EsexFollowUp(FollowUp, frozen=True):
    instrument_id = "esex"

    @property
    def horizon(self) -> datetime:
        return months_before(self.index, -_MONTHS)

    def follow(
        self, chart: PatientData, assessor: Assessor, whole: Evidence
    ) -> tuple[Assessment | None, bool | None]:
        """Admissions are told and counted as they are for the score's own input."""
        selector = assessor.mappings.selectors.of(COPD_ADMISSIONS, self.instrument_id)
        assert isinstance(selector, Admissions)
        end, events = self.horizon.timestamp(), []
        for stay in whole.stays:
            cause = stay.cause(selector.disease, selector.exacerbation)
            if cause is not Cause.OTHER and stay.start.earliest <= end:
                inside = not stay.start.vague or stay.start.latest <= end
                certain = stay.certain and cause is Cause.EXACERBATION and inside
                events.append(Event(stay.start, stay.until, certain))
        since = self.index.timestamp() + 1
        fewest, most = count_episodes(events, since, selector.same_episode_days * DAY)
        known = fewest >= _ADMISSIONS or (most < _ADMISSIONS and not counting_gaps(whole))
        return self.assess(chart, assessor, self.index), (fewest >= _ADMISSIONS if known else None)

    def disclose(self, cohort: Cohort, tally: Tally, last_seen: float | None) -> None:
        if last_seen is not None and last_seen < self.horizon.timestamp():
            raise InputError(
                f"the export has no encounter as late as {self.horizon.date()}, when follow-up "
                "ends; give an earlier --index-date or, if the export does reach it, --until DATE"
            )
        cohort.notes.append(f"Scored on {self.index.date()}; followed to {self.horizon.date()}.")
        for key, who in (("died", "died during follow-up"), ("unseen", "were never seen again")):
            if tally[key]:
                cohort.warnings.append(f"{tally[key]:,} counted as having no event {who}.")
