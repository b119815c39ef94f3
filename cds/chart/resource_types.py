"""The types of resource that make up a chart.

Searches, SMART scopes, bulk exports and the sorting of files all follow from this table. To add a
type, give it an entry and a reader.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from msgspec import Struct

from cds.chart.conditions import read_conditions
from cds.chart.encounters import read_encounters
from cds.chart.fields import Fields
from cds.chart.immunizations import read_immunizations
from cds.chart.medications import read_drug_records
from cds.chart.orders import read_open_orders
from cds.chart.procedures import read_procedures
from cds.chart.readings import index_answers, index_observations, index_reports
from cds.chart.relatives import read_relatives
from cds.chart.resources import Resource

T = TypeVar("T")
RESOURCE_TYPES: dict[str, ResourceType[Any]] = {}


class ResourceType(Struct, Generic[T], frozen=True, eq=False):
    name: str
    key: str  # of the search for all of a patient's; empty if they are searched for by code
    what: str  # how a card names that search
    read: Callable[[list[Resource], Fields], T]
    patient_field: str = "subject"
    by_code: bool = False  # its search names the codes that are needed
    counted: bool = False  # one that cannot be read may be a stay that would have counted

    def __post_init__(self) -> None:
        RESOURCE_TYPES[self.name] = self


CONDITIONS = ResourceType(
    "Condition", "conditions", "the conditions", read_conditions, counted=True
)
ENCOUNTERS = ResourceType(
    "Encounter", "encounters", "the encounters", read_encounters, counted=True
)
OBSERVATIONS = ResourceType("Observation", "", "", index_observations)
REPORTS = ResourceType("DiagnosticReport", "reports", "test reports", index_reports, by_code=True)
RELATIVES = ResourceType(
    "FamilyMemberHistory", "family", "the family history", read_relatives, "patient"
)
ANSWERS = ResourceType("QuestionnaireResponse", "answers", "earlier answers", index_answers)
OPEN_ORDERS = ResourceType("ServiceRequest", "orders", "the open orders", read_open_orders)
PRESCRIPTIONS = ResourceType(
    "MedicationRequest", "medications", "the prescriptions", read_drug_records
)
PROCEDURES = ResourceType(
    "Procedure", "procedures", "the procedures", read_procedures, by_code=True
)
DISPENSES = ResourceType("MedicationDispense", "dispenses", "the dispenses", read_drug_records)
STATEMENTS = ResourceType(
    "MedicationStatement", "statements", "the reported medicines", read_drug_records
)
IMMUNIZATIONS = ResourceType(
    "Immunization", "immunizations", "the vaccines", read_immunizations, "patient"
)

# These belong to no patient. A chart holds those that its resources refer to.
REFERRED_TYPES = ("Medication", "Location", "Specimen")
CHART_TYPES = tuple(RESOURCE_TYPES)
# In FHIR R4, each Medication… type that is about a patient has medication[x], and no other does.
DRUG_TYPES = tuple(kind for kind in CHART_TYPES if kind.startswith("Medication"))
COUNTED_TYPES = tuple(name for name, each in RESOURCE_TYPES.items() if each.counted)
