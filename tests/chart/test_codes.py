"""Codes as real systems write them. One that is not understood is never read as a no."""

import pytest

from cds.chart.datatypes import Coding
from cds.demo.builder import coded
from tests.support.charts import MAYBE_ONE, copd_patient, default_site, value_of

ICD_10, ICD_10_CM, ICD_9 = (f"http://hl7.org/fhir/sid/icd-{v}" for v in ("10", "10-cm", "9-cm"))
SNOMED = "http://snomed.info/sct"


@pytest.mark.parametrize(
    ("system", "code", "admissions"),
    [
        (ICD_10, "J44.12", 1),
        (ICD_10, "J44.1+", 1),
        (ICD_10, "j44.1 G", 1),
        (ICD_10_CM, "J441000", 1),
        (ICD_9, "491.210", 1),
        (SNOMED, "0195951007", 1),
        (SNOMED, "195951007.0", 1),
        (ICD_9, "496.00", MAYBE_ONE),
        (ICD_10, "J44.99", MAYBE_ONE),
        (ICD_10, "J44.5", MAYBE_ONE),
        (ICD_10, "J96.09", MAYBE_ONE),
        (SNOMED, "195951007:246112005=24484000", MAYBE_ONE),
        (SNOMED, "261665006", MAYBE_ONE),
        (SNOMED, "32485007", MAYBE_ONE),
        (SNOMED, "UNK", MAYBE_ONE),
        (ICD_9, "000.00", MAYBE_ONE),
        (ICD_10_CM, "J44.81", 0),
        (ICD_10_CM, "J43.0", 0),
        (ICD_10_CM, "S72.001A", 0),
    ],
)
def test_only_a_recognisable_other_illness_rules_a_stay_out(system, code, admissions):
    chart = copd_patient()
    chart.stay(200, coded(system, code))
    assert value_of(chart, "esex", "copd_admissions") == admissions


def test_a_coma_score_is_not_read_as_the_coma_that_it_is_filed_under():
    read = default_site().assessor.mappings.terms.read
    assert "altered_mental_status" in read([Coding(ICD_10_CM, "R40.20")]).concepts
    assert not read([Coding(ICD_10_CM, "R40.2412")]).concepts


def test_a_code_that_a_site_removed_is_not_read_as_its_parent(site_with):
    removed = {"copd": {"remove_codes": [{"system": "icd-10-cm", "code": "J44.89"}]}}
    sites = default_site(), site_with(mappings={"concepts": removed})
    read = [s.assessor.mappings.terms.read([Coding(ICD_10_CM, "J44.89")]) for s in sites]
    assert ["copd" in each.concepts for each in read] == [True, False]
