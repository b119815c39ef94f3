"""The five measurements of one day that asthma-or-COPD needs."""

import pytest

from cds.demo.builder import direct, loinc, snomed
from tests.support.charts import assessed, copd_patient, set_aside, value_of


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
