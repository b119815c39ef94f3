import json

import pytest

from cds.registry import all_instruments
from tests.support.charts import AT_TEXT, copd_patient


def test_calc_prints_the_result_and_what_is_missing(cds):
    printed = cds("calc", "ESEx", "copd_admissions=1", "five_sit_to_stand=18,5 s").stdout
    assert "ESEx 2-4/6: raised or high risk (unsettled)" in printed
    assert "15% to 77%" in printed
    assert "missing: a number, 0 to 1000 m" in printed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["calc", "essex"], "did you mean 'esex'"),
        (["calc", "esex", "six_min_walk=3"], "did you mean 'six_minute_walk'"),
        (["calc", "esex", "six_minute_walk"], "NAME=VALUE"),
        (["calc", "esex", "six_minute_walk=3500"], "not plausible"),
        (["calc", "esex", "six_minute_walk=nan"], "not a number"),
        (["calc", "esex", "six_minute_walk=900 ft"], "another unit"),
        (["calc", "esex", "copd_admissions=1.5"], "whole number"),
        (["calc", "esex", "copd_admissions=1", "copd_admissions=2"], "twice"),
        (["calc", "parc", "eczema=maybe"], "yes or no"),
        (["calc", "parc", "wheeze_breathless=often"], "never, sometimes, always"),
        (["calc", "act", "act_total=27"], "not plausible"),
        (["calc", "act", "act_total=19.5"], "whole number"),
        (["calc", "gold", "gold_edition=2019"], "one of 2025, 2026"),
        (["calc", "gold", "fev1_fvc_post=65"], "not plausible"),
        (["calc", "gold", "fev1_percent_predicted=0.5"], "not plausible"),
        (["calc", "spirometry", "height=1.75"], "not plausible"),
        (["calc", "inputs"], "unknown instrument"),
        (["score"], "give files"),
        (["score", "absent.json"], "absent.json: No such file"),
        (["score", "x.json", "--at", "03/04/2024"], "--at"),
        (["score", "x.json", "--config", "absent.yaml"], "absent.yaml"),
        (["score", "--fhir", "ftp://x", "--patient", "1"], "base URL"),
        (["serve"], "--no-auth"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(cds, words, message):
    done = cds(*words)
    assert done.exit_code == 2
    assert message in done.stderr


@pytest.mark.parametrize("instrument", all_instruments().values(), ids=lambda each: each.id)
def test_each_instrument_is_described_with_its_caveat(cds, instrument):
    printed = " ".join(cds("instruments", instrument.id).stdout.split())
    assert all(each.id in printed for each in (*instrument.rule.inputs, *instrument.bands))
    assert instrument.limits in printed
    assert instrument.caveat in printed
    assert instrument.id in cds("instruments").stdout
    assert cds("calc", instrument.id).exit_code == 0


def test_the_demo_patients_score_from_files_as_through_the_service(cds):
    called = map(json.loads, cds("demo", "--json", "--at", AT_TEXT).stdout.splitlines())
    cds("demo", "--write", "patients", "--at", AT_TEXT)
    lines = map(json.loads, cds("score", "patients", "--json", "--at", AT_TEXT).stdout.splitlines())
    scored = {line["patient"]: line["assessments"] for line in lines}
    compared = 0
    for response in called:
        shown = [
            a for c in response["cards"] for a in c["extension"].get("airway-cds.assessments", ())
        ]
        applicable = [a for a in scored.pop(response["patient"]) if a["status"] != "not-applicable"]
        assert [each for each in shown if each not in applicable] == []
        compared += len(shown)
    assert (scored, compared > 30) == ({}, True)


@pytest.mark.parametrize("patient", ["p1", "Patient/p1"])
def test_a_patient_in_a_file_is_chosen_by_id_or_by_reference(cds, write, patient):
    files = [write(f"{id}.json", copd_patient(patient_id=id).bundle()) for id in ("p1", "p2")]
    assert (
        json.loads(cds("score", *files, "--patient", patient, "--json").stdout)["patient"] == "p1"
    )


def test_score_reads_a_server_with_a_token(cds, fhir, write):
    chart = copd_patient(250, 18)
    fhir.resources = chart.resources
    options = ("--at", AT_TEXT, "--json")
    fetched = cds("score", "--fhir", fhir.url, "--patient", "p1", "--token", "t", *options)
    assert fetched.stdout == cds("score", write("a.json", chart.bundle()), *options).stdout
    assert {each.headers["Authorization"] for each in fhir.requests} == {"Bearer t"}
    absent = cds("score", "--fhir", fhir.url, "--patient", "nobody")
    assert (absent.exit_code, "404" in absent.stderr) == (2, True)
