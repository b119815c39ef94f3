"""Which of a COPD chart's records stands for the stable state."""

import pytest

from cds.demo.builder import COPD_EXACERBATION, PREDNISONE, SIT_TO_STAND, WALK, snomed
from tests.support.charts import MMRC, assessed, copd_patient, cut_short, measured_copd, value_of

CAT, PERCENT_PREDICTED = snomed("446660005"), snomed("447254005")


def gold_of(result):
    return next(
        each for each in result.assessments.values() if each.instrument_id == "gold"
    ).to_json()


def test_spirometry_during_a_course_is_not_stable():
    chart = measured_copd()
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
    chart = measured_copd()
    chart.stay(120)
    chart.answer("gold", 118, mmrc=3)
    assert value_of(chart, "gold", "mmrc") == 3


@pytest.mark.parametrize(("days", "bands"), [(20, ["group-a", "group-b"]), (400, ["group-a"])])
def test_gold_does_not_assume_that_an_unreadable_symptom_score_is_low(days, bands):
    chart = measured_copd()
    chart.observe(CAT, 32, "furlongs", days)
    assert assessed(chart, "gold")["bands"] == bands


def test_gold_does_not_assume_that_an_unfetched_symptom_score_is_low():
    assert gold_of(cut_short(measured_copd(), "cat_total"))["bands"] == ["group-a", "group-b"]


def test_a_reported_percentage_is_unknown_when_a_newer_test_may_be_unfetched():
    chart = copd_patient()
    chart.observe(PERCENT_PREDICTED, 70, "%")
    assert value_of(chart, "gold", "fev1_percent_predicted") == 70
    assert "fev1_percent_predicted" not in gold_of(cut_short(chart, "post_bd_fev1"))["inputs"]


@pytest.mark.parametrize(("older", "now"), [("1-4", ["5a", "5b"]), ("5a", "5a")])
def test_a_newer_mmrc_4_rules_out_an_emrcd_of_1_to_4(older, now):
    chart = copd_patient()
    chart.arrive(COPD_EXACERBATION, "IMP")
    chart.answer("decaf", 300, emrcd=older)
    chart.observe(MMRC, 4, "{score}")
    assert value_of(chart, "decaf", "emrcd") == now


@pytest.mark.parametrize(
    ("code", "fields", "grade"),
    [
        (snomed("859231000000103"), {"valueInteger": 3}, 2),
        (snomed("859231000000103"), {"valueInteger": 0}, None),
        (MMRC, {"valueInteger": 5}, None),
        (snomed("391126003"), {}, 4),
        (snomed("391126003"), {"valueString": "no"}, None),
        (snomed("391124000"), {"valueInteger": 3}, 2),
        (snomed("391126003"), {"valueBoolean": False}, None),
        (MMRC, {"valueCodeableConcept": snomed("1099381000000100")}, 1),
        (snomed("1090001000000101"), {}, 4),
    ],
)
def test_mmrc_is_read_from_either_scale_or_from_a_grades_code(code, fields, grade):
    chart = copd_patient()
    chart.observe(code, 0, "", valueQuantity=None, **fields)
    assert value_of(chart, "bode", "mmrc") == grade
