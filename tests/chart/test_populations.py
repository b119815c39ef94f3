"""Who each instrument applies to, read from diagnoses, history and the patient."""

import pytest

from cds.demo.builder import (
    ASTHMA,
    COPD,
    COPD_EXACERBATION,
    ECZEMA,
    IGE_CAT,
    WHEEZE,
    coded,
    direct,
    loinc,
    reference,
    snomed,
)
from tests.support.charts import (
    IGE_DOG,
    IGE_MITE,
    assessed,
    copd_patient,
    person,
    result_of,
    set_aside,
    value_of,
    wheezy_child,
)
from tests.support.codes import icd

COUGH = snomed("49727002")


def applies(chart, instrument="esex"):
    return assessed(chart, instrument)["status"] != "not-applicable"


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
def test_which_conditions_are_a_current_diagnosis(fields, counts):
    chart = person("male", 66)
    chart.condition(fields.pop("code", COPD), **fields)
    assert applies(chart) == counts


def test_a_past_exacerbation_implies_the_disease():
    chart = person("male", 66)
    chart.stay(200)
    assert applies(chart)


@pytest.mark.parametrize(("discharged", "stable"), [(89, False), (91, True)])
def test_stability_is_counted_from_discharge(discharged, stable):
    chart = copd_patient()
    chart.stay(discharged + 10, nights=10)
    assert applies(chart) == stable


@pytest.mark.parametrize(
    ("code", "days", "excluded"),
    [
        (COPD_EXACERBATION, 80, True),
        (COPD_EXACERBATION, 100, False),
        (snomed("57054005"), 100, True),  # an infarct
        (snomed("57054005"), 130, False),
        (snomed("52448006"), 900, True),  # dementia
        (snomed("282145008"), 900, True),  # unable to walk
    ],
)
def test_esex_exclusions(code, days, excluded):
    chart = copd_patient()
    chart.condition(code, days)
    assert applies(chart) != excluded


@pytest.mark.parametrize(
    ("code", "value", "unit", "excluded"),
    [
        (loinc("69970-2"), 70, "%", True),
        (loinc("69970-2"), 0.69, "1", False),
        (loinc("69970-2"), 0.75, "", True),
        (loinc("19926-5"), 75, "%", False),  # its phase is not stated
        (snomed("447254005"), 80, "%", True),
        (snomed("447254005"), 79, "%", False),
    ],
)
def test_only_post_bronchodilator_spirometry_excludes_from_esex(code, value, unit, excluded):
    chart = copd_patient()
    chart.observe(code, value, unit)
    assert applies(chart) != excluded


def test_an_exclusion_that_is_unknown_is_listed_as_assumed():
    assert "cognitive decline" in assessed(copd_patient(), "esex")["assumed_absent"]


@pytest.mark.parametrize(
    ("death", "dead"),
    [
        ({"deceasedBoolean": True}, True),
        ({"deceasedBoolean": False}, False),
        ({"deceasedDateTime": "2025-03-01"}, True),
        ({"deceasedDateTime": "2025-04-01"}, False),
    ],
)
def test_nothing_applies_after_death(death, dead):
    chart = copd_patient()
    chart.stay(20)
    chart.patient.update(death)
    result = result_of(chart)
    assert (not result.to_json().get("alerts")) == dead
    assert (
        all(each.reason == "the patient has died" for each in result.assessments.values()) == dead
    )


@pytest.mark.parametrize("born", [None, "masked", 1950])
def test_an_unknown_age_is_insufficient(born):
    chart = copd_patient(300, 10)
    chart.patient["birthDate"] = born
    got = assessed(chart, "esex")
    assert (got["status"], got["missing"]) == ("insufficient", ["age"])


@pytest.mark.parametrize(
    ("born", "age"), [("2022-03-10", 3), ("2022-03-11", 2), ("2022", {"min": 2, "max": 3})]
)
def test_age_is_in_completed_years(born, age):
    chart = wheezy_child()
    chart.patient["birthDate"] = born
    assert value_of(chart, "caps", "age") == age


def test_two_patients_that_share_an_id_get_no_score():
    chart = copd_patient(300, 10)
    chart.resources.append(chart.patient | {"birthDate": "1960-01-01"})
    assert assessed(chart, "esex")["status"] == "insufficient"


def test_an_unknown_sex_widens_the_range():
    chart = wheezy_child()
    chart.patient["gender"] = "unknown"
    assert "sex" in assessed(chart, "parc")["missing"]


@pytest.mark.parametrize(
    ("conditions", "caps", "parc"),
    [
        ([(WHEEZE, 360)], True, True),
        ([(WHEEZE, 370)], False, False),
        ([(ASTHMA, 500)], True, True),
        ([(COUGH, 30)], False, False),
        ([(COUGH, 30), (COUGH, 30)], False, False),
        ([(COUGH, 30), (COUGH, 90)], True, True),
        ([(snomed("68154008"), 30)], False, True),  # chronic cough
        ([(snomed("267036007"), 30)], True, False),  # breathlessness
        ([(snomed("10509002"), 30)], False, False),  # acute bronchitis
    ],
)
def test_which_children_are_scored(conditions, caps, parc):
    chart = person("male", 2)
    for code, days in conditions:
        chart.condition(code, days)
    assert (applies(chart, "caps"), applies(chart, "parc")) == (caps, parc)


def test_one_cough_recorded_as_both_a_visit_and_a_condition_is_one_visit():
    chart = person("male", 2)
    chart.condition(COUGH, 35, encounter=reference(chart.encounter("AMB", COUGH, 30, 0.01)))
    assert not applies(chart, "caps")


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
    ("role", "condition", "family", "mother"),
    [
        ("MTH", ASTHMA, True, True),
        ("NMTH", snomed("10509002"), None, True),  # bronchitis
        ("SIS", snomed("300910009"), True, None),  # pollen allergy
        ("FTH", icd("J30.5"), None, None),  # due to food
        ("ADOPTM", ASTHMA, None, None),
        ("MGRMTH", ASTHMA, None, None),
        ("MTH", COPD, None, None),
    ],
)
def test_only_the_right_biological_relative_counts(role, condition, family, mother):
    chart = wheezy_child()
    chart.relative(role, condition)
    assert value_of(chart, "caps", "family_asthma_or_allergy") is family
    assert value_of(chart, "parc", "mother_wheeze_asthma_bronchitis") is mother


def test_a_family_history_code_that_names_no_relative_is_reported_and_not_used():
    chart = wheezy_child()
    chart.condition(snomed("160377001"))
    assert value_of(chart, "caps", "family_asthma_or_allergy") is None
    assert set_aside(chart, "caps", "family_asthma_or_allergy") == [
        "it does not say which relative"
    ]


OTHER_MITE = loinc("6095-4")


@pytest.mark.parametrize(
    ("results", "sensitized"),
    [
        ([(IGE_DOG, 0.36, 10)], True),
        ([(IGE_CAT, 0.35, 10), (IGE_DOG, 0, 10), (IGE_MITE, 0.1, 500)], False),
        ([(IGE_CAT, 0.1, 10), (IGE_DOG, 0.1, 10)], None),
        ([(IGE_CAT, 9, 400), (IGE_CAT, 0.1, 10)], None),
        ([(IGE_MITE, 0.1, 10), (OTHER_MITE, 7, 10)], True),
        ([(loinc("19113-0"), 400, 10)], None),  # total IgE
    ],
)
def test_specific_ige(results, sensitized):
    chart = wheezy_child(4)
    for code, value, days in results:
        chart.observe(code, value, "kU/L", days)
    assert value_of(chart, "caps", "ige_cat_dog_mite") is sensitized


def test_ige_below_the_limit_may_be_text():
    chart = wheezy_child(4)
    for code in (IGE_CAT, IGE_DOG, IGE_MITE):
        chart.observe(code, 0, "", valueQuantity=None, valueString="<0.35")
    assert value_of(chart, "caps", "ige_cat_dog_mite") is False


def lung_study(chart, days, tlco=4.4, skip=None):
    for name, value, unit in (
        ("alveolar_volume", 6600, "mL"),
        ("post_bd_mef50", 0.8, "L/s"),
        ("post_bd_pef", 310.8, "L/min"),
    ):
        if name != skip:
            chart.observe(direct(name), value, unit, days)
    chart.observe(loinc("82616-4"), 4.4, "L", days)
    chart.observe(loinc("19911-7"), tlco, "mmol/min/kPa", days)


def test_the_latest_day_with_all_five_tests_is_used():
    chart = copd_patient()
    lung_study(chart, 100)
    lung_study(chart, 10, tlco=9, skip="post_bd_mef50")
    assert assessed(chart, "asthma-or-copd")["risk"]["min"] == pytest.approx(0.095, abs=0.001)


def test_a_corrected_tlco_and_the_larger_vital_capacity_are_preferred():
    chart = copd_patient()
    lung_study(chart, 10)
    chart.observe(loinc("19913-3"), 4.9, "mmol/min/kPa", 10.01)
    chart.observe(loinc("19874-7"), 4.6, "L", 10.01)
    assert value_of(chart, "asthma-or-copd", "tlco") == 4.9
    assert value_of(chart, "asthma-or-copd", "post_bd_vc") == 4.6


def test_a_flow_of_unstated_phase_is_not_post_bronchodilator():
    chart = copd_patient()
    lung_study(chart, 10, skip="post_bd_mef50")
    chart.observe(snomed("251920002"), 0.8, "L/s", 10)
    assert assessed(chart, "asthma-or-copd")["missing"] == ["post_bd_mef50"]
    assert set_aside(chart, "asthma-or-copd", "post_bd_mef50")


def test_a_form_can_complete_the_days_tests():
    chart = copd_patient()
    lung_study(chart, 10, skip="post_bd_mef50")
    chart.answer("asthma-or-copd", post_bd_mef50=0.8)
    assert assessed(chart, "asthma-or-copd")["bands"] == ["copd"]
