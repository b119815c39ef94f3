"""A call's token goes only to the server that the site has listed."""

import pytest

from cds.fhir.addresses import BaseUrl
from tests.support.fhir_server import page
from tests.support.service import call_for


def test_an_unlisted_server_is_never_contacted(start, fhir, chart, elsewhere):
    response = start(allow=[fhir.url]).send(call_for(chart, server=elsewhere.url))
    assert (response.status_code, elsewhere.requests) == (412, [])
    assert "--allow-fhir" in response.text


@pytest.mark.parametrize("how", ["link", "redirect"])
def test_the_token_follows_no_link_or_redirect_elsewhere(admissions, fhir, elsewhere, how):
    there = f"{elsewhere.url}/Encounter"
    reply = (200, page([], there), {}) if how == "link" else (307, b"", {"Location": there})
    fhir.on["Encounter"] = lambda _: reply
    assert (admissions(), elsewhere.requests) == (None, [])


@pytest.mark.parametrize(
    ("url", "held"),
    [
        ("https://EHR.example.org:443/a/fhir?_getpages=1", True),
        ("https://ehr.example.org/a/fhir/Encounter", True),
        ("http://ehr.example.org/a/fhir/Encounter", False),
        ("https://ehr.example.org:8443/a/fhir", False),
        ("https://ehr.example.org/a/fhir2", False),
        ("https://ehr.example.org/a/fhir/../../b/fhir", False),
        ("https://ehr.example.org/a/fhir/%2e%2e/x", False),
        ("https://ehr.example.org.other.test/a/fhir", False),
        ("https://ehr.example.org@other.test/a/fhir", False),
    ],
)
def test_a_base_url_holds_only_its_own_origin_and_path(url, held):
    assert BaseUrl("https://ehr.example.org/a/fhir/").holds(url) == held


def test_a_cookie_set_for_one_call_is_not_sent_with_the_next(admissions, fhir, chart):
    fhir.on["Patient/p1"] = lambda _: (200, chart.patient, {"Set-Cookie": "session=1"})
    admissions()
    admissions()
    assert not any("Cookie" in each.headers for each in fhir.requests)
