"""The links to the form: expired, altered or out of date, and the pages' headers."""

import json
import time

import pytest

from cds.form.snapshot import read_snapshot
from cds.form.worksheet import Worksheet
from tests.support.charts import copd_patient, default_site, person
from tests.support.forms import WALK, open_form, save, text_of
from tests.support.paths import DATA


def test_an_expired_link_is_refused(service, monkeypatch):
    url, later = service.cards(copd_patient())[0]["links"][0]["url"], time.time() + 902
    monkeypatch.setattr(time, "time", lambda: later)
    assert service.http.get(url).status_code == 410


def test_a_form_whose_rules_have_since_been_turned_off_says_so(start):
    chart = person()
    chart.spirometry(2.5, 3.8)
    form = open_form(start(), chart)
    later = start(disabled_rules=["spirometry", "bronchodilator-response", "asthma-or-copd"])
    page = later.http.get(form)
    assert (page.status_code, "have been turned off" in text_of(page)) == (410, True)
    assert later.http.get(f"{form}/evidence").status_code == 200


def test_a_link_altered_to_another_patients_card_is_refused(service):
    own, other = (service.cards(copd_patient(patient_id=each))[0] for each in ("p1", "p2"))
    altered = own["links"][0]["url"].replace(own["uuid"], other["uuid"])
    assert service.http.get(altered).status_code == 403


def test_saving_an_expired_form_shows_what_was_typed(service):
    response = save(service, "/form/gone", **{WALK: "<312>"})
    assert (response.status_code, "&lt;312&gt;" in response.text) == (410, True)


def test_pages_set_a_policy_and_no_cookie_and_keep_chart_text_as_text(start):
    service, chart = start(frame_ancestors=["https://ehr.test"]), copd_patient()
    chart.patient["name"] = [{"text": "<script>alert(1)</script>"}]
    response = service.http.get(open_form(service, chart))
    assert "<script>alert" not in response.text
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "frame-ancestors https://ehr.test" in response.headers["Content-Security-Policy"]
    assert (response.headers["Referrer-Policy"], response.headers.get("Set-Cookie")) == (
        "no-referrer",
        None,
    )


@pytest.mark.parametrize(
    ("patient", "words", "instruments"),
    [
        ("demo-asthma-hypoxic", "Acute asthma: SpO2 88%. Give oxygen", {"chop"}),
        ("demo-copd-admitted", "pH 7.28", {"decaf", "bap-65"}),
        ("demo-copd-unsettled", "ESEx 1-3/6", {"esex", "gold", "dose", "bode", "ado"}),
    ],
)
def test_the_form_of_a_card_that_the_first_release_stored_still_opens(patient, words, instruments):
    stored = json.loads((DATA / "snapshots-0.1.0.json").read_text())[patient]
    conclusion = Worksheet(default_site().assessor, read_snapshot(json.dumps(stored))).conclusion
    assert words in conclusion.summary
    assert {each.rule.id for each in conclusion.scores} == instruments
