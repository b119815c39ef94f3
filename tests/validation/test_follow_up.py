"""Validating on an export: scored at the index date, with outcomes from after it."""

import json

import pytest

from cds.chart.fields import ACT_CODE
from cds.demo.builder import ASTHMA, COPD, PEAK_FLOW, WALK, reference
from cds.validation.cohort import NO_OUTCOME, OUTSIDE
from tests.support.charts import AT_TEXT, asthma_attack, copd_patient, person
from tests.support.exports import append, write_export

UNTIL = ("--until", "2028-06-01")


def with_stays(chart, *days_later):
    for days in days_later:
        chart.stay(-days)
    return chart


def report(cds, instrument, export, *words, index=AT_TEXT):
    done = cds("validate", instrument, export, "--index-date", index, "--json", *words)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def anchors(instrument):
    """A patient with the outcome and one without, both at the top of the scale."""
    if instrument == "esex":
        high = [copd_patient(200, 30, patient_id=name) for name in "yn"]
        return [with_stays(high[0], 100, 200, 300), high[1]]
    charts = [left_the_department(asthma_attack(130, spo2=96, patient_id=name)) for name in "yn"]
    for chart in charts:
        chart.stay(400, ASTHMA)
    charts[0].stay(-2 / 24, ASTHMA)
    return charts


def fate(cds, instrument, chart, **options):
    """The patient's score and outcome, or why they were left out."""
    found = report(cds, instrument, write_export([chart, *anchors(instrument)]), *UNTIL, **options)
    if "left_out" in found:
        return next(iter(found["left_out"]))
    assert found["n_exact"] == 3
    return found["levels"][0]["label"], found["events"] - 1


@pytest.mark.parametrize(
    ("days_later", "event"),
    [
        ((), 0),
        ((10, 400), 0),
        ((10, 400, 1090), 1),
        ((10, 400, 1100), 0),  # after the three years
        ((10, 400, 420), 0),  # a readmission within 30 days
    ],
)
def test_esex_is_scored_before_the_admissions_that_make_its_outcome(cds, days_later, event):
    assert fate(cds, "esex", with_stays(copd_patient(400, 10), *days_later)) == ("score 0", event)


def test_an_admission_before_the_index_date_is_an_input_and_no_outcome(cds):
    assert fate(cds, "esex", with_stays(copd_patient(400, 10), -200, 50, 400)) == ("score 1", 0)


def test_what_was_measured_or_written_later_does_not_leak_in(cds):
    chart = copd_patient(400, 10)
    chart.observe(WALK, 100, "m", days=-1)
    chart.observe(WALK, 100, "m", days=2, issued=chart.ago(-5))
    chart.patient["deceasedDateTime"] = chart.ago(-30)
    assert fate(cds, "esex", chart) == ("score 0", 0)


def test_a_diagnosis_backdated_after_the_index_date_does_not_admit_a_patient(cds):
    chart = person("male", 70)
    chart.condition(COPD, days=500, recordedDate=chart.ago(-10))
    assert fate(cds, "esex", chart) == OUTSIDE


def test_a_doubtful_third_admission_leaves_the_outcome_unknown(cds):
    chart = with_stays(copd_patient(400, 10), 100, 200)
    chart.stay(-300, reason=None)
    assert fate(cds, "esex", chart) == NO_OUTCOME


def test_a_bad_line_does_not_pass_for_no_admission(cds):
    export = write_export([copd_patient(400, 10), *anchors("esex")])
    append(export / "Encounter.ndjson", b'{"resourceType":"Encounter","subject":"Patient/p1"\n')
    assert report(cds, "esex", export, *UNTIL)["left_out"] == {NO_OUTCOME: 1}


def left_the_department(chart):
    """An hour after the index time."""
    chart.visit["period"]["end"], chart.visit["status"] = chart.ago(hours=-1), "finished"
    return chart


def never_admitted(*flows, spo2):
    chart = left_the_department(asthma_attack(*flows, spo2=spo2))
    chart.answer("chop", days=1 / 24, ever_admitted_for_asthma=False)
    return chart


@pytest.mark.parametrize("index", [AT_TEXT, "2025-03-10", "2025-01-01"])
@pytest.mark.parametrize(("hours_later", "event"), [(None, 0), (0.5, 1), (3, 1), (72, 0)])
def test_chop_is_scored_before_the_admission_from_its_visit(cds, index, hours_later, event):
    chart = never_admitted(350, spo2=97)
    if hours_later:
        chart.stay(-hours_later / 24, ASTHMA)
    assert fate(cds, "chop", chart, index=index) == ("score 1", event)


def test_a_peak_flow_after_the_index_time_is_not_used(cds):
    chart = never_admitted(150, 160, spo2=93)
    chart.measure(PEAK_FLOW, 350, "L/min", minutes=-30)
    assert fate(cds, "chop", chart) == ("score 5", 0)


def test_one_encounter_whose_class_changed_is_an_admission(cds):
    chart = never_admitted(150, 160, spo2=93)
    visit = chart.visit
    visit["classHistory"] = [{"class": visit["class"], "period": dict(visit["period"])}]
    visit["class"], visit["period"]["end"] = {"system": ACT_CODE, "code": "IMP"}, chart.ago(-3)
    chart.measure(PEAK_FLOW, 350, "L/min", minutes=-600)
    assert fate(cds, "chop", chart, index="2025-01-01") == ("score 5", 1)


def test_a_visit_that_is_part_of_a_stay_is_an_admission(cds):
    chart = never_admitted(350, spo2=97)
    chart.visit["partOf"] = reference(chart.stay(2 / 24, ASTHMA))
    assert fate(cds, "chop", chart, index="2025-01-01") == ("score 1", 1)


def test_a_visit_with_no_end_has_no_known_outcome(cds):
    assert fate(cds, "chop", asthma_attack(350, spo2=97)) == NO_OUTCOME


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("esex export", "--index-date"),
        ("caps export --index-date 2020-01-01", "give a CSV file"),
        ("esex export --index-date soon", "--index-date: 'soon'"),
        ("esex export --index-date 2025-03-10 --until 2027-01-01", "must reach 2028-03-10"),
        ("esex export --index-date 2020-01-01 --out r.pdf", "must end in .html"),
        ("esex absent.csv", "absent.csv: No such file"),
    ],
)
def test_a_mistaken_command_names_its_cause(cds, words, cause):
    write_export(anchors("esex"))
    done = cds("validate", *words.split())
    assert done.exit_code == 2 and cause in done.stderr


def test_an_export_that_stops_short_of_three_years_is_refused(cds):
    chart = copd_patient(400, 10)
    chart.stay(2000)
    done = cds("validate", "esex", write_export([chart]), "--index-date", "2019-01-01")
    assert done.exit_code == 2 and "no encounter as late as 2022-01-01" in done.stderr
