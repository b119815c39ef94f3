"""What one chart opening costs the EHR: python -m bench.opening [BUNDLE TIME]...

With no arguments, it uses two padded demo charts.
"""

import gzip
import json
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

import requests

from bench.charts import demo, padded
from cds.demo.ehr import hook_call
from tests.support.charts import AT
from tests.support.service import InProcess
from tests.support.strict_server import StrictFhir

_LATENCY = 0.15  # long enough that requests sent together are all under way together


def from_file(path):
    """As a server would hold it, with references by type and id."""
    data = Path(path).read_bytes()
    entries = json.loads(gzip.decompress(data) if path.endswith(".gz") else data)["entry"]
    refs = {e.get("fullUrl"): "{resourceType}/{id}".format(**e["resource"]) for e in entries}

    def linked(node):
        return node | {"reference": refs[node["reference"]]} if is_link(node) else node

    def is_link(node):
        return isinstance(node.get("reference"), str) and node["reference"] in refs

    return json.loads(json.dumps([each["resource"] for each in entries]), object_hook=linked)


def cost(resources, at, prefetch):
    """Requests, bytes and round trips. The first two count the EHR's own prefetching too."""
    fhir, depths, answered = StrictFhir(), [0], [0]

    def slowly(request):
        depths.append(depth := max(answered) + ("_from" not in request.query))
        time.sleep(_LATENCY)
        answered.append(depth)

    patient = next(each["id"] for each in resources if each["resourceType"] == "Patient")
    call = hook_call(patient) | {"fhirServer": fhir.url}
    config = {"prefetch": "lean"} if prefetch == "lean" else {}
    with tempfile.TemporaryDirectory() as folder:
        service = InProcess(Path(folder), [fhir.url], at, deadline_seconds=30, **config)
        fhir.serve(resources)
        templates = service.http.get("/cds-services").json["services"][0]["prefetch"]
        queries = {k: v.replace("{{context.patientId}}", patient) for k, v in templates.items()}
        if prefetch != "none":
            call["prefetch"] = {
                key: requests.get(f"{fhir.url}/{query}", timeout=30).json()
                for key, query in queries.items()
                if "{{" not in query
            }
        fhir.on["*"] = slowly
        service.answer(call)
        service.store.database.close()
    fhir.close()
    return len(fhir.requests), sum(fhir.sizes), max(depths)


def main(arguments):
    charts = [
        (Path(path).name, from_file(path), datetime.fromisoformat(at))
        for path, at in zip(arguments[::2], arguments[1::2], strict=True)
    ]
    if not charts:
        copd = padded(demo("demo-copd-settled"), 1000).resources
        routine = [copd[0], *(each for each in copd if "meta" in each)]
        charts = [("no airway disease", routine, AT), ("COPD", copd, AT)]
    for name, resources, at in charts:
        for prefetch in ("none", "lean", "full"):
            asked, size, trips = cost(resources, at, prefetch)
            print(f"{name}, prefetch {prefetch}: {asked} requests, {size:,} bytes, {trips} trips")


if __name__ == "__main__":
    main(sys.argv[1:])
