"""The codes, units and searches that ship with the product."""

import csv

import pytest
from ucumvert import PintUcumRegistry

from cds.chart.datatypes import Coding
from tests.support.charts import default_site
from tests.support.paths import DATA

MAPPINGS = default_site().assessor.mappings
with (DATA / "look_alikes.csv").open(encoding="utf-8") as file:
    LOOK_ALIKES = list(csv.DictReader(file))


def test_no_look_alike_is_matched():
    matched = [
        row
        for row in LOOK_ALIKES
        if row["concept"] in MAPPINGS.terms.read([Coding(row["system"], row["code"])]).concepts
    ]
    assert len(LOOK_ALIKES) > 300
    assert {row["concept"] for row in LOOK_ALIKES} <= MAPPINGS.vocabulary.concepts.keys()
    assert matched == []


def test_a_system_of_procedure_codes_is_not_taken_for_diagnoses():
    coding = Coding("http://www.cms.gov/Medicare/Coding/ICD10", "J44.9")
    assert not MAPPINGS.terms.read([coding]).concepts


def loinc_check_digit(body):
    digits = [int(d) * (2 - place % 2) for place, d in enumerate(reversed(body))]
    return str(-sum(d // 10 + d % 10 for d in digits) % 10)


def passes_verhoeff(code):
    step = (1, 5, 7, 6, 2, 8, 3, 0, 9, 4)
    total = 0
    for place, digit in enumerate(map(int, reversed(code))):
        for _ in range(place % 8):
            digit = step[digit]
        turn = (total + digit if total < 5 else total - digit) % 5
        total = turn + 5 * ((total < 5) != (digit < 5))
    return total == 0


def codes_of(system):
    concepts = MAPPINGS.vocabulary.concepts.values()
    return [code for concept in concepts for code in concept.codes.get(system, ())]


def test_every_check_digit_is_right():
    terms = [code for code in codes_of("loinc") if not code.startswith("LA")]
    assert terms and codes_of("snomed")
    assert [code for code in terms if loinc_check_digit(code[:-2]) != code[-1]] == []
    assert [code for code in codes_of("snomed") if not passes_verhoeff(code)] == []


@pytest.mark.parametrize(
    ("unit", "others"),
    [
        ("m", ["cm", "km", "[ft_i]", "[ft_us]", "[yd_i]"]),
        ("cm", ["m", "mm", "[in_i]", "[in_us]"]),
        ("kg", ["g", "[lb_av]", "[oz_av]"]),
        ("s", ["ms", "min"]),
        ("L", ["mL", "cm3"]),
        ("L/min", ["L/s", "mL/s"]),
        ("L/s", ["L/min", "mL/s"]),
    ],
)
def test_conversion_factors_agree_with_a_ucum_library(unit, others, ucum):
    for other in others:
        expected = ucum.from_ucum(other).to(ucum.from_ucum(unit).units).magnitude
        assert MAPPINGS.units.tables[unit][other] == pytest.approx(expected, rel=1e-7)


@pytest.fixture(scope="module")
def ucum():
    return PintUcumRegistry()


def test_templates_are_short_and_use_only_portable_tokens():
    for search in MAPPINGS.searches:
        assert len(search.template) < 1700
        plain = search.template.replace("{{context.patientId}}", "")
        assert "{{" not in plain.replace("{{context.encounterId}}", "")


def test_frequent_vital_signs_have_a_search_of_their_own():
    def holder(code):
        return next(each for each in MAPPINGS.searches if code in each.template)

    assert holder("59408-5") is not holder("64098-7")
    assert holder("59408-5").days
    assert holder("8867-4").days
    assert holder("29463-7") is not holder("20155-8")


def test_every_observation_search_names_codes():
    searches = [each for each in MAPPINGS.searches if each.resource_type == "Observation"]
    assert searches
    assert all("&code=" in each.template for each in searches)
