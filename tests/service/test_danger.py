"""The reading that matters is not lost on its way to the card, the form or the paper."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
import requests

from cds.demo.builder import HEART_RATE, snomed
from cds.demo.patients import demo_patients
from cds.form.snapshot import read_snapshot
from cds.form.worksheet import Worksheet
from tests.support.bedside import read, with_asthma, with_copd
from tests.support.charts import AT, default_site
from tests.support.fhir_server import outcome, page
from tests.support.forms import open_form, save, text_of
from tests.support.service import call_for

DATA = Path(__file__).parent.parent / "data"
RELEASED = json.loads((DATA / "prefetch-0.1.0.json").read_text())


def findings(cards):
    return cards[0]["indicator"], cards[0]["extension"]["airway-cds.alert"]["findings"]


def prefetched_by(templates, chart, fhir):
    """As an EHR would: each query is run as typed, and its first page is sent."""
    fhir.resources, call = chart.resources, call_for(chart, server=fhir.url)
    call["prefetch"] = {}
    for key, template in templates.items():
        query = template.replace("{{context.patientId}}", chart.patient["id"])
        if chart.visit or "encounterId" not in query:
            query = query.replace("{{context.encounterId}}", (chart.visit or {}).get("id", ""))
            call["prefetch"][key] = requests.get(f"{fhir.url}/{query}", timeout=5).json()
    fhir.requests.clear()
    return call


def codes_in(template):
    return set(parse_qs(urlsplit(template).query).get("code", [""])[0].split(","))


def test_a_key_that_sites_have_typed_in_asks_for_nothing_more(start):
    now = start().templates
    assert {k: codes_in(now[k]) for k in RELEASED} == {k: codes_in(v) for k, v in RELEASED.items()}


def test_what_a_site_did_not_type_in_is_asked_for_under_a_new_key(start):
    templates = start(disabled_instruments=["bap-65"]).templates
    assert [key for key, query in templates.items() if "8867-4" in query] == ["acute"]


def test_the_released_prefetch_gives_the_same_cards_as_todays(start, fhir):
    service = start(allow=[fhir.url])
    for story, chart in demo_patients(AT):
        old, new = (
            [
                (card["summary"], card["detail"], card.get("extension"))
                for card in service.answer(prefetched_by(templates, chart, fhir))
            ]
            for templates in (RELEASED, service.templates)
        )
        assert old == new, story


def behind_old_vital_signs(fhir, days):
    """The server honours dates, ignores the sort, and fails on any third page."""
    chart = with_asthma()
    for _ in range(300):
        chart.observe(HEART_RATE, 70, "/min", days)
    read(chart, spo2=86)

    def by_date(request):
        since = next((d[2:] for d in request.query.get("date", ()) if d[:2] == "ge"), "")
        wanted = set(request.query["code"][0].split(","))
        matches = [
            each
            for each in chart.resources
            if each["resourceType"] == "Observation"
            and each["code"]["coding"][0]["code"] in wanted
            and each["effectiveDateTime"] >= since
            and "date:missing" not in request.query
        ]
        start = int(request.query.get("from", [0])[0])
        onward = f"{fhir.url}/Observation?{urlencode(request.query | {'from': start + 50}, True)}"
        body = page(matches[start : start + 50], onward if matches[start + 50 :] else None)
        return (500, outcome(), {}) if start >= 100 else (200, body, {})

    fhir.on["Observation"] = by_date
    return chart


@pytest.mark.parametrize("days", [10, 900])
@pytest.mark.parametrize("prefetch", ["none", "released", "today's"])
def test_the_newest_reading_is_fetched_ahead_of_thousands_of_old_ones(start, fhir, prefetch, days):
    service, chart = start(allow=[fhir.url]), behind_old_vital_signs(fhir, days)
    templates = {"none": {}, "released": RELEASED, "today's": service.templates}[prefetch]
    cards = service.answer(prefetched_by(templates, chart, fhir))
    assert findings(cards) == ("critical", ["low-oxygen"])


def test_a_server_that_refuses_to_sort_is_asked_again_without(start, fhir):
    service, chart = start(allow=[fhir.url]), behind_old_vital_signs(fhir, 10)
    plainly = fhir.on["Observation"]
    fhir.on["Observation"] = lambda r: (400, outcome(), {}) if "_sort" in r.query else plainly(r)
    assert findings(service.answer(prefetched_by({}, chart, fhir))) == ("critical", ["low-oxygen"])


@pytest.mark.parametrize(("sorted_by_server", "indicator"), [(True, "info"), (False, "warning")])
def test_a_first_page_serves_only_if_it_is_known_to_cover_a_day(start, sorted_by_server, indicator):
    service, chart = start(), read(read(with_asthma(age=61), spo2=97), 3000, spo2=96)
    vitals = page(chart.resources[-2:], "https://ehr.example.org/next")
    used = "&_sort=-date" if sorted_by_server else ""
    vitals["link"].append({"relation": "self", "url": f"Observation?patient=p1{used}"})
    call = call_for(chart, service.templates)
    call["prefetch"]["vitals"] = vitals
    assert service.answer(call)[0]["indicator"] == indicator


def test_vital_signs_that_cannot_be_read_in_a_chest_visit_give_a_warning(start, fhir):
    service, chart = start(allow=[fhir.url]), with_copd()
    fhir.on["Observation"] = lambda _: (500, outcome(), {})
    cards = service.answer(prefetched_by({}, chart, fhir))
    assert findings(cards) == ("warning", ["recheck"])


def test_the_patients_location_is_fetched_to_tell_intensive_care(start, fhir):
    service, chart = start(allow=[fhir.url]), read(with_copd(setting="IMP"), spo2=80)
    chart.visit["location"] = [{"location": {"reference": "Location/u"}}]
    assert service.answer(prefetched_by({}, chart, fhir))[0]["indicator"] == "critical"
    chart.resources.append({"resourceType": "Location", "id": "u", "type": [snomed("309904001")]})
    assert service.answer(prefetched_by({}, chart, fhir))[0]["indicator"] != "critical"


@pytest.mark.parametrize(
    ("minutes_ahead", "expected"),
    [
        (0.1, ("critical", ["low-oxygen"])),
        (4, ("critical", ["low-oxygen"])),
        (300, ("warning", ["recheck"])),
    ],
)
def test_a_reading_ahead_of_our_clock_is_not_lost(start, minutes_ahead, expected):
    chart = with_asthma(setting=None)
    chart.at = datetime.now(UTC)
    cards = start(at=None).cards(read(chart, -minutes_ahead, spo2=82))
    assert findings(cards) == expected
    assert "SpO2 82%" in cards[0]["summary"]


def test_a_later_normal_reading_is_mentioned_and_a_chosen_time_sees_none(start):
    chart = with_asthma()
    assert start().cards(read(chart, -1, spo2=82))[0]["indicator"] == "info"
    chart.at = datetime.now(UTC)
    read(read(chart, 10, spo2=85), -120, spo2=97)
    (card,) = start(at=None).cards(chart)
    assert (card["indicator"], "check the time zones" in card["detail"]) == ("critical", True)


def test_the_result_page_opens_with_a_critical_finding_and_draws_no_low_risk(start):
    service, chart = start(), read(with_asthma(), 60, spo2=96, flow=320)
    form = open_form(service, chart)
    result = save(service, form, ever_admitted_for_asthma="no", spo2_now="85")
    text = text_of(result)
    assert text.index("Critical Acute asthma: SpO2 85%. Give oxygen") < text.index("Saved in")
    assert ("Out of 100" in text, "screen-only good" in result.text) == (False, False)
    assert service.cards(chart)[0]["indicator"] == "critical"


def test_a_question_that_could_reveal_danger_is_never_one_to_skip(start):
    service, chart = start(), read(with_asthma(age=8), spo2=97)
    form = open_form(service, chart)
    typed = {"suprasternal_retraction": "yes", "scalene_contraction": "yes"}
    typed |= {"wheeze_on_exam": "audible-or-silent", "air_entry": "reduced-apex-and-base"}
    questions = service.http.post(f"{form}/preview", data=typed).json["questions"]
    assert {"spo2_now", "drowsiness", "cyanosis"} <= questions.keys()
    assert not any(each["skippable"] for each in questions.values())


def test_an_acute_card_with_no_score_links_to_a_form_that_takes_a_new_reading(start):
    service, chart = start(), read(with_asthma(age=61), 30, spo2=85)
    form = open_form(service, chart)
    assert re.findall(r'id="q-(\w+)"', service.http.get(form).text)[0] == "spo2_now"
    assert "SpO2 was 85%, now 96%" in text_of(save(service, form, spo2_now="96"))
    assert "SpO2 was 85%, now 96%" in service.cards(chart)[0]["summary"]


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
