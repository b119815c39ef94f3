"""What the other cards do in an emergency, and which tests and referrals fit the patient."""

import json

import pytest

from cds.demo.builder import ASTHMA, COPD, WALK, WHEEZE, loinc, snomed
from tests.support.bedside import read, with_asthma, with_copd
from tests.support.charts import MMRC, cards_of, copd_patient, person
from tests.support.codes import HIP_FRACTURE, HOME_OXYGEN, REHAB, icd
from tests.support.exports import worklist

NORMAL = {"spo2": 96, "breaths": 18, "pulse": 88}
NOT_SAFE = "A low score does not mean safe. Check vital signs now"


@pytest.mark.parametrize(
    ("chart", "topics"),
    [
        (with_asthma(), ["acute-asthma"]),
        (with_asthma(setting="AMB", age=4), ["acute-asthma"]),
        (with_asthma(HIP_FRACTURE), []),
        (with_asthma(ASTHMA, "AMB"), ["asthma-control"]),
        (read(with_asthma(ASTHMA, "AMB"), spo2=91), ["acute-asthma"]),
        (read(with_copd(COPD, "AMB"), spo2=86), ["copd-exacerbation", "stable-copd"]),
        (with_copd(setting="IMP"), ["stable-copd", "copd-exacerbation"]),
        (read(with_copd(setting="IMP"), spo2=80), ["copd-exacerbation"]),
    ],
)
def test_routine_cards_keep_out_of_an_emergency(chart, topics):
    assert list(cards_of(chart)) == topics


def test_an_asthma_attack_always_has_a_card_that_ends_with_what_going_home_needs():
    card = cards_of(read(with_asthma(age=61), **NORMAL))["acute-asthma"]
    assert (card.indicator, card.alerts) == ("info", [])
    assert card.detail.endswith("an action plan and a review in 2 to 7 days.")
    assert "Check vital signs now" in cards_of(with_asthma(age=61))["acute-asthma"].summary


@pytest.mark.parametrize(
    ("age", "formoterol", "days"),
    [(11, False, "2 to 5"), (12, True, "2 to 5"), (17, True, "2 to 5"), (18, True, "2 to 7")],
)
def test_what_going_home_needs_depends_on_age(age, formoterol, days):
    closing = cards_of(read(with_asthma(age=age), **NORMAL))["acute-asthma"].detail.splitlines()[-1]
    assert ("ICS-formoterol" in closing, f"review in {days} days" in closing) == (formoterol, True)


@pytest.mark.parametrize(
    ("readings", "advised"),
    [
        (NORMAL, True),
        (NORMAL | {"minutes": 239}, True),
        (NORMAL | {"minutes": 241}, False),
        (NORMAL | {"spo2": 94}, True),
        (NORMAL | {"spo2": 93}, False),
        (NORMAL | {"oxygen": 1}, False),
        ({"spo2": 96, "breaths": 18}, False),
    ],
)
def test_a_low_score_gives_its_advice_only_with_recent_normal_vital_signs(readings, advised):
    chart = read(with_asthma(), 300, spo2=97, flow=350)
    chart.answer("chop", ever_admitted_for_asthma=False)
    summary = cards_of(read(chart, **readings))["acute-asthma"].summary
    assert ("Continue treatment" in summary, NOT_SAFE in summary) == (advised, not advised)


@pytest.mark.parametrize(
    ("changes", "advised"),
    [({"spo2": 89}, True), ({"breaths": 24}, False), ({"pulse": 110}, False)],
)
def test_with_copd_that_takes_calm_breathing_and_no_fast_pulse(changes, advised):
    chart = read(with_copd(), 200, pulse=80, glasgow=15)
    chart.condition(HOME_OXYGEN)
    chart.answer("bap-65", bun=10)
    read(chart, **NORMAL | {"spo2": 92, "oxygen": 2} | changes)
    assert ("Usual care" in cards_of(chart)["copd-exacerbation"].summary) == advised


def test_a_wheezing_child_in_a_clinic_is_told_to_wait_only_with_normal_vital_signs():
    chart = person(age=1)
    chart.arrive(WHEEZE, "AMB")
    no = ("wheeze_disturbs_sleep", "wheeze_without_cold", "ige_cat_dog_mite")
    chart.answer("caps", **dict.fromkeys(no, False))
    assert NOT_SAFE in cards_of(chart)["preschool-wheeze"].summary
    assert "Wait and see" in cards_of(read(chart, **NORMAL))["preschool-wheeze"].summary


def test_nothing_asks_for_room_air_on_oxygen():
    card = cards_of(read(with_asthma(age=8), spo2=97, oxygen=2))["acute-asthma"]
    assert "room air" not in card.summary + card.detail


def suggested(chart):
    return {each.id for card in cards_of(chart).values() for each in card.suggestions}


@pytest.mark.parametrize(
    ("code", "days", "left"),
    [
        ("I10", 20, {"spirometry", "six_minute_walk", "pulmonary_rehab"}),
        ("Z51.5", 20, {"pulmonary_rehab"}),
        ("Z74.01", 20, set()),
        ("I21.4", 29, set()),
    ],
)
def test_no_test_or_referral_goes_to_a_patient_who_is_unfit(code, days, left):
    discharged, undiagnosed = copd_patient(), copd_patient(stand=18)
    discharged.stay(60)
    for chart in (discharged, undiagnosed):
        chart.condition(icd(code), days)
    assert suggested(discharged) | suggested(undiagnosed) == left
    text = " ".join(card.summary + card.detail for card in cards_of(discharged).values())
    assert ("rehab" in text) == ("pulmonary_rehab" in left)


def test_no_walk_at_a_saturation_of_85_or_just_after_one():
    chart = read(copd_patient(stand=18), spo2=86)
    assert "six_minute_walk" in suggested(chart)
    assert "six_minute_walk" not in suggested(read(chart, 5, spo2=85))
    chart = copd_patient(stand=18)
    done = {"status": "completed", "performedDateTime": chart.ago(3)}
    chart.add("Procedure", code=snomed("252478000"), **done)
    assert "six_minute_walk" not in suggested(chart)


@pytest.mark.parametrize(("days", "again"), [(7, False), (100, True)])
def test_rehabilitation_is_offered_again_only_after_a_later_admission(days, again):
    chart = copd_patient()
    chart.stay(60)
    chart.add("Procedure", status="completed", code=REHAB, performedDateTime=chart.ago(days))
    assert ("pulmonary_rehab" in suggested(chart)) == again


def test_a_recent_open_order_is_named_with_its_date_and_is_not_advised_again():
    chart = copd_patient()
    chart.stay(60)
    chart.add("ServiceRequest", status="active", code=REHAB, authoredOn="2025-03-01")
    card = cards_of(chart)["stable-copd"]
    assert "Pulmonary rehabilitation (2025-03-01)" in card.detail
    assert "rehab" not in card.summary


@pytest.mark.parametrize(
    ("age", "code", "referred"),
    [(70, "I10", True), (71, "I10", False), (60, "C79.31", False), (60, "F03.90", False)],
)
def test_a_transplant_is_raised_only_for_a_patient_who_could_have_one(age, code, referred):
    chart = copd_patient(age=age)
    chart.condition(icd(code))
    chart.observe(snomed("447254005"), 24, "%")
    chart.observe(MMRC, 4, "{score}")
    chart.observe(loinc("39156-5"), 17, "kg/m2")
    chart.observe(WALK, 120, "m")
    (bode,) = [each for each in cards_of(chart)["stable-copd"].scores if each.rule.id == "bode"]
    assert ("transplant" in bode.action + bode.instruction) == referred


@pytest.mark.parametrize(
    ("typed", "findings"),
    [
        ("decaf emrcd=1-4 eosinophil_count=0.2 arterial_ph=7.10", ["low-ph"]),
        ("chop sex=female room_air_spo2=85 first_peak_flow=250", ["low-oxygen"]),
        ("chop age=60 room_air_spo2=85", ["low-oxygen"]),
        ("pram age=4 breathing_rate_now=41", ["fast-breathing"]),
        ("bap-65 altered_mental_status=yes", ["danger-sign"]),
    ],
)
def test_a_calculator_shows_a_finding_first(cds, typed, findings):
    (alert,) = json.loads(cds("calc", *typed.split(), "--json").stdout)["alerts"]
    assert alert["findings"] == findings
    assert cds("calc", *typed.split()).stdout.startswith(alert["indicator"].upper())


def test_a_calculator_reassures_only_with_vital_signs(cds):
    typed = ("calc", "bap-65", "age=60", "bun=10", "heart_rate=80", "altered_mental_status=no")
    assert NOT_SAFE in cds(*typed).stdout
    assert "Usual care" in cds(*typed, "spo2_now=92", "breathing_rate_now=18").stdout


def test_the_worklist_puts_danger_and_a_recent_attack_above_any_prediction(cds):
    predicted = copd_patient(100, 40, patient_id="predicted")
    discharged = copd_patient(patient_id="discharged")
    discharged.stay(20)
    attacked, unwell = person(patient_id="attacked"), person(patient_id="unwell")
    for chart in (attacked, unwell):
        chart.condition(ASTHMA)
    attacked.encounter("EMER", ASTHMA, 10, 0.2)
    read(unwell, spo2=91)
    order = [row["patient"] for row in worklist(cds, [predicted, discharged, attacked, unwell])]
    assert (order[0], order[-1], len(order)) == ("unwell", "predicted", 4)


def test_beside_a_critical_finding_a_low_score_is_disowned_and_no_test_is_suggested():
    chart = read(with_asthma(), 100, spo2=96, flow=320)
    chart.answer("chop", ever_admitted_for_asthma=False)
    card = cards_of(read(chart, spo2=85))["acute-asthma"]
    assert ("A low score does not mean safe." in card.detail, card.suggestions) == (True, [])
