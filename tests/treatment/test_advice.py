"""The rules on whole charts, and what their cards may say."""

import pytest

from cds.advice.treatment.inputs import REGIMEN
from cds.demo.builder import (
    ACT,
    ALBUTEROL,
    ASTHMA,
    ASTHMA_ATTACK,
    COPD_EXACERBATION,
    EOSINOPHILS,
    FLUTICASONE,
    FLUTICASONE_SALMETEROL,
    PREDNISONE,
    PROPRANOLOL,
    SALMETEROL,
    SPO2,
    TIOTROPIUM,
    UMECLIDINIUM_VILANTEROL,
    WHEEZE,
    coded,
    loinc,
    reference,
    rxnorm,
    snomed,
)
from cds.history.drug_use import DrugUse
from cds.population.worklist import worklist_rows
from tests.support.charts import (
    MMRC,
    advice_of,
    asthma_attack,
    asthmatic,
    cards_of,
    copd_patient,
    evidence_of,
    person,
    result_of,
    wheezy_child,
    with_routine_care,
)
from tests.support.codes import ARTHRITIS, EX_SMOKER, PNEUMONIA, REHAB, SMOKER

HOSPICE, PREGNANCY = snomed("170935008"), snomed("77386006")


def on(*drugs, mmrc=1, days=500):
    chart = with_routine_care(copd_patient())
    chart.spirometry(1.5, 3)
    chart.observe(MMRC, mmrc, "{score}", days=2)
    for drug in drugs:
        chart.takes(drug, days)
    return chart


def text_of(chart):
    return " ".join(f"{each.summary} {each.detail}" for each in cards_of(chart).values())


def steps(chart):
    advice = advice_of(chart)
    return (advice.get("copd-step") or advice["asthma-step"])["steps"]


def test_exacerbations_on_triple_therapy_call_for_an_add_on_and_never_a_first_treatment():
    chart = on(FLUTICASONE_SALMETEROL, TIOTROPIUM)
    for days in (120, 200, 300):
        chart.prescribe(PREDNISONE, days, COPD_EXACERBATION)
    chart.observe(EOSINOPHILS, 0.45, "10*3/uL", days=9)
    card = cards_of(chart)["stable-copd"]
    assert (card.indicator, card.summary) == (
        "warning",
        "COPD: 3 exacerbations in 12 months despite triple therapy. "
        "Check technique, and refer for add-on treatment.",
    )
    assert "Eosinophils 450 (2025-03-01): keep the steroid." in card.detail
    assert "first treatment" not in card.detail.casefold()
    assert advice_of(chart)["copd-step"]["add_ons"] == ["mepolizumab"]
    row = next(worklist_rows(result_of(chart))).decode()
    assert '"add-on","3 exacerbations in 12 months' in row


@pytest.mark.parametrize(("status", "offered"), [("completed", ["azithromycin"]), ("active", None)])
def test_a_past_course_of_azithromycin_is_not_the_add_on(status, offered):
    chart = on(FLUTICASONE_SALMETEROL, TIOTROPIUM)
    chart.smoking(EX_SMOKER)
    chart.prescribe(rxnorm("308460"), 100, COPD_EXACERBATION, status=status)
    assert advice_of(chart)["copd-step"].get("add_ons") == offered


@pytest.mark.parametrize(("drawn", "expected"), [(159, ["triple", "add-on"]), (157, ["add-on"])])
def test_a_count_within_28_days_of_a_course_is_only_a_lower_bound(drawn, expected):
    chart = on(UMECLIDINIUM_VILANTEROL)
    chart.prescribe(PREDNISONE, 200, COPD_EXACERBATION)
    chart.observe(EOSINOPHILS, 20, "/uL", days=drawn)
    assert steps(chart) == expected


@pytest.mark.parametrize(
    ("courses", "expected"),
    [((210,), "review"), ((200,), "review"), ((200, 190), "review"), ((200, 180), "laba-lama")],
)
def test_only_an_exacerbation_begun_after_the_step_up_steps_up_again(courses, expected):
    chart = on(TIOTROPIUM, days=200)
    chart.observe(EOSINOPHILS, 150, "/uL")
    for days in courses:
        chart.prescribe(PREDNISONE, days, COPD_EXACERBATION)
    assert steps(chart) == [expected]


def test_a_score_from_before_the_step_up_is_asked_again():
    chart = copd_patient()
    chart.takes(TIOTROPIUM, 100)
    chart.observe(MMRC, 3, "{score}", days=100)
    assert advice_of(chart)["copd-step"]["missing"] == ["mmrc", "cat_total"]


@pytest.mark.parametrize(
    "concern",
    [
        lambda c: c.takes(PROPRANOLOL),
        lambda c: c.prescribe(PREDNISONE, 300, ASTHMA),
        lambda c: [c.dispense(ALBUTEROL, days) for days in (10, 100, 200)],
    ],
)
def test_review_replaces_continue_beside_a_concern(concern):
    chart = asthmatic()
    chart.takes(FLUTICASONE, 200)
    chart.observe(ACT, 23, "{score}")
    assert "Continue treatment" in text_of(chart)
    concern(chart)
    assert steps(chart) == ["review"]
    assert "continue" not in text_of(chart).casefold()


def test_poor_control_just_after_a_step_up_calls_for_no_other():
    chart = asthmatic()
    chart.takes(FLUTICASONE, 30)
    chart.observe(ACT, 14, "{score}", days=1)
    assert steps(chart) == ["review"]
    assert "a step up" not in text_of(chart)


@pytest.mark.parametrize(
    ("dated", "expected"),
    [("effectiveDateTime", ["laba-lama"]), ("dateAsserted", ["continue", "laba-lama"])],
)
def test_a_reported_course_is_an_exacerbation_if_it_says_when(dated, expected):
    chart = on(TIOTROPIUM)
    chart.observe(EOSINOPHILS, 150, "/uL")
    course = {"medicationCodeableConcept": PREDNISONE, "reasonCode": [COPD_EXACERBATION]}
    chart.add("MedicationStatement", status="completed", **course, **{dated: chart.ago(100)})
    assert steps(chart) == expected


def test_steroids_for_another_illness_are_no_attack_even_when_dispensed():
    chart = asthmatic()
    chart.takes(FLUTICASONE)
    chart.observe(ACT, 23, "{score}")
    for days in (100, 200):
        chart.prescribe(PREDNISONE, days, ARTHRITIS)
        chart.dispense(PREDNISONE, days - 1)
    assert (list(advice_of(chart)), steps(chart)) == (["asthma-step"], ["continue"])


@pytest.mark.parametrize(("days", "rule"), [(90, "asthma-refer"), (89, "ocs-repeated")])
def test_a_steroid_supplied_for_90_days_is_long_term(days, rule):
    chart = asthmatic()
    supply = {"expectedSupplyDuration": {"value": days, "code": "d"}}
    for written in (30, 150):
        chart.takes(PREDNISONE, written, dispenseRequest=supply)
    assert advice_of(chart).keys() & {"asthma-refer", "ocs-repeated"} == {rule}


def test_ventilation_in_a_stay_for_asthma_calls_for_referral_however_long_ago():
    chart = asthmatic()
    done = {"status": "completed", "code": snomed("243147009")}
    chart.add("Procedure", encounter=reference(chart.stay(2000, ARTHRITIS)), **done)
    assert "asthma-refer" not in advice_of(chart)
    chart.add("Procedure", encounter=reference(chart.stay(3000, ASTHMA)), **done)
    assert advice_of(chart)["asthma-refer"]["indicator"] == "info"


def test_follow_up_lasts_until_a_clinic_visit_has_finished():
    chart = asthmatic()
    chart.encounter("EMER", ASTHMA, 10, 0.2)
    chart.encounter("AMB", None, 0.01, None)
    assert advice_of(chart)["attack-follow-up"]["action"] == "Review the attack at this visit"
    chart.encounter("AMB", ASTHMA_ATTACK, 6, 0.02)
    assert "attack-follow-up" not in advice_of(chart)


def test_a_child_admitted_for_wheeze_is_not_left_to_wait():
    chart = wheezy_child(age=4)
    chart.relative("MTH", ASTHMA)
    assert "Watch" in text_of(chart)
    chart.stay(70, WHEEZE, nights=2)
    assert "watch" not in text_of(chart).casefold()
    assert advice_of(chart)["preschool-review"]["indicator"] == "warning"


def test_a_child_on_an_inhaled_steroid_is_not_told_to_wait_or_to_start_one():
    chart = wheezy_child(age=4)
    chart.relative("MTH", ASTHMA)
    chart.prescribe(FLUTICASONE, 30)["status"] = "active"
    (card,) = cards_of(chart).values()
    assert "Review the response to the inhaled steroid" in card.summary
    assert "watch" not in text_of(chart).casefold()


def test_poor_control_is_given_the_step_for_this_patient():
    chart = asthmatic()
    chart.answer("gina-control", daytime_symptoms=True, night_waking=True, reliever_use=True)
    assert "Start ICS-formoterol" in cards_of(chart)["asthma-control"].summary


def test_pregnancy_keeps_the_steroid_and_says_so():
    chart = on(FLUTICASONE_SALMETEROL, mmrc=3)
    chart.observe(EOSINOPHILS, 50, "/uL")
    chart.condition(PREGNANCY, days=320)
    assert steps(chart) == ["laba-lama-or-triple"]
    chart.condition(PREGNANCY, days=60)
    assert steps(chart) == ["triple"]
    assert "do not stop the inhaled steroid" in text_of(chart)


def test_at_the_end_of_life_only_harm_from_a_drug_is_mentioned():
    chart = asthmatic(age=85)
    chart.takes(SALMETEROL)
    chart.takes(PROPRANOLOL)
    chart.smoking(SMOKER)
    chart.condition(HOSPICE, days=10)
    assert {k: v["indicator"] for k, v in advice_of(chart).items()} == {"beta-blocker": "info"}


@pytest.mark.parametrize(
    ("apart", "count", "fires"), [(30, 299, True), (29, 299, False), (30, 300, False)]
)
def test_two_pneumonias_question_a_steroid_that_need_not_be_kept(apart, count, fires):
    chart = on(FLUTICASONE_SALMETEROL, TIOTROPIUM)
    chart.observe(EOSINOPHILS, count, "/uL")
    for days in (200, 200 + apart):
        chart.condition(PNEUMONIA, days, "resolved")
    assert ("ics-pneumonia" in advice_of(chart)) == fires


@pytest.mark.parametrize(
    ("spo2", "joined"),
    [(97, {"beta-blocker", "attack-follow-up", "asthma-step"}), (88, {"beta-blocker"})],
)
def test_what_joins_the_acute_card_neither_leads_nor_raises_it(spo2, joined):
    chart = asthma_attack(spo2=spo2)
    (before,) = cards_of(chart).values()
    chart.takes(SALMETEROL)
    chart.takes(PROPRANOLOL)
    (card,) = cards_of(chart).values()
    assert (card.summary, card.indicator) == (before.summary, before.indicator)
    assert {each.rule.id for each in card.other_advice} == joined


def test_in_a_stay_the_step_joins_the_after_admission_card():
    chart = on(TIOTROPIUM)
    chart.arrive(COPD_EXACERBATION, "IMP", hours=48)
    cards = cards_of(chart)
    assert [each.rule.id for each in cards["stable-copd"].other_advice] == ["copd-step"]
    assert cards["copd-exacerbation"].other_advice == []


def test_a_card_that_only_asks_is_withheld_for_dormant_asthma_and_in_hospital():
    chart = asthmatic()
    assert cards_of(chart) == {}
    chart.takes(FLUTICASONE)
    assert list(cards_of(chart)) == ["asthma-control"]
    chart.arrive(ARTHRITIS, "IMP")
    assert cards_of(chart) == {}
    chart.takes(PROPRANOLOL)
    assert list(cards_of(chart)) == ["asthma-control"]


def test_a_care_gap_leads_only_when_there_is_nothing_better_to_say():
    chart = copd_patient()
    chart.takes(TIOTROPIUM)
    chart.smoking(SMOKER)
    assert cards_of(chart)["stable-copd"].advice[0].rule.id == "gap-smoking"
    chart.stay(200, None)
    assert "a possible exacerbation" in cards_of(chart)["stable-copd"].summary


def order(chart, code, days):
    return chart.add("ServiceRequest", status="active", code=code, authoredOn=chart.ago(days))


def done(chart, code, days):
    return chart.add("Procedure", status="completed", code=code, performedDateTime=chart.ago(days))


@pytest.mark.parametrize(
    ("gap", "closes", "does_not"),
    [
        (
            "smoking",
            lambda c: done(c, snomed("225323000"), 360),
            lambda c: done(c, snomed("225323000"), 370),
        ),
        (
            "smoking",
            lambda c: c.prescribe(rxnorm("198029"), 360),
            lambda c: c.prescribe(rxnorm("198029"), 370),
        ),
        (
            "spirometry",
            lambda c: c.spirometry(1, 2, "pre", 5000),
            lambda c: done(c, snomed("127783003"), 200),
        ),
        (
            "rehab",
            lambda c: order(c, REHAB, 89),
            lambda c: order(c, REHAB, 90),
        ),
        (
            "oxygen",
            lambda c: c.observe(loinc("2703-7"), 62, "mm[Hg]", 50),
            lambda c: c.observe(loinc("2703-7"), 62, "mm[Hg]", 70),
        ),
        (
            "influenza",
            lambda c: c.vaccinate("140", 360),
            lambda c: c.vaccinate("140", status="not-done"),
        ),
        ("pneumococcal", lambda c: c.vaccinate("33", 3000), lambda c: c.vaccinate("133", 4000)),
        (
            "rsv",
            lambda c: order(c, coded("http://hl7.org/fhir/sid/cvx", "303"), 5),
            lambda c: c.vaccinate("306"),
        ),
        (
            "aat",
            lambda c: c.condition(snomed("30188007")),
            lambda c: order(c, loinc("1825-9"), 100),
        ),
    ],
)
def test_what_closes_a_gap(gap, closes, does_not):
    chart = copd_patient()
    chart.smoking(SMOKER)
    chart.observe(MMRC, 2, "{score}")
    chart.observe(SPO2, 92, "%", days=60)
    does_not(chart)
    assert advice_of(chart)[f"gap-{gap}"]["indicator"] == "info"
    closes(chart)
    assert f"gap-{gap}" not in advice_of(chart)


def test_a_breathless_patient_is_not_offered_the_rehab_that_they_have_had():
    chart = on(UMECLIDINIUM_VILANTEROL, mmrc=3)
    assert (steps(chart), "Offer pulmonary rehab" in text_of(chart)) == (["optimise"], True)
    done(chart, REHAB, 100)
    assert "rehab" not in text_of(chart)


def test_a_saturation_from_an_admission_is_not_the_stable_one():
    chart = on(TIOTROPIUM)
    stay = chart.stay(200)
    chart.observe(SPO2, 86, "%", days=199, encounter=reference(stay))
    chart.observe(loinc("3151-8"), 2, "L/min", days=198)
    assert "gap-oxygen" not in advice_of(chart)
    chart.observe(SPO2, 92, "%", days=30)
    assert "gap-oxygen" in advice_of(chart)


def test_no_drug_is_read_for_a_patient_with_no_airway_disease(monkeypatch):
    monkeypatch.setattr(DrugUse, "__init__", None)
    chart = person()
    chart.takes(PROPRANOLOL)
    result = result_of(chart)
    assert (result.conclusions, result.failures) == ([], [])
    with pytest.raises(TypeError):
        evidence_of(chart).fact(REGIMEN)


def test_a_step_that_is_a_change_whichever_inhaler_is_taken_leads_a_care_gap():
    chart = copd_patient()
    chart.prescribe(PREDNISONE, 100, COPD_EXACERBATION)
    chart.observe(EOSINOPHILS, 0.15, "10*3/uL", 20)
    chart.takes(FLUTICASONE_SALMETEROL, 700)
    chart.takes(UMECLIDINIUM_VILANTEROL, 300)
    card = cards_of(chart)["stable-copd"]
    assert card.indicator == "info"
    assert card.summary.startswith("COPD: 1 exacerbation since the step up despite LABA-LAMA.")
    assert "Check whether fluticasone/salmeterol is still taken." in card.detail
