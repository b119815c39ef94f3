"""Seeded charts of any length: a short story, padded with what fills real charts."""

import random
from uuid import UUID

from cds.demo.builder import SPO2, ChartBuilder, coded, loinc, reference, snomed
from cds.demo.patients import demo_patients
from cds.jsondata import Json
from tests.support.charts import AT, copd_patient, person
from tests.support.service import call_for

HYPERTENSION = snomed("59621000")
CATEGORY = "http://terminology.hl7.org/CodeSystem/observation-category"
SERVER = "https://ehr.example.org/fhir"
PROFILE = "http://hl7.org/fhir/us/core/StructureDefinition/us-core-"
ROUTINE = (
    (SPO2, "Oxygen saturation in Arterial blood by Pulse oximetry", "%", 94, 99),
    (loinc("8867-4"), "Heart rate", "/min", 60, 100),
    (loinc("29463-7"), "Body weight", "kg", 60, 64),
    (loinc("2339-0"), "Glucose [Mass/volume] in Blood", "mg/dL", 70, 120),
    (loinc("2093-3"), "Cholesterol [Mass/volume] in Serum or Plasma", "mg/dL", 150, 230),
    (loinc("6298-4"), "Potassium [Moles/volume] in Blood", "mmol/L", 3.5, 5),
)
# Each value is listed at the place of the ESEx points that it earns.
WALKS, STANDS, STAYS = (400, 300, 150), (10, 20, 30), ((), (300,), (300, 150))
ESEX_CASES = len(WALKS) * len(STANDS) * len(STAYS)


def demo(demo_id: str) -> ChartBuilder:
    return next(each for _, each in demo_patients(AT) if each.patient["id"] == demo_id)


def no_airway_disease(patient_id: str = "no-airway-disease") -> ChartBuilder:
    chart = person("female", 70, patient_id)
    chart.condition(HYPERTENSION)
    return chart


def esex_case(number: int) -> tuple[ChartBuilder, int]:
    """One combination of points, with its right score."""
    walk, stand, stays = number % 3, number // 3 % 3, number // 9 % 3
    chart = copd_patient(WALKS[walk], STANDS[stand], patient_id=f"copd{number}")
    for days in STAYS[stays]:
        chart.stay(days)
    return chart, walk + stand + stays


def padded(chart: ChartBuilder, size: int, seed: int = 0) -> ChartBuilder:
    """Adds visits and their readings, of about 1 kB each, as in US Core."""
    # With the size in the seed, a chart that is padded again repeats no id.
    rng, visit = random.Random(f"{seed} {size}"), None
    while len(chart.resources) < size:
        own = {"id": str(UUID(int=rng.getrandbits(128)))}
        if visit is None or rng.random() < 0.1:
            days = rng.uniform(3, 700)
            own |= {"meta": _meta("encounter"), "type": [_named(snomed("185349003"), "Check-up")]}
            visit = chart.encounter("AMB", _named(HYPERTENSION, "Hypertension"), days, 0.02, **own)
            continue
        code, name, unit, low, high = rng.choice(ROUTINE)
        own |= {
            "meta": _meta("observation-clinical-result"),
            "category": [_named(coded(CATEGORY, "vital-signs"), "Vital signs")],
            "encounter": reference(visit),
            "issued": chart.ago(days),
            "performer": [{"reference": "Practitioner/demo", "display": "The practice nurse"}],
        }
        chart.observe(_named(code, name), round(rng.uniform(low, high), 1), unit, days, **own)
    return chart


def prefetched(chart: ChartBuilder, templates: dict[str, str], hook: str = "patient-view") -> Json:
    """A hook call. Without its total, a search of exactly one page would seem to be cut short."""
    call = call_for(chart, templates, hook=hook)
    for answer in call["prefetch"].values():
        if answer["resourceType"] == "Bundle":
            answer["total"] = len(answer.get("entry", ()))
            for entry in answer.get("entry", ()):
                entry |= {
                    "fullUrl": f"{SERVER}/{reference(entry['resource'])['reference']}",
                    "search": {"mode": "match"},
                }
    return call


def _meta(profile: str) -> Json:
    return {"versionId": "1", "lastUpdated": "2025-03-01T08:30:00Z", "profile": [PROFILE + profile]}


def _named(concept: Json, name: str) -> Json:
    return {"coding": [each | {"display": name} for each in concept["coding"]], "text": name}
