"""The TLS that the service speaks, and the authorities that it trusts."""

import socket
import ssl

import pytest
import requests

from cds.fhir import authorities
from tests.support.certificates import issue
from tests.support.charts import copd_patient
from tests.support.exports import ndjson
from tests.support.processes import serving
from tests.support.service import Signer, call_for
from tests.support.smart import SmartEhr


def test_the_service_speaks_tls_1_2_and_1_3(tmp_path, write):
    authority, certificate, key = issue(tmp_path / "hospital")
    tls = {"certificate_file": str(certificate), "key_file": str(key)}
    words = ["--no-auth", "--config", write("site.yaml", {"tls": tls})]
    with serving(tmp_path, *words, authority=authority) as service:
        address, spoken = ("127.0.0.1", int(service.url.rpartition(":")[2])), []
        for version in (ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3):
            context = ssl.create_default_context(cafile=authority)
            context.maximum_version = version
            plain = socket.create_connection(address, 5)
            with context.wrap_socket(plain, server_hostname=address[0]) as connection:
                spoken.append(connection.version())
    assert spoken == ["TLSv1.2", "TLSv1.3"]


@pytest.fixture
def ehr(tmp_path, monkeypatch):
    """Its certificate is from an authority that nothing trusts yet."""
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.delenv(name, raising=False)
    authorities._context.cache_clear()
    authority, *own = issue(tmp_path / "hospital")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*own)
    server = SmartEhr(tls=context)
    server.authority, server.chart = str(authority), copd_patient(stand=18)
    server.resources = server.chart.resources
    manifest = {"requiresAccessToken": False, "output": [{"url": f"{server.url}/file"}]}
    server.on |= {
        "Patient/$export": lambda _: (202, b"", {"Content-Location": f"{server.url}/status"}),
        "status": lambda _: (200, manifest, {}),
        "file": lambda _: (200, ndjson(server.resources), {}),
    }
    yield server
    server.close()
    authorities._context.cache_clear()


def commands(cds, url):
    yield cds("score", "--fhir", url, "--patient", "p1")
    yield cds("population", "--fhir", url, "--out", "w.csv")


@pytest.mark.parametrize("has_another_bundle", [False, True])
def test_ssl_cert_file_alone_serves_for_keys_charts_and_the_launch(
    ehr, start, monkeypatch, tmp_path, has_another_bundle
):
    monkeypatch.setenv("SSL_CERT_FILE", ehr.authority)
    if has_another_bundle:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(issue(tmp_path / "other")[0]))
    signer = Signer()
    ehr.on["keys"] = lambda _: (200, signer.jwks, {})
    client = {"issuer": signer.issuer, "jwks_url": f"{ehr.url}/keys", "fhir_servers": [ehr.url]}
    service = start(clients=[client | {"smart": {"client_id": "airway"}}], signer=signer)
    link = service.answer(call_for(ehr.chart, server=ehr.url))[0]["links"][0]
    authorize = service.http.get(ehr.launch_url(link, "p1")).location
    back = requests.get(authorize, allow_redirects=False, timeout=10, verify=ehr.authority)
    assert "/form/" in service.http.get(back.headers["Location"]).location


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_the_commands_trust_a_named_authority(cds, ehr, monkeypatch, variable):
    monkeypatch.setenv(variable, ehr.authority)
    assert [done.exit_code for done in commands(cds, ehr.url)] == [0, 0]


@pytest.mark.parametrize("fault", ["another authority", "another host"])
def test_a_certificate_that_does_not_fit_is_refused(cds, ehr, monkeypatch, tmp_path, fault):
    named = ehr.authority if fault == "another host" else issue(tmp_path / "other")[0]
    monkeypatch.setenv("SSL_CERT_FILE", str(named))
    url = ehr.url.replace("127.0.0.1", "localhost") if fault == "another host" else ehr.url
    for done in commands(cds, url):
        assert (done.exit_code, "certificate was not accepted" in done.stderr) == (2, True)
    assert not ehr.requests


@pytest.mark.parametrize("name", ["absent.pem", "site.yaml"])
def test_a_file_with_no_certificate_is_named_at_the_start(cds, write, monkeypatch, name):
    monkeypatch.setenv("SSL_CERT_FILE", name)
    done = cds("check", write("site.yaml", {}))
    assert (done.exit_code, f"SSL_CERT_FILE: {name}" in done.stderr) == (2, True)
