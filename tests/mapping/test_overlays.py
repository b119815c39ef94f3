"""A site's changes to the mappings."""

import pytest

from cds.demo.builder import COPD_EXACERBATION, SIT_TO_STAND, WALK, coded
from cds.errors import InputError
from cds.site import load_site
from tests.support.charts import assessed, copd_patient, person, result_of, value_of
from tests.support.codes import LOCAL


def adding(concept, code, system=LOCAL):
    return {"concepts": {concept: {"add_codes": [{"system": system, "code": code}]}}}


def templates(site):
    return " ".join(search.template for search in site.assessor.mappings.searches)


def test_a_local_code_is_read_and_reaches_the_templates(site_with):
    site = site_with(mappings=adding("six_minute_walk", "WALK,6 &x"))
    chart = copd_patient()
    chart.observe(coded(LOCAL, "WALK,6 &x"), 300, "m")
    assert value_of(chart, "esex", "six_minute_walk", site) == 300
    assert "urn:oid:1.2.3|WALK%5C%2C6%20%26x" in templates(site)


def test_an_input_with_no_concept_can_be_given_a_code(site_with):
    site = site_with(mappings=adding("wheeze_attacks", "ATTACKS"))
    chart = person(age=2)
    chart.observe(coded(LOCAL, "ATTACKS"), 5, "{#}")
    assert value_of(chart, "parc", "wheeze_attacks", site) == 5
    assert "urn:oid:1.2.3|ATTACKS" in templates(site)


def test_a_removed_code_is_neither_read_nor_fetched(site_with):
    removal = {"remove_codes": [{"system": "http://loinc.org", "code": "64098-7"}]}
    site = site_with(mappings={"concepts": {"six_minute_walk": removal}})
    assert value_of(copd_patient(300), "esex", "six_minute_walk", site) is None
    assert "64098-7" not in templates(site)


def test_a_local_system_can_be_declared_a_standard_one(site_with):
    site = site_with(mappings={"systems": {LOCAL: "icd-10-cm"}})
    chart = copd_patient()
    chart.stay(200, coded(LOCAL, "J441"))
    chart.stay(300, coded(LOCAL, "K3580"))
    assert value_of(chart, "esex", "copd_admissions", site) == 1


def test_a_local_encounter_class_can_be_mapped(site_with):
    chart = copd_patient()
    chart.stay(200, COPD_EXACERBATION, **{"class": {"system": LOCAL, "code": "13"}})
    site = site_with(mappings=adding("encounter_inpatient", "13"))
    assert value_of(chart, "esex", "copd_admissions", site) == 1


def test_a_unit_spelling_can_be_mapped(site_with):
    chart = copd_patient()
    chart.observe(WALK, 1000, "Pies")
    chart.observe(SIT_TO_STAND, 12, "pies")
    site = site_with(mappings={"units": {"pies": "ft"}})
    assert value_of(chart, "esex", "six_minute_walk", site) == 304.8
    assert value_of(chart, "esex", "five_sit_to_stand", site) is None


def test_searches_can_name_each_codes_system(site_with):
    site = site_with(mappings={"search_with_systems": True, "systems": {LOCAL: "loinc"}})
    assert "http://loinc.org|64098-7" in templates(site)
    assert "urn:oid:1.2.3|64098-7" in templates(site)


def test_an_unquoted_code_is_not_read_as_a_number(write):
    text = "\ufeffmappings:\r\n  concepts:\r\n    copd:\r\n      add_codes:\r\n"
    site = load_site(write("site.yaml", text + f"      - {{system: '{LOCAL}', code: 010.10}}\r\n"))
    chart = person(age=60)
    chart.condition(coded(LOCAL, "010.10"))
    assert assessed(chart, "esex", site)["status"] == "unsettled"


@pytest.mark.parametrize(
    "content",
    [
        {
            "expansion": {
                "contains": [{"abstract": True, "contains": [{"system": LOCAL, "code": "W"}]}]
            }
        },
        {
            "compose": {
                "include": [{"system": LOCAL, "concept": [{"code": "W"}, {"code": "X"}]}],
                "exclude": [{"system": LOCAL, "concept": [{"code": "X"}]}],
            }
        },
    ],
)
def test_a_value_set_gives_a_concept_its_codes(site_with, write, content):
    write("sets/walk.json", {"resourceType": "ValueSet", **content})
    site = site_with(mappings={"concepts": {"six_minute_walk": {"value_sets": ["sets/walk.json"]}}})
    assert site.assessor.mappings.vocabulary.codes("six_minute_walk") == {
        ("http://loinc.org", "64098-7"),
        (LOCAL, "W"),
    }


def test_a_value_set_defined_by_a_rule_is_refused(site_with, write):
    rule = {"system": "http://snomed.info/sct", "filter": [{"op": "is-a"}]}
    write("copd.json", {"resourceType": "ValueSet", "compose": {"include": [rule]}})
    with pytest.raises(InputError, match=r"copd\.json: .*\$expand"):
        site_with(mappings={"concepts": {"copd": {"value_sets": "copd.json"}}})


def test_a_disabled_instrument_is_neither_scored_nor_fetched_for(site_with):
    site = site_with(disabled_instruments=["asthma-or-copd"])
    assert "asthma-or-copd" not in [
        a.instrument_id for a in result_of(person(), site).assessments.values()
    ]
    assert "19911-7" not in templates(site)


def test_an_overlay_changes_the_mappings_version(site_with):
    plain, changed = site_with(), site_with(mappings=adding("copd", "1"))
    assert plain.assessor.mappings.version != changed.assessor.mappings.version


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"timezone": "UTC"}, "unknown key 'timezone'; did you mean 'time_zone'"),
        ({"time_zone": "America/Chicgo"}, "did you mean 'America/Chicago'"),
        ({"deadline_seconds": "soon"}, "deadline_seconds: expected a number"),
        ({"deadline_seconds": 0}, "deadline_seconds: must be above 0"),
        ({"public_url": "cds.example.org"}, "public_url: 'cds.example.org' is not an http"),
        ({"disabled_instruments": ["essex"]}, "did you mean 'esex'"),
        ({"mappings": adding("six_min_walk", "W")}, "did you mean 'six_minute_walk'"),
        ({"mappings": adding("copd", "J44.9", "snomed")}, "not shaped like a code"),
        (
            {"mappings": {"concepts": {"copd": {"add_code": []}}}},
            "mappings.concepts.copd: unknown key",
        ),
        (
            {"mappings": {"concepts": {"copd": {"add_codes": [{"code": "1"}]}}}},
            "'system' is missing",
        ),
        ({"mappings": {"units": {"mtr": "meterz"}}}, "mappings.units.mtr: unknown unit"),
        ({"mappings": {"systems": {LOCAL: "icd10"}}}, "did you mean 'icd-10'"),
        ({"mappings": {"orders": {"rehab": {"system": LOCAL, "code": "1"}}}}, "'pulmonary_rehab'"),
    ],
)
def test_a_mistake_in_the_configuration_is_named(site_with, config, message):
    with pytest.raises(InputError) as error:
        site_with(**config)
    assert message in str(error.value)
    assert "site.yaml" in str(error.value)
