"""Tells earlier versions of FHIR, which would read as a nearly empty chart, from R4."""

from __future__ import annotations

import re

from cds.chart.pool import Pool
from cds.chart.resources import present

_DSTU2_TYPES = ("MedicationOrder", "DiagnosticOrder", "Conformance")
_FAMILY_AS_LIST = re.compile(rb'"family"\s*:\s*\[')


def earlier_version(pool: Pool) -> str | None:
    by_type = pool.by_type
    events = [*by_type.get("Condition", ()), *by_type.get("Encounter", ())]
    patients = by_type.get("Patient", ())
    if (
        not by_type.keys().isdisjoint(_DSTU2_TYPES)
        or (events and all(present(each.patient) and not present(each.subject) for each in events))
        or any(_FAMILY_AS_LIST.search(bytes(patient.name)) for patient in patients)
    ):
        return "DSTU2"
    conditions = by_type.get("Condition", ())
    has_old_fields = [c for c in conditions if c.asserted_date or present(c.context)]
    if has_old_fields and all(bytes(c.clinical_status)[:1] != b"{" for c in conditions):
        return "STU3"
    return None
