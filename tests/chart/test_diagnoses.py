"""Which diagnoses and answers hold now."""

import pytest

from cds.demo.builder import COPD, ECZEMA, coded, snomed
from tests.support.charts import applies, evidence_of, person, value_of, wheezy_child
from tests.support.codes import icd

HL7 = "http://terminology.hl7.org/CodeSystem/"


def verified(status):
    system = "http://terminology.hl7.org/CodeSystem/condition-ver-status"
    return {"verificationStatus": coded(system, status)}


@pytest.mark.parametrize(
    ("fields", "counts"),
    [
        ({"clinicalStatus": None, "onsetDateTime": None}, True),
        ({"onsetDateTime": None, "onsetString": "years ago"}, True),
        ({"onsetDateTime": None, "onsetAge": {"value": 55, "code": "a"}}, True),
        ({"onsetDateTime": None, "onsetAge": {"value": 75, "code": "a"}}, False),
        ({"onsetDateTime": None, "onsetPeriod": {"start": "2026-01-01"}}, False),
        ({"status": "resolved", "abatementDateTime": "2026-01-01"}, True),
        ({"status": "resolved"}, False),
        ({"abatementDateTime": "2024-01-01"}, False),
        ({"category": [coded("urn:example", "reason-for-visit")]}, False),
        ({"category": [snomed("57177007")]}, False),
        ({"code": coded("http://hl7.org/fhir/sid/icd-10", "J44.89")}, True),
        ({"code": icd("J44.81")}, False),
        ({"code": {"text": "COPD"}}, False),
        *(
            (verified(s), False)
            for s in ("refuted", "entered-in-error", "provisional", "differential")
        ),
    ],
)
def test_only_a_confirmed_condition_that_has_begun_and_not_ended_is_a_diagnosis(fields, counts):
    chart = person("male", 66)
    chart.condition(fields.pop("code", COPD), **fields)
    assert applies(chart, "esex") == counts


def test_a_past_exacerbation_implies_the_disease():
    chart = person("male", 66)
    chart.stay(200)
    assert applies(chart, "esex")


def test_resolved_eczema_still_counts_and_outweighs_a_no():
    chart = wheezy_child()
    chart.condition(ECZEMA, 500, "resolved")
    chart.answer("parc", eczema=False)
    assert value_of(chart, "parc", "eczema") is True


def test_for_a_lifetime_fact_an_old_yes_wins_and_a_symptom_expires():
    chart = wheezy_child(3)
    chart.answer("parc", 700, eczema=True, exercise_trigger=True)
    chart.answer("parc", eczema=False)
    assert value_of(chart, "parc", "eczema") is True
    assert value_of(chart, "parc", "exercise_trigger") is None


@pytest.mark.parametrize(
    ("fields", "current"),
    [
        ({"clinicalStatus": snomed("413322009")}, None),
        ({"clinicalStatus": snomed("73425007")}, None),
        ({"clinicalStatus": {"text": "Resolved"}}, None),
        ({"clinicalStatus": coded(HL7 + "condition-clinical", "INACTIVE")}, None),
        ({"verificationStatus": snomed("410516002")}, None),
        ({"clinicalStatus": snomed("55561003")}, True),
        ({"onsetDateTime": "2025-01-02", "abatementDateTime": "2025-01-02"}, True),
        (
            {
                "category": [coded(HL7 + "condition-category", "encounter-diagnosis")],
                "abatementDateTime": "2025-01-02",
            },
            True,
        ),
    ],
)
def test_a_diagnosis_ends_by_its_status_in_any_coding_and_not_with_its_visit(fields, current):
    chart = person()
    chart.condition(COPD, **fields)
    assert evidence_of(chart).fact_named("copd").value is current
