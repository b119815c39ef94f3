"""The acute asthma safety rules, and the card after a COPD admission."""

import pytest

from cds.demo.builder import ASTHMA, COPD, PEAK_FLOW, coded, reference, snomed
from tests.support.charts import (
    assessments_on,
    asthma_attack,
    cards_of,
    copd_patient,
    person,
    result_of,
)


def alert(chart, **options):
    found = result_of(chart, **options).to_json().get("alerts", ())
    return next((each["indicator"] for each in found if each["rule"] == "asthma-safety"), None)


@pytest.mark.parametrize("age", [1, 8, 30, 85])
@pytest.mark.parametrize(("spo2", "indicator"), [(91.9, "critical"), (92, None)])
def test_a_low_saturation_is_critical_at_any_age(age, spo2, indicator):
    assert alert(asthma_attack(spo2=spo2, age=age)) == indicator


@pytest.mark.parametrize(("spo2", "indicator"), [(87, "critical"), (88, None)])
def test_with_copd_the_limit_is_88(spo2, indicator):
    chart = asthma_attack(spo2=spo2)
    chart.condition(COPD)
    assert alert(chart) == indicator


@pytest.mark.parametrize(
    ("series", "indicator"), [((89, 97), "critical"), ((97, 89), "critical"), ((97, 89, 97), None)]
)
def test_the_first_and_the_latest_saturation_count(series, indicator):
    chart = asthma_attack()
    for place, value in enumerate(series):
        chart.spo2(value, minutes=100 - 10 * place)
    assert alert(chart) == indicator


def test_a_low_saturation_on_oxygen_trips_the_rule_and_says_so():
    chart = asthma_attack()
    chart.spo2(90, oxygen=6)
    assert "SpO2 90% on oxygen" in cards_of(chart)["acute-asthma"].summary


def test_the_lower_of_two_readings_at_one_instant_trips_the_rule():
    chart = asthma_attack(spo2=97)
    chart.spo2(89)
    assert alert(chart) == "critical"


def test_an_unreadable_later_reading_does_not_silence_the_rule():
    chart = asthma_attack(spo2=97)
    chart.spo2(85, minutes=30)
    chart.spo2(0, minutes=5)
    assert alert(chart) == "critical"


@pytest.mark.parametrize(
    ("sex", "flows", "indicator"),
    [
        ("female", [119], "critical"),
        ("female", [120], "warning"),
        ("female", [200], None),
        ("male", [149], "critical"),
        ("male", [249], "warning"),
        ("male", [250], None),
        ("female", [110, 320], "critical"),
        ("female", [250, 110], "critical"),
        ("female", [320, 280], "warning"),
        ("female", [290, 210], None),
        ("female", [150, 210], None),
        ("unknown", [140], "critical"),
    ],
)
def test_an_adults_peak_flow(sex, flows, indicator):
    assert alert(asthma_attack(*flows, sex=sex)) == indicator


def test_adult_limits_are_not_applied_to_a_child():
    assert alert(asthma_attack(100, age=17)) is None


def test_the_rules_hold_on_a_provisional_diagnosis():
    chart = person(age=60)
    provisional = coded("http://terminology.hl7.org/CodeSystem/condition-ver-status", "provisional")
    chart.condition(
        ASTHMA, 0.05, verificationStatus=provisional, encounter=reference(chart.arrive(None))
    )
    chart.spo2(88)
    assert cards_of(chart)["acute-asthma"].indicator == "critical"


@pytest.mark.parametrize(
    ("fields", "indicator"),
    [
        ({"reasonCode": None}, "critical"),
        ({"reasonCode": [snomed("267036007")]}, "critical"),  # breathlessness
        ({"reasonCode": [snomed("74400008")]}, None),  # appendicitis
        ({"class": {"system": "urn:oid:1.2.3", "code": "4"}}, "critical"),
        ({"class": {"code": "AMB"}}, None),
    ],
)
def test_which_visits_the_rules_hold_in(fields, indicator):
    chart = asthma_attack(spo2=85)
    chart.visit.update(fields)
    assert alert(chart) == indicator


def test_the_rules_hold_when_the_hooks_encounter_cannot_be_found():
    chart = asthma_attack(spo2=85)
    chart.resources.remove(chart.visit)
    assert alert(chart, visit=chart.visit["id"]) == "critical"


def test_a_safety_rule_leads_the_summary_and_silences_a_low_bands_advice():
    chart = asthma_attack(150, spo2=87)
    chart.measure(PEAK_FLOW, 220, "L/min", minutes=10)
    chart.answer("chop", ever_admitted_for_asthma=False)
    card = cards_of(chart)["acute-asthma"]
    assert card.summary == "Acute asthma: SpO2 87%. Assess and treat now."
    assert "Continue treatment" not in card.detail


def test_after_an_admission_the_card_gives_the_date_from_which_esex_can_be_scored():
    chart = copd_patient(300, 20)
    chart.stay(25, nights=5)
    card = cards_of(chart)["stable-copd"]
    assert "2025-02-18" in card.summary
    assert "pulmonary rehab" in card.summary
    assert "ESEx can be scored from 2025-05-20" in card.detail
    assert "esex" not in [each.instrument_id for each in assessments_on(card)]


def test_the_card_shows_before_discharge_and_at_any_age():
    chart = copd_patient(age=88)
    chart.encounter("IMP", snomed("195951007"), 3, None)
    card = cards_of(chart)["stable-copd"]
    assert "Before discharge" in card.summary
    assert "ESEx" not in card.detail
