"""Which of a COPD chart's records stands for the stable state, and how its episodes are counted."""

import pytest

from cds.cards import compose_cards
from cds.chart.pool import Gap
from cds.demo.builder import (
    ASTHMA,
    COPD_EXACERBATION,
    FEV1,
    FVC,
    HEIGHT,
    PREDNISONE,
    SIT_TO_STAND,
    WALK,
    loinc,
    quantity,
    reference,
    snomed,
)
from cds.instruments.inputs import FEV1_FVC_POST
from tests.support.charts import (
    AT,
    MMRC,
    assessed,
    cards_of,
    copd_patient,
    default_site,
    evidence_of,
    person,
    set_aside,
    value_of,
)
from tests.support.codes import EX_SMOKER, SMOKER, icd

CAT, PERCENT_PREDICTED = snomed("446660005"), snomed("447254005")


def measured():
    chart = copd_patient()
    chart.observe(HEIGHT, 175, "cm")
    chart.spirometry(2.6, 4, days=600)
    chart.observe(MMRC, 1, "{score}", days=300)
    return chart


def cut_short(chart, concept):
    """The result when the search for this concept alone was cut short."""
    pool = evidence_of(chart).chart.pool
    pool.gaps.append(Gap("Observation", "test results", "cut short", frozenset([concept])))
    assessor = default_site().assessor
    return assessor.assess(assessor.gather("p1", pool, AT))


def gold_of(result):
    return next(
        each for each in result.assessments.values() if each.instrument_id == "gold"
    ).to_json()


@pytest.mark.parametrize("days", [(380, 355), (380, 350, 320, 290)])
def test_a_stay_from_before_the_year_hides_none_within_it(days):
    chart = measured()
    for each in days:
        chart.stay(each)
    assert value_of(chart, "gold", "copd_admissions") == 1


def test_a_long_run_of_courses_may_be_several_episodes():
    chart = measured()
    for days in (100, 88, 76, 64, 52):
        chart.prescribe(PREDNISONE, days, COPD_EXACERBATION)
    assert value_of(chart, "gold", "copd_moderate_exacerbations") == {"min": 1, "max": 3}


@pytest.mark.parametrize(("onset", "count"), [(1000, 1), (200, 2), (60, 1)])
def test_a_visit_long_after_its_diagnosis_began_is_an_episode(onset, count):
    chart = measured()
    visit = chart.encounter("EMER", None, 40, 0.2)
    chart.condition(COPD_EXACERBATION, onset, encounter=reference(visit))
    assert value_of(chart, "gold", "copd_moderate_exacerbations") == count


def test_a_course_for_a_chest_infection_may_have_been_for_an_exacerbation():
    chart = measured()
    chart.prescribe(PREDNISONE, 50, icd("J22"))
    assert value_of(chart, "gold", "copd_moderate_exacerbations") == {"min": 0, "max": 1}


@pytest.mark.parametrize(
    ("days", "reason", "outside"),
    [(2, COPD_EXACERBATION, ["esex", "gold"]), (40, COPD_EXACERBATION, ["esex"]), (2, None, [])],
)
def test_a_course_for_an_exacerbation_marks_a_current_or_recent_one(days, reason, outside):
    chart = copd_patient()
    chart.prescribe(PREDNISONE, days, reason)
    assert [name for name in ("esex", "gold") if "reason" in assessed(chart, name)] == outside


def test_spirometry_during_a_course_is_not_stable():
    chart = measured()
    chart.prescribe(PREDNISONE, 40, COPD_EXACERBATION)
    chart.spirometry(1, 3, days=39)
    assert value_of(chart, "spirometry", "fev1") == 2.6


@pytest.mark.parametrize(("days", "used"), [(120, True), (118, False), (115, True)])
@pytest.mark.parametrize(
    ("instrument", "name", "code", "unit"),
    [
        ("gold", "mmrc", MMRC, "{score}"),
        ("gold", "cat_total", CAT, "{score}"),
        ("esex", "six_minute_walk", WALK, "m"),
        ("esex", "five_sit_to_stand", SIT_TO_STAND, "s"),
    ],
)
def test_what_is_observed_within_a_stay_is_not_stable(instrument, name, code, unit, days, used):
    chart = copd_patient()
    chart.stay(120)
    chart.observe(code, 4, unit, days)
    assert value_of(chart, instrument, name) == (4 if used else None)


def test_an_answer_in_a_stay_gives_the_stable_value():
    chart = measured()
    chart.stay(120)
    chart.answer("gold", 118, mmrc=3)
    assert value_of(chart, "gold", "mmrc") == 3


@pytest.mark.parametrize(
    ("unit", "why"), [("pints", "unit unknown: 'pints'"), (None, "has no FVC")]
)
def test_a_newer_test_that_cannot_be_used_blocks_an_older_one(unit, why):
    chart = measured()
    chart.observe(FEV1["post"], 0.8, "L", days=10)
    if unit:
        chart.observe(FVC["post"], 2.9, unit, days=10)
    assert assessed(chart, "spirometry")["status"] == "insufficient"
    assert value_of(chart, "gold", "fev1_fvc_post") is None
    cards = cards_of(chart)
    assert why in cards["lung-function"].detail
    assert why in cards["stable-copd"].scores[0].assessment.fact(FEV1_FVC_POST).note


def test_volumes_with_no_height_leave_the_same_tests_reported_percentage():
    chart = copd_patient()
    chart.spirometry(1.5, 3)
    chart.observe(loinc("20152-5"), 45, "%")
    assert value_of(chart, "gold", "fev1_percent_predicted") == 45


def test_a_mixed_pattern_in_litres_btps_is_given_its_severity():
    chart = person("male", 40)
    chart.observe(HEIGHT, 175, "cm")
    chart.observe(FEV1["unstated"], 0.8, "L BTPS")
    chart.observe(FVC["unstated"], 2.5, "L (BTPS)")
    assert "severe obstruction with possible" in cards_of(chart)["lung-function"].summary


@pytest.mark.parametrize(("days", "bands"), [(20, ["group-a", "group-b"]), (400, ["group-a"])])
def test_gold_does_not_assume_that_an_unreadable_symptom_score_is_low(days, bands):
    chart = measured()
    chart.observe(CAT, 32, "furlongs", days)
    assert assessed(chart, "gold")["bands"] == bands


def test_gold_does_not_assume_that_an_unfetched_symptom_score_is_low():
    assert gold_of(cut_short(measured(), "cat_total"))["bands"] == ["group-a", "group-b"]


def test_a_reported_percentage_is_unknown_when_a_newer_test_may_be_unfetched():
    chart = copd_patient()
    chart.observe(PERCENT_PREDICTED, 70, "%")
    assert value_of(chart, "gold", "fev1_percent_predicted") == 70
    assert "fev1_percent_predicted" not in gold_of(cut_short(chart, "post_bd_fev1"))["inputs"]


def test_a_low_coma_score_is_an_alarm_even_in_a_search_that_was_cut_short():
    chart = person()
    chart.arrive(ASTHMA)
    chart.measure(loinc("9269-2"), 9, "{score}", minutes=5)
    assert compose_cards(cut_short(chart, "gcs_total"))[0].indicator == "critical"


@pytest.mark.parametrize(("days", "newer"), [(10, True), (320, False)])
def test_the_newer_of_an_observation_and_a_condition_stands(days, newer):
    chart = measured()
    chart.smoking(EX_SMOKER, days=300)
    chart.condition(SMOKER, days)
    chart.condition(snomed("391125004"), days)
    assert value_of(chart, "dose", "current_smoker") is newer
    assert value_of(chart, "dose", "mmrc") == (3 if newer else 1)


@pytest.mark.parametrize(("older", "now"), [("1-4", ["5a", "5b"]), ("5a", "5a")])
def test_a_newer_mmrc_4_rules_out_an_emrcd_of_1_to_4(older, now):
    chart = copd_patient()
    chart.arrive(COPD_EXACERBATION, "IMP")
    chart.answer("decaf", 300, emrcd=older)
    chart.observe(MMRC, 4, "{score}")
    assert value_of(chart, "decaf", "emrcd") == now


@pytest.mark.parametrize(
    ("named", "part", "over"), [(False, False, True), (True, False, False), (False, True, False)]
)
def test_a_separate_clinic_visit_ends_an_unclosed_stay(named, part, over):
    chart = measured()
    stay = chart.encounter("IMP", COPD_EXACERBATION, 70, None)
    chart.encounter("AMB", None, 30, 0.1, partOf=reference(stay) if part else None)
    cards = cards_of(chart, visit=stay["id"] if named else None)
    assert ("copd-exacerbation" not in cards) == over


def test_a_malformed_birth_date_is_given_as_the_reason():
    chart = copd_patient()
    chart.patient["birthDate"] = "03/04/1955"
    assert "the birth date is not a valid date" in cards_of(chart)["stable-copd"].detail
    assert set_aside(chart, "gold", "age") == ["the birth date is not a valid date"]


def test_packs_a_day_do_not_hide_the_smoking_status_that_holds_them():
    chart = copd_patient()
    packs = {"code": snomed("266918002"), "valueQuantity": quantity(0.3, "Packs/Day")}
    chart.smoking(SMOKER)["component"] = [packs]
    assert value_of(chart, "dose", "current_smoker") is True


def test_a_ratio_whose_unit_is_a_plain_number_is_read():
    chart = copd_patient()
    chart.observe(loinc("19926-5"), 0.52, "{Number}")
    assert value_of(chart, "gold", "fev1_fvc_post") == 0.52
