"""Whom each instrument applies to, read from the chart."""

import pytest

from cds.demo.builder import ASTHMA, COPD_EXACERBATION, PREDNISONE, WHEEZE, loinc, reference, snomed
from tests.support.charts import applies, assessed, copd_patient, person

COUGH = snomed("49727002")


@pytest.mark.parametrize(("discharged", "stable"), [(89, False), (91, True)])
def test_stability_is_counted_from_discharge(discharged, stable):
    chart = copd_patient()
    chart.stay(discharged + 10, nights=10)
    assert applies(chart, "esex") == stable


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
    assert applies(chart, "esex") != excluded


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
    assert applies(chart, "esex") != excluded


def test_an_exclusion_that_is_unknown_is_listed_as_assumed():
    assert "cognitive decline" in assessed(copd_patient(), "esex")["assumed_absent"]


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


@pytest.mark.parametrize(
    ("days", "reason", "outside"),
    [(2, COPD_EXACERBATION, ["esex", "gold"]), (40, COPD_EXACERBATION, ["esex"]), (2, None, [])],
)
def test_a_course_for_an_exacerbation_marks_a_current_or_recent_one(days, reason, outside):
    chart = copd_patient()
    chart.prescribe(PREDNISONE, days, reason)
    assert [name for name in ("esex", "gold") if "reason" in assessed(chart, name)] == outside
