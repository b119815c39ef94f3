"""The same chart, written another way, gives the same assessments."""

import copy

from hypothesis import given
from hypothesis import strategies as st

from cds.chart.resources import Resource
from tests.support.charts import result_of
from tests.support.strategies import charts

OIDS = {
    "http://snomed.info/sct": "urn:oid:2.16.840.1.113883.6.96",
    "http://loinc.org": "urn:oid:2.16.840.1.113883.6.1",
}
ICD = {
    "13645005": [
        ("http://hl7.org/fhir/sid/icd-10-cm", "J44.9"),
        ("http://hl7.org/fhir/sid/icd-9-cm", "496"),
    ],
    "195951007": [
        ("urn:oid:2.16.840.1.113883.6.90", "J441"),
        ("http://hl7.org/fhir/sid/icd-10", "J44.1"),
    ],
    "195967001": [("http://hl7.org/fhir/sid/icd-10-cm", "J45.909")],
    "56018004": [("http://hl7.org/fhir/sid/icd-9-cm", "78607")],
}
OTHER_UNITS = {
    "m": [("[ft_i]", 1 / 0.3048), ("cm", 100), ("Metres", 1)],
    "s": [("min", 1 / 60), ("seconds", 1)],
    "L/min": [("L/s", 1 / 60), ("lpm", 1)],
    "L/s": [("L/min", 60)],
    "L": [("mL", 1000)],
    "k[IU]/L": [("[IU]/mL", 1), ("kUA/L", 1)],
    "mmol/min/kPa": [("mL/min/mm[Hg]", 2.986)],
}


def rewritten(chart, resources):
    other = copy.copy(chart)
    other.resources = resources
    return other


def everything_in(value):
    if isinstance(value, dict):
        yield value
    for inner in (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    ):
        yield from everything_in(inner)


def assert_same(chart, resources):
    assert result_of(rewritten(chart, resources)).to_json() == result_of(chart).to_json()


@given(charts(), st.data())
def test_the_order_of_resources_never_matters(chart, data):
    assert_same(chart, data.draw(st.permutations(chart.resources)))


@given(charts(), st.data())
def test_repeating_resources_changes_nothing(chart, data):
    assert_same(chart, chart.resources + data.draw(st.lists(st.sampled_from(chart.resources))))


@given(charts())
def test_copies_under_new_ids_change_no_result(chart):
    twins = [each | {"id": f"{each['id']}-twin"} for each in chart.resources[1:]]

    def results(of):
        return [
            (a.status, a.scores, a.risk, a.bands, a.missing)
            for a in result_of(of).assessments.values()
        ]

    assert results(rewritten(chart, chart.resources + twins)) == results(chart)


@given(charts(), st.data())
def test_other_codes_for_the_same_things_change_nothing(chart, data):
    resources = [*map(copy.deepcopy, chart.resources)]
    for concept in [each for each in everything_in(resources) if "coding" in each]:
        system, code = concept["coding"][0]["system"], concept["coding"][0]["code"]
        forms = [(system, code), (OIDS.get(system, system), code), *ICD.get(code, ())]
        system, code = data.draw(st.sampled_from(forms))
        concept["coding"] = [
            {"system": "urn:oid:1.2.3", "code": "x"},
            {"system": system, "code": code},
        ]
    assert_same(chart, resources)


@given(charts(), st.data())
def test_other_units_change_nothing(chart, data):
    resources = [*map(copy.deepcopy, chart.resources)]
    for amount in [each for each in everything_in(resources) if each.get("unit") in OTHER_UNITS]:
        unit, factor = data.draw(st.sampled_from(OTHER_UNITS[amount["unit"]]))
        amount.update(value=amount["value"] * factor, unit=unit, code=unit)
    assert_same(chart, resources)


@given(charts())
def test_null_for_every_absent_field_changes_nothing(chart):
    nulls = dict.fromkeys(Resource.__struct_encode_fields__)
    assert_same(chart, [nulls | each for each in chart.resources])
