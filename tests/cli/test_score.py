"""`cds score`: choosing the patient, reading a server, and what it prints."""

import json

import pytest

from cds.demo.builder import COPD_EXACERBATION, PREDNISONE, reference
from tests.support.charts import AT_TEXT, asthma_attack, copd_patient
from tests.support.exports import esex
from tests.support.store import answer_walk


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


def test_a_referenced_drug_is_read_from_the_server_as_from_a_file(cds, fhir, write):
    chart = copd_patient()
    drug = {"resourceType": "Medication", "id": "m1", "code": PREDNISONE}
    chart.prescribe(None, 100, COPD_EXACERBATION, medicationReference=reference(drug))
    chart.resources.append(drug)
    fhir.resources = chart.resources
    options = ("--at", AT_TEXT, "--json")
    fetched = cds("score", "--fhir", fhir.url, "--patient", "p1", *options).stdout
    assert "from prescriptions" in fetched
    assert fetched == cds("score", write("a.json", chart.bundle()), *options).stdout


def test_json_output_carries_a_safety_alert_when_no_instrument_applies(cds, write):
    file = write("a.json", asthma_attack(spo2=85, age=70).bundle())
    line = json.loads(cds("score", file, "--at", AT_TEXT, "--json").stdout)
    assert [each["indicator"] for each in line["alerts"]] == ["critical"]


def test_explain_shows_what_was_used_and_what_was_set_aside(cds, write):
    chart = copd_patient(250, 18)
    chart.resources.append(chart.resources[2] | {"id": "void\x1b[2J", "status": "entered-in-error"})
    printed = cds("score", write("a.json", chart.bundle()), "--at", AT_TEXT, "--explain").stdout
    assert "six_minute_walk: 250 m (2025-02-17)" in printed
    assert "Observation/p1-2" in printed
    assert "[2J: entered in error" in printed
    assert "\x1b[2J" not in printed


def test_answers_from_two_servers_are_used_only_once_one_is_chosen(start, cds, write):
    north, south, chart = "https://north.test/fhir", "https://south.test/fhir", copd_patient()
    service = start(allow=[north, south])
    for server, metres in ((north, "280"), (south, "410")):
        answer_walk(service, chart, metres, server=server)

    def walk(*words):
        file = write("p1.json", chart.bundle())
        done = cds("score", file, "--at", AT_TEXT, "--json", "--config", service.config, *words)
        inputs = esex(json.loads(done.stdout))["inputs"]
        return inputs.get("six_minute_walk", {}).get("value"), "left out" in done.stderr

    assert [walk(), walk("--server", north), walk("--server", south)] == [
        *((None, True), (280, False), (410, False))
    ]


def test_scoring_with_a_configuration_makes_no_store(cds, write, tmp_path):
    file = write("p1.json", copd_patient().bundle())
    assert cds("score", file, "--config", write("site.yaml", "")).exit_code == 0
    assert not list(tmp_path.glob("cds.db*"))
