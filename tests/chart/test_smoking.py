"""Whether the patient smokes now, from statuses and diagnoses of different dates."""

import pytest

from cds.demo.builder import quantity, snomed
from tests.support.charts import copd_patient, measured_copd, value_of
from tests.support.codes import EX_SMOKER, SMOKER, icd


@pytest.mark.parametrize(
    ("status", "code", "smokes"),
    [
        (SMOKER, "Z87.891", False),
        (EX_SMOKER, "F17.210", True),
        (EX_SMOKER, "Z72.0", None),
        (SMOKER, "Z72.0", True),
    ],
)
def test_a_later_diagnosis_outweighs_a_smoking_status(status, code, smokes):
    chart = copd_patient()
    chart.smoking(status, days=2500)
    chart.condition(icd(code), days=30)
    assert value_of(chart, "dose", "current_smoker") is smokes


@pytest.mark.parametrize("end", ["2025-03-07", "2999-01-01", None])
def test_a_state_is_dated_by_when_it_last_held(end):
    chart = copd_patient()
    chart.smoking(EX_SMOKER, days=2000)
    lasting = chart.smoking(SMOKER, days=3)
    lasting["issued"] = lasting.pop("effectiveDateTime")
    lasting["effectivePeriod"] = {"start": "1975-01-01"} | ({"end": end} if end else {})
    assert value_of(chart, "dose", "current_smoker") is True


@pytest.mark.parametrize(("days", "newer"), [(10, True), (320, False)])
def test_the_newer_of_an_observation_and_a_condition_stands(days, newer):
    chart = measured_copd()
    chart.smoking(EX_SMOKER, days=300)
    chart.condition(SMOKER, days)
    chart.condition(snomed("391125004"), days)
    assert value_of(chart, "dose", "current_smoker") is newer
    assert value_of(chart, "dose", "mmrc") == (3 if newer else 1)


def test_packs_a_day_do_not_hide_the_smoking_status_that_holds_them():
    chart = copd_patient()
    packs = {"code": snomed("266918002"), "valueQuantity": quantity(0.3, "Packs/Day")}
    chart.smoking(SMOKER)["component"] = [packs]
    assert value_of(chart, "dose", "current_smoker") is True
