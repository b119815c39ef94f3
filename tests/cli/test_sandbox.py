"""`cds sandbox`."""

import json

from cds.demo.builder import coded
from tests.support.charts import AT_TEXT, copd_patient, person, wheezy_child
from tests.support.codes import LOCAL
from tests.support.fhir_server import outcome


def test_sandbox_finds_airway_patients_and_only_reads(cds, fhir):
    charts = [copd_patient(250, 18), wheezy_child(patient_id="p2"), person(patient_id="p3")]
    charts[2].condition(coded(LOCAL, "13645005"))
    fhir.resources = [resource for each in charts for resource in each.resources]
    printed = cds("sandbox", fhir.url, "--at", AT_TEXT, "--json").stdout.splitlines()
    assert {line["patient"]: len(line["cards"]) for line in map(json.loads, printed)} == {
        "p1": 1,
        "p2": 1,
    }
    assert {each.method for each in fhir.requests} == {"GET"}


def test_sandbox_names_what_went_wrong(cds, fhir):
    assert "did you mean 'hapi'" in cds("sandbox", "happi").stderr
    assert "--upload" in cds("sandbox", fhir.url).stderr
    fhir.on["Condition"] = lambda _: (400, outcome(), {})
    refused = cds("sandbox", fhir.url)
    assert (refused.exit_code, "--patient" in refused.stderr) == (2, True)
