"""`cds calc` and `cds instruments`."""

import json

import pytest

from tests.support.bedside import NOT_SAFE
from tests.support.charts import all_instruments


def test_calc_prints_the_result_and_what_is_missing(cds):
    printed = cds("calc", "ESEx", "copd_admissions=1", "five_sit_to_stand=18,5 s").stdout
    assert "ESEx 2-4/6: raised or high risk (unsettled)" in printed
    assert "15% to 77%" in printed
    assert "missing: a number, 0 to 1000 m" in printed


@pytest.mark.parametrize("instrument", all_instruments().values(), ids=lambda each: each.id)
def test_each_instrument_is_described_with_its_caveat(cds, instrument):
    printed = " ".join(cds("instruments", instrument.id).stdout.split())
    assert all(each.id in printed for each in (*instrument.rule.inputs, *instrument.bands))
    assert instrument.limits in printed
    assert instrument.caveat in printed
    assert instrument.id in cds("instruments").stdout
    assert cds("calc", instrument.id).exit_code == 0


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
