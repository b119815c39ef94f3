"""From a chart to its assessments. A hook call, a file and a population run all come this way."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from cds.alerts import RULES, Alert
from cds.chart.chart import Chart
from cds.chart.pool import Pool
from cds.chart.times import Clock
from cds.jsondata import Json, without_empty
from cds.mapping.evidence import Evidence, ScopedFacts
from cds.mapping.mappings import Mappings
from cds.scoring import Assessment, Instrument


class Result(Struct):
    evidence: Evidence
    assessments: list[Assessment]
    alerts: list[Alert]

    @property
    def patient_id(self) -> str:
        return self.evidence.chart.patient_id

    def to_json(self) -> Json:
        return without_empty(
            patient=self.patient_id,
            at=instant(self.evidence.at),
            assessments=[assessment.to_json() for assessment in self.assessments],
            alerts=[alert.to_json() for alert in self.alerts],
            gaps=[str(gap) for gap in self.evidence.chart.all_gaps()],
        )


class Assessor(Struct, frozen=True):
    instruments: Sequence[Instrument]
    mappings: Mappings
    clock: Clock

    def gather(
        self,
        patient_id: str,
        pool: Pool,
        at: datetime,
        visit_id: str | None = None,
        *,
        explain: bool = False,
    ) -> Evidence:
        chart = Chart(patient_id, pool, self.mappings.terms, self.clock, visit_id)
        return Evidence(chart, at, self.mappings, explain)

    def score(self, evidence: Evidence) -> Result:
        # Most readers have no selector of their own, and so see the very same facts.
        shared = ScopedFacts(evidence, "")
        own = {scope: ScopedFacts(evidence, scope) for scope in self.mappings.overrides}
        assessments = [each.assess(own.get(each.id, shared)) for each in self.instruments]
        alerts = (rule.check(own.get(rule.id, shared)) for rule in RULES)
        return Result(evidence, assessments, [alert for alert in alerts if alert])


def instant(at: datetime) -> str:
    return at.isoformat(timespec="seconds").replace("+00:00", "Z")
