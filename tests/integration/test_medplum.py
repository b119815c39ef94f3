"""Against Medplum's FHIR engine and its CDS Hooks client."""

import json
import subprocess

import pytest

from cds.demo.patients import demo_patients
from cds.demo.upload import upload_demo_patients
from cds.fhir.addresses import BaseUrl
from tests.integration.engine import NODE
from tests.support.charts import AT, AT_TEXT, result_of
from tests.support.processes import serving

CHARTS = {chart.patient["id"]: chart for _, chart in demo_patients(AT)}


@pytest.fixture(scope="module")
def loaded(engine):
    upload_demo_patients(BaseUrl(engine), None, AT)
    return engine


def applicable(chart):
    """Less those of a topic that is withheld."""
    return sorted((e.to_json() for own in result_of(chart).shown for e in own.scores), key=str)


def shown(cards):
    found = (a for card in cards for a in card["extension"].get("airway-cds.assessments", ()))
    return sorted(found, key=str)


def test_a_chart_scores_the_same_from_the_engine_as_from_a_file(cds, loaded):
    patients = [word for patient_id in CHARTS for word in ("--patient", patient_id)]
    lines = cds("score", "--fhir", loaded, *patients, "--at", AT_TEXT, "--json").stdout.splitlines()
    assert list(map(json.loads, lines)) == [result_of(chart).to_json() for chart in CHARTS.values()]


def test_medplums_client_discovers_prefetches_and_calls(loaded, tmp_path):
    with serving(tmp_path, "--no-auth", "--at", AT_TEXT) as service:
        for patient_id in ("demo-copd-settled", "demo-wheeze-toddler", "demo-asthma-hypoxic"):
            words = ["node", NODE / "hooks-client.mjs", loaded, service.url, patient_id]
            printed = subprocess.run(words, capture_output=True, text=True, timeout=60)
            assert printed.returncode == 0, printed.stderr
            assert shown(json.loads(printed.stdout)["cards"]) == applicable(CHARTS[patient_id])


@pytest.mark.parametrize("more", [["--upload"], ["--limit", "4"]])
def test_sandbox_prints_each_patients_cards(cds, loaded, more):
    printed = cds("sandbox", loaded, *more, "--at", AT_TEXT, "--json").stdout
    lines = list(map(json.loads, printed.splitlines()))
    assert len(lines) == (len(CHARTS) if "--upload" in more else 4)
    assert all(shown(line["cards"]) == applicable(CHARTS[line["patient"]]) for line in lines)


def test_coverage_pages_through_a_sample(cds, loaded):
    found = json.loads(cds("coverage", "--fhir", loaded, "--at", AT_TEXT, "--json").stdout)
    assert (found["patients"], found["incomplete"], found["unmapped"]) == (len(CHARTS), 0, [])
