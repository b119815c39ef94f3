"""What the SMART launch asks of an EHR, and what it writes there."""

from base64 import b64decode
from urllib.parse import parse_qs, unquote_plus, urlsplit

import pytest
import requests

from cds.form.questionnaires import questionnaire
from cds.form.responses import response
from cds.registry import all_rules
from tests.support.charts import AT, copd_patient
from tests.support.smart import SmartEhr

DISCOVERY = ".well-known/smart-configuration"
LINK = {"url": "/smart/launch", "appContext": ""}


@pytest.fixture
def ehr():
    server, chart = SmartEhr(), copd_patient(stand=18)
    chart.prescribe(None, 60, medicationReference={"reference": "Medication/d"})
    chart.arrive(None, "IMP")["location"] = [{"location": {"reference": "Location/w"}}]
    server.resources = [*chart.resources, {"resourceType": "Medication", "id": "d"}]
    yield server
    server.close()


def publish(ehr, authorize="/fhir/authorization", token="/fhir/token", **more):
    document = {"authorization_endpoint": authorize, "token_endpoint": token, **more}
    ehr.on[DISCOVERY] = lambda _: (200, document, {})


def begin(start, ehr, **app):
    service = start(allow=[ehr.url], smart={"client_id": "airway", **app})
    return service, service.http.get(ehr.launch_url(LINK, "p1"))


def launch(start, ehr, **app):
    """The scopes that were asked for."""
    service, begun = begin(start, ehr, **app)
    back = requests.get(begun.location, allow_redirects=False, timeout=10)
    assert "/form/" in service.http.get(back.headers["Location"]).location
    return parse_qs(urlsplit(begun.location).query)["scope"][0].split()


@pytest.mark.parametrize(("version", "read"), [("v1", "read"), ("v2", "rs")])
def test_every_type_that_the_launch_reads_has_a_scope(start, ehr, version, read):
    publish(ehr, capabilities=[f"permission-{version}"])
    scopes = launch(start, ehr)
    kinds = {each.path.partition("/")[0] for each in ehr.requests if each.path not in ehr.on}
    assert {"Medication", "Location"} <= kinds
    assert {f"patient/{kind}.{read}" for kind in kinds} <= set(scopes)


@pytest.mark.parametrize("prefix", ["/fhir/", "fhir/", "./x/../fhir/", "//HOST/fhir/"])
def test_relative_endpoints_are_resolved_against_the_base(start, ehr, prefix):
    prefix = prefix.replace("HOST", urlsplit(ehr.url).netloc)
    publish(ehr, f"{prefix}authorization", f"{prefix}token")
    launch(start, ehr)
    assert [each.path for each in ehr.requests[:3]] == [DISCOVERY, "authorization", "token"]


@pytest.mark.parametrize("token", ["//ehr.invalid/token", "javascript:x", "//[/token"])
def test_an_endpoint_that_is_not_protected_ends_the_launch_before_it_is_used(start, ehr, token):
    publish(ehr, token=token)
    assert begin(start, ehr)[1].status_code == 502


def test_a_client_secret_is_form_encoded_as_oauth_requires(start, ehr, write):
    secret = "a+b/c=%41:é"
    launch(start, ehr, client_secret_file=str(write("secret.txt", secret)))
    (request,) = [each for each in ehr.requests if each.path == "token"]
    pair = b64decode(request.headers["Authorization"].removeprefix("Basic ")).decode()
    assert list(map(unquote_plus, pair.split(":"))) == ["airway", secret]


def test_a_responses_items_are_in_its_questionnaires_order():
    rules = all_rules()
    asked = [item["linkId"] for item in questionnaire(rules["esex"], rules.values())["item"]]
    written = response(
        identifier="1",
        rule_id="esex",
        patient_id="p1",
        visit=None,
        author="",
        authored=AT,
        items=[{"linkId": name} for name in reversed(asked)],
    )
    assert [item["linkId"] for item in written["item"]] == asked
