"""The types of resource whose drug may be a Medication of its own."""

from __future__ import annotations

from cds.chart.resource_types import CHART_TYPES

# In FHIR R4, each Medication… type that is about a patient has medication[x], and no other does.
DRUG_TYPES = tuple(kind for kind in CHART_TYPES if kind.startswith("Medication"))
