"""Which value is taken from a chart, and why the others are not."""

import pytest

from cds.demo.builder import COPD_EXACERBATION, WALK, coded, direct, loinc, reference
from tests.support.charts import assessed, copd_patient, set_aside, value_of

ABSENT = "http://terminology.hl7.org/CodeSystem/data-absent-reason"
PANEL, FEV1_PERCENT = loinc("81459-0"), loinc("20152-5")


def walk(chart):
    return value_of(chart, "esex", "six_minute_walk")


def reasons(chart):
    return set_aside(chart, "esex", "six_minute_walk")


def with_walk(**fields):
    chart = copd_patient()
    chart.observe(WALK, 300, "m", **fields)
    return chart


def test_a_value_shows_its_unit_source_and_date():
    assert assessed(with_walk(), "esex")["inputs"]["six_minute_walk"] == {
        "value": 300,
        "unit": "m",
        "source": ["Observation/p1-2"],
        "date": "2025-02-17",
    }


@pytest.mark.parametrize(
    ("quantity", "metres"),
    [
        ({"value": 1000, "code": "[ft_i]"}, 304.8),
        ({"value": 1000, "unit": "Feet"}, 304.8),
        ({"value": 300, "code": "m/(6.min)"}, 300),
        ({"value": 300, "code": "258669008", "unit": "metres"}, 300),
        ({"value": "300", "unit": "m"}, 300),
        ({"value": 0, "unit": "m"}, 0),
        ({"value": 225, "comparator": "<", "unit": "m"}, {"min": 0, "below": 225}),
    ],
)
def test_quantities_are_read_as_real_systems_write_them(quantity, metres):
    assert walk(with_walk(valueQuantity=quantity)) == metres


@pytest.mark.parametrize(
    ("text", "metres"),
    [("300 m", 300), (" 300,5 metres ", 300.5), (">350 m", {"above": 350, "max": 1000})],
)
def test_a_number_may_arrive_as_text(text, metres):
    assert walk(with_walk(valueQuantity=None, valueString=text)) == metres


def test_a_range_is_a_bounded_value():
    ends = {"low": {"value": 230, "unit": "m"}, "high": {"value": 260, "unit": "m"}}
    assert walk(with_walk(valueQuantity=None, valueRange=ends)) == {"min": 230, "max": 260}


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"valueQuantity": {"value": 12, "unit": "laps"}}, "unit unknown: 'laps'"),
        ({"valueQuantity": {"value": 80, "unit": "%"}}, "unit unknown"),
        ({"valueQuantity": {"value": 300}}, "no unit"),
        ({"valueQuantity": {"value": 300, "code": "m", "unit": "ft"}}, "units disagree"),
        ({"valueQuantity": {"value": 3000, "unit": "m"}}, "not plausible"),
        ({"valueQuantity": {"value": -3, "unit": "m"}}, "not plausible"),
        ({"valueQuantity": {"value": "NaN", "unit": "m"}}, "cannot be read"),
        ({"valueQuantity": "far"}, "cannot be read"),
        ({"valueQuantity": None, "valueString": "1,000 ft"}, "ambiguous"),
        ({"valueQuantity": None, "valueString": "300 / 350 m"}, "unit unknown"),
        ({"effectiveDateTime": "last week"}, "not a date"),
        ({"modifierExtension": [{"url": "urn:example:negated"}]}, "modifier extension"),
    ],
)
def test_a_newer_result_that_cannot_be_used_is_not_replaced_by_an_older_one(fields, reason):
    chart = with_walk(**fields)
    chart.observe(WALK, 420, "m", days=200)
    assert walk(chart) is None
    assert any(reason in each for each in reasons(chart))


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"status": "entered-in-error"}, "entered in error"),
        ({"status": "cancelled"}, "cancelled"),
        ({"subject": {"reference": "Patient/p2"}}, "another patient's"),
        ({"subject": {"display": "masked"}}, "names no patient"),
        ({"days": -1}, "dated after the evaluation time"),
        ({"effectiveDateTime": None}, "it has no date"),
        ({"valueQuantity": None, "dataAbsentReason": {"text": "not done"}}, "no value"),
        ({"valueQuantity": {"unit": "m"}}, "no value"),
        ({"days": 250}, "not the latest"),
        ({"days": 366}, "too old, over 12 months"),
        ({"effectiveDateTime": "2024"}, "its date is too vague"),
    ],
)
def test_a_record_that_is_no_result_leaves_the_good_one_standing(fields, reason):
    chart = with_walk(**fields)
    chart.observe(WALK, 420, "m", days=200)
    assert (walk(chart), reasons(chart)) == (420, [reason])


@pytest.mark.parametrize(
    "fields",
    [
        {"effectiveDateTime": "2025-01"},
        {"effectiveDateTime": "2025-03-10"},
        {"effectiveDateTime": "2025-03-01T08:00:00"},
        {"effectiveDateTime": None, "effectivePeriod": {"end": "2025-03-01"}},
        {"effectiveDateTime": None, "effectiveInstant": "2025-03-01T08:00:00.123+05:30"},
        {"effectiveDateTime": None, "issued": "2025-03-01T08:00:00Z"},
        {"status": None},
        {"_status": {"extension": []}, "vendorField": [1], "note": None},
        {"subject": {"reference": "https://ehr.example.org/fhir/Patient/p1/_history/3"}},
        {"subject": {"reference": "urn:uuid:p1"}},
        {"code": coded("urn:oid:2.16.840.1.113883.6.1", "64098-7")},
        {"code": {"coding": [{"system": "urn:oid:1.2.3", "code": "W"}, *WALK["coding"]]}},
        {"code": direct("six_minute_walk"), "valueQuantity": None, "valueInteger": 300},
    ],
)
def test_untidy_but_clear_records_are_used(fields):
    chart = copd_patient()
    chart.observe(WALK, 300, "m").update(fields)
    assert walk(chart) == 300


def test_a_subject_may_be_given_by_identifier():
    mrn = {"system": "urn:example:mrn", "value": "42"}
    chart = with_walk(subject={"identifier": mrn})
    chart.patient["identifier"] = [mrn]
    assert walk(chart) == 300


def test_display_text_is_never_matched():
    chart = copd_patient()
    chart.observe({"text": "Six minute walk test"}, 300, "m")
    assert walk(chart) is None


def test_a_value_with_no_time_takes_that_of_its_encounter():
    chart = copd_patient()
    visit = chart.encounter("AMB", None, 40, 0.05)
    chart.observe(WALK, 300, "m", effectiveDateTime=None, encounter=reference(visit))
    assert assessed(chart, "esex")["inputs"]["six_minute_walk"]["date"] == "2025-01-29"


def test_a_component_of_a_panel_is_read():
    chart = copd_patient()
    part = {"code": WALK, "valueQuantity": {"value": 300, "unit": "m"}}
    chart.observe(loinc("81458-2"), 0, "", valueQuantity=None, component=[part])
    assert walk(chart) == 300


def test_the_newest_is_by_time_not_by_text():
    chart = with_walk(effectiveDateTime="2025-02-01T22:00:00-08:00")
    chart.observe(WALK, 100, "m", effectiveDateTime="2025-02-02T03:00:00+01:00")
    assert walk(chart) == 300


@pytest.mark.parametrize("other", ["2025-02-01T10:00:00Z", "2025-02-01", "2025-02"])
def test_a_tie_that_disagrees_gives_a_range(other):
    chart = with_walk(effectiveDateTime="2025-02-01T10:00:00Z")
    chart.observe(WALK, 400, "m", effectiveDateTime=other)
    assert walk(chart) == {"min": 300, "max": 400}
    assert "six_minute_walk" in assessed(chart, "esex")["missing"]


def test_a_newer_version_of_a_resource_replaces_the_older():
    chart = with_walk(id="w", meta={"versionId": "9"})
    chart.observe(WALK, 100, "m", id="w", meta={"versionId": "10"})
    assert walk(chart) == 100


def test_a_copy_that_was_withdrawn_withdraws_the_resource():
    chart = with_walk(id="w")
    chart.observe(WALK, 300, "m", id="w", status="entered-in-error")
    assert walk(chart) is None


def test_an_answer_serves_whichever_instrument_it_was_given_for():
    chart = with_walk()
    chart.answer("parc", six_minute_walk=180.5)["author"] = {"reference": "Practitioner/7"}
    given = assessed(chart, "esex")["inputs"]["six_minute_walk"]
    assert (given["value"], given["author"]) == (180.5, "Practitioner/7")


@pytest.mark.parametrize(
    "fields",
    [{"status": "in-progress"}, {"status": "entered-in-error"}, {"questionnaire": "urn:example:q"}],
)
def test_only_a_completed_form_of_ours_counts(fields):
    chart = copd_patient()
    chart.answer("esex", six_minute_walk=180).update(fields)
    assert walk(chart) is None


def test_unable_to_complete_replaces_an_older_result_and_is_not_a_number():
    chart = with_walk()
    chart.answer("esex", six_minute_walk="unable-to-complete")
    given = assessed(chart, "esex")["inputs"]["six_minute_walk"]
    assert given["unable"]
    assert "value" not in given


def test_a_site_time_zone_decides_the_day(site_with):
    chart = with_walk(effectiveDateTime="2025-02-02T03:00:00Z")
    site = site_with(time_zone="America/Chicago")
    assert assessed(chart, "esex", site)["inputs"]["six_minute_walk"]["date"] == "2025-02-01"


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
        (0, {"dataAbsentReason": coded(ABSENT, "unknown")}, None),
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
