"""The reading that matters is not lost on its way from the server."""

from urllib.parse import urlencode

import pytest

from cds.demo.builder import HEART_RATE, snomed
from tests.fetching.prefetching import RELEASED, prefetched_by
from tests.support.bedside import read, with_asthma, with_copd
from tests.support.charts import asthma_attack
from tests.support.fhir_server import outcome, page
from tests.support.service import alert_in, call_for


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
    assert alert_in(cards) == ("critical", ["low-oxygen"])


def test_a_server_that_refuses_to_sort_is_asked_again_without(start, fhir):
    service, chart = start(allow=[fhir.url]), behind_old_vital_signs(fhir, 10)
    plainly = fhir.on["Observation"]
    fhir.on["Observation"] = lambda r: (400, outcome(), {}) if "_sort" in r.query else plainly(r)
    assert alert_in(service.answer(prefetched_by({}, chart, fhir))) == ("critical", ["low-oxygen"])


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
    assert alert_in(cards) == ("warning", ["recheck"])


def test_the_patients_location_is_fetched_to_tell_intensive_care(start, fhir):
    service, chart = start(allow=[fhir.url]), read(with_copd(setting="IMP"), spo2=80)
    chart.visit["location"] = [{"location": {"reference": "Location/u"}}]
    assert service.answer(prefetched_by({}, chart, fhir))[0]["indicator"] == "critical"
    chart.resources.append({"resourceType": "Location", "id": "u", "type": [snomed("309904001")]})
    assert service.answer(prefetched_by({}, chart, fhir))[0]["indicator"] != "critical"


def test_a_saturation_dated_only_by_its_issue_is_fetched(start, fhir):
    chart = asthma_attack()
    reading = chart.spo2(85)
    reading["issued"] = reading.pop("effectiveDateTime")
    fhir.resources = chart.resources
    fhir.on["Observation"] = lambda request: "date" in request.query and (200, page([]), {})
    (card, *_) = start(allow=[fhir.url]).answer(call_for(chart, server=fhir.url))
    assert card["indicator"] == "critical"


def test_a_server_that_refuses_the_search_for_undated_results_leaves_no_gap(start, fhir, chart):
    fhir.on["Observation"] = lambda request: (
        "date:missing" in request.query and (400, outcome(), {})
    )
    (card,) = start(allow=[fhir.url]).answer(call_for(chart, server=fhir.url))
    assert "Could not be read" not in card["detail"]


def test_a_search_for_vital_signs_has_a_date_limit(admissions, fhir):
    admissions()
    (vitals,) = [each for each in fhir.requests if "8867-4" in each.target and "date" in each.query]
    assert vitals.query["date"] == ["ge2025-01-08"]
    assert max(len(each.target) for each in fhir.requests) < 2000
