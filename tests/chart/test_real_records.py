"""What is not understood is never read as a confident no."""

import json

import pytest

from cds.chart.datatypes import Coding
from cds.demo.builder import (
    ASTHMA,
    COPD,
    COPD_EXACERBATION,
    WALK,
    coded,
    loinc,
    quantity,
    reference,
    snomed,
)
from tests.support.charts import (
    AT_TEXT,
    assessed,
    asthma_attack,
    copd_patient,
    default_site,
    evidence_of,
    person,
    value_of,
    wheezy_child,
)
from tests.support.codes import EX_SMOKER, HYPERTENSION, SMOKER

ICD_10, ICD_10_CM, ICD_9 = (f"http://hl7.org/fhir/sid/icd-{v}" for v in ("10", "10-cm", "9-cm"))
SNOMED, HL7 = "http://snomed.info/sct", "http://terminology.hl7.org/CodeSystem/"
PANEL, FEV1_PERCENT = loinc("81459-0"), loinc("20152-5")
POSSIBLY = {"min": 0, "max": 1}


def fact(chart, name):
    return evidence_of(chart).fact_named(name)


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
        (ICD_9, "496.00", POSSIBLY),
        (ICD_10, "J44.99", POSSIBLY),
        (ICD_10, "J44.5", POSSIBLY),
        (ICD_10, "J96.09", POSSIBLY),
        (SNOMED, "195951007:246112005=24484000", POSSIBLY),
        (SNOMED, "261665006", POSSIBLY),
        (SNOMED, "32485007", POSSIBLY),
        (SNOMED, "UNK", POSSIBLY),
        (ICD_9, "000.00", POSSIBLY),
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


@pytest.mark.parametrize("stated_by", ["new", "old"])
def test_a_merged_record_adds_its_stays(stated_by):
    chart, old = copd_patient(), person("male", 70, "old")
    old.stay(250)
    chart.stay(130)
    if stated_by == "new":
        chart.patient["link"] = [{"type": "replaces", "other": reference(old.patient)}]
    else:
        old.patient["link"] = [{"type": "replaced-by", "other": reference(chart.patient)}]
    chart.resources += old.resources
    assert value_of(chart, "esex", "copd_admissions") == 2


def test_a_merged_record_that_is_absent_makes_a_count_a_lower_bound():
    chart = copd_patient()
    chart.stay(130)
    chart.patient["link"] = [{"type": "replaces", "other": {"reference": "Patient/old"}}]
    assert value_of(chart, "esex", "copd_admissions") == {"min": 1}


@pytest.mark.parametrize(
    ("kind", "lists"), [("DiagnosticReport", "result"), ("Observation", "hasMember")]
)
@pytest.mark.parametrize("contained", [True, False])
def test_a_result_in_a_report_or_panel_is_the_newest(kind, lists, contained):
    chart = copd_patient()
    chart.observe(FEV1_PERCENT, 72, "%", days=600)
    result = chart.observe(FEV1_PERCENT, 28, "%")
    fields = {"effectiveDateTime": result.pop("effectiveDateTime"), lists: [reference(result)]}
    if contained:
        chart.resources.remove(result)
        del result["subject"]
        fields |= {"contained": [result], lists: [{"reference": f"#{result['id']}"}]}
    holder = chart.add(kind, status="final", code=PANEL, **fields)
    assert value_of(chart, "dose", "fev1_percent_predicted") == 28
    holder["status"] = "entered-in-error"
    assert value_of(chart, "dose", "fev1_percent_predicted") == 72


@pytest.mark.parametrize(
    ("number", "beside", "walk"),
    [
        (0, {"valueString": "240"}, 240),
        (0, {"valueString": "see note"}, None),
        (0, {"dataAbsentReason": coded(HL7 + "data-absent-reason", "unknown")}, None),
        (0, {"valueString": "0"}, 0),
        (300, {"valueString": "120"}, None),
        (300, {"valueString": "with a frame"}, 300),
    ],
)
def test_a_number_is_weighed_against_what_stands_beside_it(number, beside, walk):
    chart = copd_patient()
    chart.observe(WALK, number, "m", **beside)
    assert value_of(chart, "esex", "six_minute_walk") == walk


@pytest.mark.parametrize(
    ("value", "unit"),
    [
        *((0.2, u) for u in ("x10e3/uL", "10E9/L", "\u00d710\u2079/L", "10**3/\u00b5L", "K/cumm")),
        *((0.2, u) for u in ("thou/mcL", "10(3)/mcL", "x 10^9/l", "/nL")),
        *((200, u) for u in ("cells/mm\u00b3", "#/CU MM", "10^6/L")),
    ],
)
def test_a_cell_count_is_read_in_any_spelling(value, unit):
    chart = copd_patient()
    chart.arrive(COPD_EXACERBATION, "IMP")
    chart.measure(loinc("711-2"), value, unit, 60)
    assert value_of(chart, "decaf", "eosinophil_count") == 0.2


@pytest.mark.parametrize(
    ("percent", "value", "assumed"),
    [(21, 96, None), (0.21, 96, None), (0, 96, "room air"), (7, None, None), (0.1, None, None)],
)
def test_only_the_oxygen_of_air_documents_room_air(percent, value, assumed):
    chart = asthma_attack()
    inspired = {"code": loinc("3150-0"), "valueQuantity": quantity(percent, "%")}
    chart.spo2(96, component=[inspired])
    found = fact(chart, "room_air_spo2")
    assert (found.value, found.assumed) == (value, assumed)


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
    chart.condition(coded(ICD_10_CM, code), days=30)
    assert value_of(chart, "dose", "current_smoker") is smokes


@pytest.mark.parametrize("end", ["2025-03-07", "2999-01-01", None])
def test_a_state_is_dated_by_when_it_last_held(end):
    chart = copd_patient()
    chart.smoking(EX_SMOKER, days=2000)
    lasting = chart.smoking(SMOKER, days=3)
    lasting["issued"] = lasting.pop("effectiveDateTime")
    lasting["effectivePeriod"] = {"start": "1975-01-01"} | ({"end": end} if end else {})
    assert value_of(chart, "dose", "current_smoker") is True


@pytest.mark.parametrize(
    ("fields", "current"),
    [
        ({"clinicalStatus": snomed("413322009")}, None),
        ({"clinicalStatus": snomed("73425007")}, None),
        ({"clinicalStatus": {"text": "Resolved"}}, None),
        ({"clinicalStatus": coded(HL7 + "condition-clinical", "INACTIVE")}, None),
        ({"verificationStatus": snomed("410516002")}, None),
        ({"clinicalStatus": snomed("55561003")}, True),
        ({"onsetDateTime": "2025-01-02", "abatementDateTime": "2025-01-02"}, True),
        (
            {
                "category": [coded(HL7 + "condition-category", "encounter-diagnosis")],
                "abatementDateTime": "2025-01-02",
            },
            True,
        ),
    ],
)
def test_whether_a_diagnosis_is_current(fields, current):
    chart = person()
    chart.condition(COPD, **fields)
    assert fact(chart, "copd").value is current


@pytest.mark.parametrize(
    ("fields", "count"),
    [
        ({"onsetString": "2021-02-01"}, 0),
        ({"onsetString": "winter of 2021"}, 0),
        ({"abatementDateTime": "2021-02-12"}, 0),
        ({"onsetString": "some years ago"}, POSSIBLY),
        ({}, 1),
    ],
)
def test_an_exacerbation_is_not_dated_by_its_late_entry(fields, count):
    chart = copd_patient()
    old = chart.condition(COPD_EXACERBATION, 100, "resolved", **fields)
    old["recordedDate"] = old.pop("onsetDateTime")
    assert value_of(chart, "gold", "copd_moderate_exacerbations") == count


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
    ("death", "died"),
    [
        ("1899-12-30T00:00:00-05:00", False),
        ("0001-01-01", False),
        ("0000-00-00", False),
        ("1950", False),
        ("1970-01-01", False),  # a visit came decades later
        ("2025-02-01", True),
        ("01/02/2025", True),
    ],
)
def test_an_impossible_date_is_not_a_death(death, died):
    chart = copd_patient()
    chart.encounter("AMB", None, 20, 0.01)
    chart.patient["deceasedDateTime"] = death
    assert (assessed(chart, "gold")["status"] == "not-applicable") == died


@pytest.mark.parametrize(
    ("bare", "timed", "walk"),
    [
        ("2024-11-03", "2024-11-03T23:30:00-06:00", {"min": 200, "max": 450}),
        ("2025-03-09", "2025-03-10T00:30:00-05:00", 450),
    ],
)
def test_a_bare_date_is_its_own_day_when_the_clocks_change(site_with, bare, timed, walk):
    chart = copd_patient()
    chart.observe(WALK, 200, "m", effectiveDateTime=bare)
    chart.observe(WALK, 450, "m", effectiveDateTime=timed)
    site = site_with(time_zone="America/Chicago")
    assert value_of(chart, "esex", "six_minute_walk", site) == walk


@pytest.mark.parametrize(
    ("code", "days", "cause"),
    [
        (COPD, -400, "--at"),
        (HYPERTENSION, 400, "no asthma, COPD or wheeze"),
        (coded("urn:oid:1.2.3", "7"), 400, "overlay"),
    ],
)
def test_coverage_says_why_nothing_applies(cds, write, code, days, cause):
    chart = person()
    chart.condition(code, days)
    words = ("coverage", write("chart.json", chart.bundle()), "--at", AT_TEXT)
    ((said, count),) = json.loads(cds(*words, "--json").stdout)["why_none_applies"].items()
    assert (cause in said, count) == (True, 1)
    assert "Why nothing applies" in cds(*words).stdout
