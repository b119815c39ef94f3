"""Damages hook calls, feedback and chart files at random. Run it as a module for a long run."""

import json
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from cds.cards import compose_cards
from cds.chart.files.documents import read_bytes
from cds.chart.files.grouping import group_by_patient
from cds.chart.resources import Resource
from cds.demo.builder import PROPRANOLOL, SALMETEROL
from cds.demo.patients import demo_patients
from cds.errors import InputError
from cds.explain import explain
from tests.support.charts import AT, AT_TEXT, default_site
from tests.support.service import PATH, SIGNING_PATH, InProcess, call_for, signing

ODDITIES = [
    *(
        None,
        True,
        False,
        0,
        -1,
        1.5,
        1e308,
        -1e308,
        1e-320,
        10**30,
        "",
        " ",
        "null",
        "NaN",
        "1e999",
    ),
    *("0001-01-01", "9999-12-31T23:59:59-23:59", "2025", "2025-02", "2025-02-30", "2025-W10-1"),
    *("2025-03-10T14:59:60Z", "20250310T120000", "<5", ">=0", "\x00", "\ud83d\ude00", "a" * 3000),
    *("#", "urn:uuid:", "Patient/", "?identifier=", "//[", "Bundle", "Patient", "Encounter"),
    *("entered-in-error", "unable-to-complete", "IMP", "EMER", "%", [], [[]], [None], [{}], {}),
    *({"value": 1e308, "code": "a"}, {"low": {"value": 9}, "high": {"value": 1}}),
]
PATHS = {"hook": PATH, "feedback": f"{PATH}/feedback", "signing": SIGNING_PATH}
FIELDS = Resource.__struct_encode_fields__


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


def damaged(text, rng):
    document = json.loads(text)
    everywhere = list(places(document))
    for _ in range(rng.choice([1, 1, 2, 5])):
        holder, key = rng.choice(everywhere)
        other_holder, other_key = rng.choice(everywhere)
        new = rng.choice(ODDITIES) if rng.random() < 0.6 else other_holder[other_key]
        if isinstance(holder, dict) and rng.random() < 0.3:
            key = rng.choice(FIELDS)
        holder[key] = json.loads(json.dumps(new))
    data = bytearray(json.dumps(document).encode())
    if rng.random() < 0.1:
        start = rng.randrange(len(data))
        data[start : start + rng.choice([0, 1, 9, 10**6])] = rng.randbytes(rng.randrange(3))
    return bytes(data)


def score_file(data):
    assessor = default_site().assessor
    try:
        patients = group_by_patient([read_bytes(data, Path("chart.json"))]).patients
    except InputError:
        return "refused"
    for each in patients:
        evidence = assessor.gather(each.patient_id, each.pool, AT, explain=True)
        result = assessor.assess(evidence, with_contact=True)
        json.dumps([result.to_json(), explain(result, evidence, assessor.rules)], allow_nan=False)
        compose_cards(result)
    return "scored"


def fuzz(service, seed, count):
    """Returns how often each outcome came, and the slowest input's seconds."""
    rng, outcomes, slowest = random.Random(seed), Counter(), 0
    charts = [chart for _, chart in demo_patients(AT)]
    item = {"card": service.cards(charts[0])[0]["uuid"], "outcome": "overridden"}
    item |= {"outcomeTimestamp": AT_TEXT, "overrideReason": {"reason": {"code": "a"}}}
    seeds = [("hook", call_for(chart, service.templates)) for chart in charts]
    seeds += [("signing", signing(chart, SALMETEROL, PROPRANOLOL)) for chart in charts]
    seeds += [("file", chart.bundle()) for chart in charts] + [("feedback", {"feedback": [item]})]
    seeds = [(kind, json.dumps(document)) for kind, document in seeds]
    for _ in range(count):
        kind, text = rng.choice(seeds)
        data, began = damaged(text, rng), time.perf_counter()
        if kind == "file":
            outcome = score_file(data)
        else:
            outcome = service.post(PATHS[kind], data).status_code
            assert outcome < 500, data
        outcomes[f"{kind} {outcome}"] += 1
        slowest = max(slowest, time.perf_counter() - began)
    return outcomes, slowest


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(*fuzz(InProcess(Path(folder)), seed=int(sys.argv[2]), count=int(sys.argv[1])))
