"""The real server, with two workers."""

import json
import os
import re
import signal
import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlsplit

import pytest
import requests
from werkzeug.serving import make_server

from cds.demo.builder import WALK
from tests.support.charts import AT_TEXT, copd_patient
from tests.support.processes import serving, wait_until
from tests.support.service import FHIR_TOKEN, PATH, PUBLIC_URL, Signer, call_for

EHR = Signer()


@pytest.fixture
def running(tmp_path, write, fhir):
    client = EHR.client(tmp_path, fhir_servers=[fhir.url])
    config = write(
        "site.yaml", {"public_url": PUBLIC_URL, "clients": [client], "deadline_seconds": 20}
    )
    with serving(tmp_path, "--config", config, "--workers", 2, "--at", AT_TEXT) as service:
        yield service


def post(service, body, path=PATH, token=None):
    bearer = {"Authorization": f"Bearer {token or EHR.token(path)}"}
    return requests.post(service.url + path, json=body, headers=bearer, timeout=30)


def test_logs_and_metrics_of_a_full_run_hold_no_patient_data_or_token(running, fhir, cds):
    chart = copd_patient(patient_id="zq-secret-id")
    chart.patient["name"] = [{"family": "Zqsecretname"}]
    chart.observe(WALK, 287.125193, "m")
    chart.add("Encounter", period={"start": "zq-secret-date"})
    fhir.resources, token = chart.resources, EHR.token()
    fhir.on["FamilyMemberHistory"] = lambda _: (
        500,
        b"zq-secret-id",
        {"Bad Header": "zq-secret-id"},
    )
    call = call_for(chart, server=fhir.url, user="Practitioner/zq-secret-user")

    (card,) = post(running, call, token=token).json()["cards"]
    statuses = [post(running, call, token=token).status_code for _ in range(6)]
    post(running, call | {"hookInstance": "zq-secret-id"})
    post(running, call | {"hook": "zq-secret-id"})
    post(running, call | {"fhirServer": "https://zq-secret-host.test"})
    post(running, call, "/cds-services/zq-secret-id")
    post(running, call, token=EHR.token(iss="zq-secret-issuer"))
    form = requests.get(running.url + urlsplit(card["links"][0]["url"]).path, timeout=30)
    saved = requests.post(form.url, {"five_sit_to_stand": "97.375193"}, timeout=30)
    assert "Zqsecretname" in saved.text
    reason = {"userComment": "zq-secret-comment", "reason": {"code": "zq-secret-code"}}
    item = {"card": card["uuid"], "outcome": "overridden", "outcomeTimestamp": AT_TEXT}
    post(running, {"feedback": [item | {"overrideReason": reason}]}, f"{PATH}/feedback")

    metrics = requests.get(f"{running.url}/metrics", timeout=30).text
    log = running.log.read_text()
    secrets = ["zq", "287.125193", "97.375193", chart.patient["birthDate"], FHIR_TOKEN, token[-30:]]
    for secret in (*secrets, form.url[-30:], card["links"][0]["url"][-30:]):
        assert secret.casefold() not in (log + metrics).casefold()
    events = [json.loads(line) for line in log.splitlines()]
    assert call["hookInstance"] in [each.get("hook_instance") for each in events]
    assert "the token was used before" in [each.get("cause") for each in events]
    assert statuses == [401] * 6
    refused = re.search(
        r'requests_total\{route="/cds-services/<service_id>",status="401"\} (\S+)', metrics
    )
    assert float(refused[1]) == 7
    relayed = requests.get(
        f"{running.url}/metrics", headers={"X-Forwarded-For": "10.0.0.1"}, timeout=30
    )
    assert relayed.status_code == 403
    second = cds("serve", "--no-auth", "--port", urlsplit(running.url).port)
    assert (second.exit_code, "cannot listen" in second.stderr) == (2, True)


def test_a_call_under_way_is_answered_before_the_service_stops(running, fhir):
    chart, released = copd_patient(250, 18), threading.Event()
    fhir.resources, fhir.on["Encounter"] = chart.resources, lambda _: released.wait(20) and None
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(post, running, call_for(chart, server=fhir.url))
        wait_until(lambda: any(each.path == "Encounter" for each in fhir.requests))
        assert requests.get(f"{running.url}/readyz", timeout=30).ok
        running.process.send_signal(signal.SIGTERM)
        wait_until(lambda: "Shutting down" in running.log.read_text())
        released.set()
    assert "(ESEx 2/6)" in answer.result().json()["cards"][0]["summary"]
    assert running.process.wait(30) == 0


def test_stalled_uploads_leave_the_service_up_and_refusals_reach_the_caller(running):
    address = urlsplit(running.url)
    for token, size, status in ((EHR.token(), 65 << 20, 413), ("none", 8 << 20, 401)):
        with closing(HTTPConnection(address.netloc, timeout=30)) as connection:
            connection.request("POST", PATH, b" " * size, {"Authorization": f"Bearer {token}"})
            assert connection.getresponse().status == status
    with ExitStack() as stalled:
        for _ in range(300):
            upload = stalled.enter_context(
                socket.create_connection((address.hostname, address.port))
            )
            upload.sendall(b"POST /form/x HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\na=")
        assert requests.get(f"{running.url}/healthz", timeout=30).ok


def test_a_worker_is_replaced_while_the_store_is_locked_and_the_configuration_is_broken(
    tmp_path, write
):
    config = write("site.yaml", "")
    with serving(tmp_path, "--no-auth", "--config", config) as service:
        config.write_text("time_zone: [")
        with closing(sqlite3.connect(tmp_path / "cds.db")) as lock:
            lock.execute("BEGIN IMMEDIATE")
            os.kill(
                int(re.search(r"worker-1 with PID: (\d+)", service.log.read_text())[1]),
                signal.SIGKILL,
            )
            wait_until(lambda: service.log.read_text().count("Started worker-1") == 2)
            assert wait_until(lambda: requests.get(f"{service.url}/healthz", timeout=5).ok)


def test_a_hook_call_is_answered_under_werkzeugs_development_server(start):
    service = start()
    server = make_server("127.0.0.1", 0, service.http.application)
    thread = Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        url, call = f"http://127.0.0.1:{server.port}", call_for(copd_patient(), service.templates)
        (card,) = requests.post(url + PATH, json=call, timeout=3).json()["cards"]
        link = url + card["links"][0]["url"].removeprefix(PUBLIC_URL)
        form = requests.get(link, timeout=3).url
        assert "Saved in" in requests.post(form, {"mmrc": "2"}, timeout=3).text
        assert requests.post(url + PATH, timeout=3).status_code == 400
    finally:
        server.shutdown()
        server.server_close()
        thread.join()
