"""Whose charts are incomplete when an export lacks its Medications."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from cds.assess import Assessor
from cds.chart.datatypes import read_reference
from cds.chart.files.grouping import PatientData
from cds.chart.pool import Gap, Pool
from cds.chart.resource_types import DRUG_TYPES
from cds.chart.resources import UNREADABLE, Resource, present
from cds.population.charts import Job, Tally
from cds.population.faults import Fault


def with_drug_gaps(job: Job, faults: Iterable[Fault]) -> Job:
    """A drug that is coded in its order, or contained in it, needs no Medication."""
    lacking = any(each.withheld and "Medication" in each.kinds for each in faults)
    return _MarkingDrugs(job) if lacking else job


class _MarkingDrugs(Struct, frozen=True):
    job: Job

    def rows(
        self, chart: PatientData, assessor: Assessor, tally: Tally
    ) -> Iterable[tuple[str, bytes]]:
        pool = chart.pool
        held = {each.ref for each in pool.by_type.get("Medication", ())}
        for kind in DRUG_TYPES:
            if any(_lacks_drug(each, pool, held) for each in pool.by_type.get(kind, ())):
                pool.gaps.append(Gap(kind, f"the drug of a {kind}", "Medication was not exported"))
        return self.job.rows(chart, assessor, tally)


def _lacks_drug(resource: Resource, pool: Pool, held: set[str]) -> bool:
    if not present(resource.medication_reference):
        return False
    try:
        ref = pool.resolve(read_reference(resource.medication_reference), "Medication") or ""
    except UNREADABLE:
        return True
    return not ref.startswith("#") and ref not in held
