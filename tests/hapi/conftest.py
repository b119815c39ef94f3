import os
import subprocess
import time
from pathlib import Path

import pytest
import requests

from cds.demo.upload import upload_demo_patients
from cds.fhir.addresses import BaseUrl
from tests.hapi.client import Hapi
from tests.support.charts import AT
from tests.support.processes import free_port, wait_until

BUILT = Path(__file__).parent / "server" / "target"
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseParallelGC", "-Xms1g", "-Xmx3g"]


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.hapi)


@pytest.fixture(scope="session")
def hapi(tmp_path_factory):
    """HAPI's JPA server, holding the demo patients."""
    if not (BUILT / "Hapi.class").exists():
        pytest.fail("run these tests with `make hapi`, which builds the server")
    port, folder = free_port(), tmp_path_factory.mktemp("hapi")
    classes = os.pathsep.join([str(BUILT), (BUILT / "classpath").read_text()])
    words = ["java", *QUICK_START, "-cp", classes, "Hapi", str(port)]
    server, log = Hapi(f"http://127.0.0.1:{port}/fhir"), folder / "hapi.log"
    with log.open("w") as out, subprocess.Popen(words, cwd=folder, stdout=out, stderr=out) as java:
        try:
            probe = f"{server.url}/Patient"
            wait_until(lambda: java.poll() is not None or requests.get(probe, timeout=60).ok, 300)
            assert java.poll() is None, log.read_text()
            upload_demo_patients(BaseUrl(server.url), None, AT)
            yield server
        finally:
            java.kill()


@pytest.fixture
def no_waiting(monkeypatch):
    """HAPI asks for two minutes between polls of an export. This gives up after that long."""
    polls = iter(range(600))
    monkeypatch.setattr("cds.fhir.bulk.transport.sleep", lambda _: (next(polls), time.sleep(0.2)))
