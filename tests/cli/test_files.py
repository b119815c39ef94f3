"""Files as people have them give the same result as a clean bundle, or a message."""

import gzip
import json

import pytest

from cds.demo.builder import bundle
from cds.demo.ehr import hook_call
from tests.support.charts import AT_TEXT, copd_patient
from tests.support.exports import esex, ndjson
from tests.support.fhir_server import outcome, page


@pytest.fixture
def chart():
    chart = copd_patient(250, 18)
    chart.stay(200)
    return chart


@pytest.fixture
def score(cds):
    def lines(*paths):
        done = cds("score", *paths, "--at", AT_TEXT, "--json")
        assert done.exit_code == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return lines


def transaction(resources):
    """Entries with no id, which refer to each other by fullUrl."""
    entries = [
        {"fullUrl": f"urn:uuid:{r['id']}", "resource": {k: v for k, v in r.items() if k != "id"}}
        for r in resources
    ]
    text = json.dumps({"resourceType": "Bundle", "type": "transaction", "entry": entries})
    return text.replace("Patient/p1", "urn:uuid:p1")


def saved_call(resources):
    return hook_call("p1") | {"prefetch": {"who": resources[0], "rest": page(resources[1:])}}


FORMS = {
    "searchset": page,
    "transaction": transaction,
    "bundle of bundles": lambda r: bundle([page(r[:2]), page(r[2:])], "batch-response"),
    "array": list,
    "ndjson": ndjson,
    "ndjson with CRLF and blank lines": lambda r: b"\r\n" + ndjson(r).replace(b"\n", b"\r\n \r\n"),
    "byte-order mark": lambda r: "\ufeff" + json.dumps(bundle(r), indent=2),
    "gzip": lambda r: gzip.compress(ndjson(r)),
    "saved hook request": saved_call,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_chart_scores_the_same(score, write, chart, form):
    clean = score(write("clean.json", chart.bundle()))
    assert esex(clean[0])["score"] == {"min": 3, "max": 3}
    assert score(write("other.dat", FORMS[form](chart.resources))) == clean


def test_a_folder_of_single_resources_with_other_files_beside_them(cds, score, write, chart):
    for resource in chart.resources:
        write(f"export/{resource['resourceType']}/{resource['id']}.JSON", resource)
    write("export/notes.txt", "not FHIR")
    write("export/manifest.json", {"output": []})
    assert score("export") == score(write("clean.json", chart.bundle()))
    assert "manifest.json" in cds("score", "export").stderr


def test_patients_in_one_file_do_not_share_resources(score, write, chart):
    other = copd_patient(400, 10, patient_id="p2")
    lines = score(write("two.ndjson", ndjson(other.resources[::-1] + chart.resources)))
    assert {line["patient"]: esex(line)["score"]["max"] for line in lines} == {"p1": 3, "p2": 0}


def test_a_stay_that_names_no_patient_may_be_anyones(score, write, chart):
    other = copd_patient(400, 10, patient_id="p2")
    del other.stay(200)["subject"]
    lines = score(write("two.ndjson", ndjson(other.resources + chart.resources)))
    assert [esex(line)["missing"] for line in lines] == [["copd_admissions"]] * 2


def test_a_full_url_means_something_only_in_its_own_bundle(score, write, chart):
    for each in (chart, copd_patient(400, 10, patient_id="p2")):
        name, content = each.patient["id"], each.bundle()
        content["entry"][0]["fullUrl"] = "urn:uuid:patient"
        write(f"in/{name}.json", json.dumps(content).replace(f"Patient/{name}", "urn:uuid:patient"))
    assert [esex(line)["score"]["max"] for line in score("in")] == [3, 0]


def test_the_same_id_on_another_server_is_another_patient(score, write, chart):
    chart.resources[2]["subject"] = {"reference": "https://elsewhere.example/fhir/Patient/p1"}
    content = chart.bundle()
    content["entry"][0]["fullUrl"] = "https://here.example/fhir/Patient/p1"
    assert esex(score(write("a.json", content))[0])["missing"] == ["six_minute_walk"]


def test_a_saved_search_without_its_last_page_gives_a_lower_bound(score, write, chart):
    rest = write("rest.json", bundle(chart.resources[:-1]))
    first = write("page1.json", page(chart.resources[-1:], "https://ehr.example/next"))
    assert esex(score(rest, first)[0])["inputs"]["copd_admissions"]["value"] == {"min": 1}
    last = write("page2.json", page([chart.stay(900)]))
    assert esex(score(rest, first, last)[0])["inputs"]["copd_admissions"]["value"] == 1


def test_a_saved_request_whose_encounters_failed_does_not_read_as_none(score, write, chart):
    call = saved_call(chart.resources[:-1])
    call["prefetch"]["encounters"] = outcome()
    assert esex(score(write("call.json", call))[0])["missing"] == ["copd_admissions"]


def test_an_entry_that_is_no_resource_costs_only_the_certainty_of_counts(score, write, chart):
    content = chart.bundle()
    content["entry"].append({"resource": "?"})
    (line,) = score(write("a.json", content))
    assert esex(line)["score"] == {"min": 3, "max": 4}
    assert line["gaps"]


DSTU2 = [{"resourceType": "Patient", "id": "1", "name": [{"family": ["Example"]}]}]
STU3 = [{"resourceType": "Condition", "clinicalStatus": "active", "assertedDate": "2017"}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<?xml version="1.0"?><Patient/>', "XML"),
        (bundle(DSTU2), "DSTU2"),
        (bundle(STU3), "STU3"),
        ("", "empty"),
        ('{"resourceType": "Bundle", "entry": [', "truncated"),
        ('{"resourceType": "Patient"}\n{"resourceType": \n', "line 2"),
        ('{"resourceType": "Patient"}\n{"id": "x"}\n', "line 2"),
        ({"name": "not FHIR"}, "no resourceType"),
        ("42", "not FHIR JSON"),
        ({"resourceType": "Observation"}, "no Patient"),
        (gzip.compress(b"{}" * 500)[:20], "gzip"),
        ('{"resourceType": "Patient", "id": "a"}'.encode("utf-16"), "UTF-16"),
        (b'{"resourceType": "Patient", "id": "caf\xe9"}', "UTF-8"),
        ('{"a":' * 50_000, "not FHIR JSON"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_scored_is_named_with_the_cause(cds, write, content, message):
    done = cds("score", write("chart.json", content))
    assert (done.exit_code, done.stdout) == (2, "")
    assert "chart.json" in done.stderr
    assert message in done.stderr
