"""Relatives' conditions, and specific IgE."""

import pytest

from cds.demo.builder import ASTHMA, COPD, IGE_CAT, loinc, snomed
from tests.support.charts import IGE_DOG, IGE_MITE, set_aside, value_of, wheezy_child
from tests.support.codes import icd


@pytest.mark.parametrize(
    ("name", "code", "value"),
    [
        ("condition-result", "10828004", True),
        ("condition-result", "260385009", None),
        ("something-else", "10828004", None),
    ],
)
def test_a_relatives_condition_counts_only_if_its_modifiers_affirm_it(name, code, value):
    chart = wheezy_child()
    url = f"https://fhir-ehr.cerner.com/r4/StructureDefinition/{name}"
    (condition,) = chart.relative("MTH", ASTHMA)["condition"]
    condition["modifierExtension"] = [{"url": url, "valueCodeableConcept": snomed(code)}]
    assert value_of(chart, "api", "parental_asthma") is value


@pytest.mark.parametrize(
    ("role", "condition", "family", "mother"),
    [
        ("MTH", ASTHMA, True, True),
        ("NMTH", snomed("10509002"), None, True),  # bronchitis
        ("SIS", snomed("300910009"), True, None),  # pollen allergy
        ("FTH", icd("J30.5"), None, None),  # due to food
        ("ADOPTM", ASTHMA, None, None),
        ("MGRMTH", ASTHMA, None, None),
        ("MTH", COPD, None, None),
    ],
)
def test_only_the_right_biological_relative_counts(role, condition, family, mother):
    chart = wheezy_child()
    chart.relative(role, condition)
    assert value_of(chart, "caps", "family_asthma_or_allergy") is family
    assert value_of(chart, "parc", "mother_wheeze_asthma_bronchitis") is mother


def test_a_family_history_code_that_names_no_relative_is_reported_and_not_used():
    chart = wheezy_child()
    chart.condition(snomed("160377001"))
    assert value_of(chart, "caps", "family_asthma_or_allergy") is None
    assert set_aside(chart, "caps", "family_asthma_or_allergy") == [
        "it does not say which relative"
    ]


OTHER_MITE = loinc("6095-4")


@pytest.mark.parametrize(
    ("results", "sensitized"),
    [
        ([(IGE_DOG, 0.36, 10)], True),
        ([(IGE_CAT, 0.35, 10), (IGE_DOG, 0, 10), (IGE_MITE, 0.1, 500)], False),
        ([(IGE_CAT, 0.1, 10), (IGE_DOG, 0.1, 10)], None),
        ([(IGE_CAT, 9, 400), (IGE_CAT, 0.1, 10)], None),
        ([(IGE_MITE, 0.1, 10), (OTHER_MITE, 7, 10)], True),
        ([(loinc("19113-0"), 400, 10)], None),  # total IgE
    ],
)
def test_one_raised_ige_is_a_yes_and_only_three_low_ones_are_a_no(results, sensitized):
    chart = wheezy_child(4)
    for code, value, days in results:
        chart.observe(code, value, "kU/L", days)
    assert value_of(chart, "caps", "ige_cat_dog_mite") is sensitized


def test_ige_below_the_limit_may_be_text():
    chart = wheezy_child(4)
    for code in (IGE_CAT, IGE_DOG, IGE_MITE):
        chart.observe(code, 0, "", valueQuantity=None, valueString="<0.35")
    assert value_of(chart, "caps", "ige_cat_dog_mite") is False
