"""How long an override holds, and for whom. The integration tests run these on PostgreSQL too."""

import time
from datetime import UTC, datetime, timedelta

import pytest

from cds.demo.builder import ASTHMA, PEAK_FLOW, WALK
from tests.support.charts import AT, asthma_attack, copd_patient
from tests.support.fhir_server import outcome
from tests.support.service import call_for
from tests.support.store import printed


@pytest.fixture
def chart():
    return copd_patient(250, 18)


def topics(cards):
    return [card["source"]["topic"]["code"] for card in cards]


def test_an_overridden_card_stays_away_for_that_user_and_patient_only(service, chart):
    service.feedback(service.cards(chart)[0])
    assert service.cards(chart) == []
    assert len(service.cards(chart, user="Practitioner/other")) == 1
    assert len(service.cards(copd_patient(250, 18, patient_id="p2"))) == 1


def test_the_same_patient_id_on_another_server_is_another_patient(start, chart):
    north, south = "https://north.test/fhir", "https://south.test/fhir"
    service = start(allow=[north, south])
    service.feedback(service.cards(chart, server=north)[0])
    assert [len(service.cards(chart, server=each)) for each in (north, south, None)] == [0, 1, 1]


def test_an_overridden_card_returns_for_good_once_its_bands_change(service, chart):
    service.feedback(service.cards(chart)[0])
    chart.observe(WALK, 260, "m", days=5)
    assert service.cards(chart) == []
    chart.observe(WALK, 400, "m", days=4)
    assert len(service.cards(chart)) == 1
    chart.observe(WALK, 260, "m", days=3)
    assert len(service.cards(chart)) == 1


def test_a_failed_search_does_not_end_an_override(service, chart):
    service.feedback(service.cards(chart)[0])
    call = call_for(chart, service.templates)
    call["prefetch"]["encounters"] = outcome()
    assert (len(service.answer(call)), service.cards(chart)) == (1, [])


@pytest.mark.parametrize(("days", "shown"), [(89.9, 0), (90, 1)])
def test_an_overridden_card_returns_after_90_days(service, start, chart, days, shown):
    service.feedback(service.cards(chart)[0])
    assert len(start(at=AT + timedelta(days=days)).cards(chart)) == shown


def test_a_timestamp_far_ahead_does_not_silence_a_card_for_longer(service, chart):
    service.feedback(service.cards(chart)[0], outcomeTimestamp="2999-01-01T00:00:00Z")
    key = service.http.application.extensions["cds"].trust.callers()[0].chart(None, "p1")
    assert (
        service.store.feedback.overrides(key, "Practitioner/demo", time.time() + 91 * 86400) == []
    )


def test_an_override_on_an_acute_topic_lasts_only_for_that_visit(service):
    chart = asthma_attack(250, spo2=97)
    service.feedback(next(c for c in service.cards(chart) if topics([c]) == ["AcuteAsthma"]))
    assert "AcuteAsthma" not in topics(service.cards(chart))
    chart.arrive(ASTHMA, hours=1)
    chart.spo2(97, minutes=30)
    chart.measure(PEAK_FLOW, 250, "L/min", minutes=30)
    assert "AcuteAsthma" in topics(service.cards(chart))


def test_a_critical_card_always_shows(service):
    chart = asthma_attack(spo2=85)
    service.feedback(service.cards(chart)[0])
    assert service.cards(chart)[0]["indicator"] == "critical"


def test_the_latest_outcome_stands_in_whatever_order_they_arrive(service, chart):
    (card,) = service.cards(chart)
    service.feedback(card, "accepted", acceptedSuggestions=[{"id": "s"}])
    service.feedback(card, "overridden", outcomeTimestamp="2025-03-10T14:00:00Z")
    assert len(service.cards(chart)) == 1


def test_overrides_are_listed_and_lifted(start, cds):
    service, chart, now = start(), copd_patient(250, 18), datetime.now(UTC).isoformat()
    first, second = (service.cards(chart)[0] for _ in range(2))
    others = service.cards(chart, user="Practitioner/other")[0]
    for card in (first, second, others, service.cards(asthma_attack(spo2=85))[0]):
        service.feedback(card, outcomeTimestamp=now, overrideReason={"userComment": "a\x1b[2Jb"})
    listed = printed(cds, service, "overrides", "--user", "Practitioner/demo")
    assert {each["card"] for each in listed} == {first["uuid"], second["uuid"]}
    assert "a\ufffd[2Jb" in cds("overrides", "--config", service.config).stdout
    printed(cds, service, "overrides", "--lift", first["uuid"])
    assert len(service.cards(chart)) == 1
    assert [each["card"] for each in printed(cds, service, "overrides")] == [others["uuid"]]
    assert printed(cds, service, "audit", first["uuid"])[0]["feedback"][0]["lifted"]
    assert cds("overrides", "--lift", first["uuid"], "--config", service.config).exit_code == 2
