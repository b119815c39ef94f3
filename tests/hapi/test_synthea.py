"""Synthea's patients get the same from HAPI as from their files.

CDS_TEST_SYNTHEA names a folder of gzipped bundles, with an INDEX.csv that gives each one's `file`,
`patient_id` and `evaluation_time`.
"""

import csv
import gzip
import json
import os
from datetime import datetime
from pathlib import Path

import pytest

from cds.cards import compose_cards
from cds.chart.files.documents import read_file
from cds.chart.files.grouping import group_by_patient
from cds.demo.ehr import hook_call
from cds.population.faults import EXPORT_TYPES
from cds.population.risk_assessments import risk_assessments
from tests.hapi.client import wording
from tests.support.charts import default_site

DEFAULT = Path(__file__).parents[3] / "shared/corpus/synthea"
INDEX = Path(os.environ.get("CDS_TEST_SYNTHEA", DEFAULT)).absolute() / "INDEX.csv"
PATIENTS = list(csv.DictReader(INDEX.read_text("utf-8").splitlines())) if INDEX.exists() else []
pytestmark = pytest.mark.skipif(not PATIENTS, reason="there are no Synthea patients here")


def uploadable(path):
    """The types that we read. HAPI refuses a reference to anything left out, so those go."""
    text = gzip.decompress(path.read_bytes())
    addresses = {
        entry["fullUrl"]: "{resourceType}/{id}".format(**entry["resource"])
        for entry in json.loads(text)["entry"]
        if entry["resource"]["resourceType"] in EXPORT_TYPES
    }

    def relink(node):
        if isinstance(url := node.get("reference"), str) and not url.startswith("#"):
            return {"reference": addresses[url]} if url in addresses else {"display": "left out"}
        return node

    entries = json.loads(text, object_hook=relink)["entry"]
    return [entry["resource"] for entry in entries if entry["fullUrl"] in addresses]


@pytest.mark.parametrize("row", PATIENTS, ids=[row["file"] for row in PATIENTS])
def test_the_cards_are_those_of_the_file(start, hapi, row):
    path, at = INDEX.with_name(row["file"]), datetime.fromisoformat(row["evaluation_time"])
    (chart,), assessor = group_by_patient([read_file(path)]).patients, default_site().assessor
    result = assessor.assess(assessor.gather(chart.patient_id, chart.pool, at))
    expected = [(card.indicator, card.summary, card.detail) for card in compose_cards(result)]
    hapi.put(uploadable(path))

    service = start(allow=[hapi.url], at=at, deadline_seconds=60)
    call = hook_call(row["patient_id"]) | {"fhirServer": hapi.url}
    assert wording(service.answer(call)) == expected
    assert wording(service.answer(hapi.prefetch(call, service.templates))) == expected
    risks = list(risk_assessments(result))
    assert not risks or hapi.faults(risks) == []
