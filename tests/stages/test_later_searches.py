"""The searches of an airway patient: long histories, merged records and reports."""

import pytest

from cds.demo.builder import HEIGHT, WEIGHT, reference
from cds.demo.ehr import prefetch
from tests.stages.calls import content, fetched
from tests.support.charts import copd_patient, person
from tests.support.fhir_server import outcome, page
from tests.support.service import assessment_in, call_for


def merge_with_a_record_of_copd(chart):
    old = copd_patient(patient_id=f"old-{len(chart.resources)}")
    old.stay(250)
    link = {"type": "replaces", "other": reference(old.patient)}
    chart.patient["link"] = [link]
    chart.resources += old.resources[1:]


@pytest.mark.parametrize("prefetched", [False, True])
def test_old_weights_are_not_paged_through_and_an_old_height_still_serves(service, ehr, prefetched):
    chart = copd_patient()
    old = [chart.observe(WEIGHT, 90, "kg", days=5000) for _ in range(450)]
    chart.observe(HEIGHT, 200, "cm", days=5000)
    chart.observe(WEIGHT, 80, "kg")
    ehr.serve(chart.resources)
    call = call_for(chart, server=ehr.url)
    if prefetched:
        call["prefetch"] = {"measures": page(old[:200], f"{ehr.url}/Observation?_from=200")}
    assert assessment_in(service.answer(call), "bode")["inputs"]["bmi"]["value"] == 20
    assert not [each for each in ehr.sent if each in old]


@pytest.mark.parametrize(
    ("more", "server", "admissions"),
    [
        ({}, True, 1),
        ({}, False, None),
        ({"total": 200}, False, 0),
    ],
)
def test_a_prefetch_that_fills_its_page_may_be_cut_short(service, ehr, more, server, admissions):
    chart = copd_patient()
    visits = [chart.encounter("AMB", None, 500 + day, 0.01) for day in range(200)]
    chart.stay(200)
    ehr.serve(chart.resources)
    call = call_for(chart, service.templates, server and ehr.url)
    call["prefetch"]["encounters"] = page(visits) | more
    inputs = assessment_in(service.answer(call), "esex").get("inputs", {})
    assert inputs.get("copd_admissions", {}).get("value") == admissions


def test_a_merged_record_is_searched_too(service, ehr):
    chart = person("male", 68)
    merge_with_a_record_of_copd(chart)
    inputs = assessment_in(fetched(service, ehr, chart), "esex")["inputs"]
    assert inputs["copd_admissions"]["value"] == 1


def test_a_merged_record_that_is_refused_makes_counts_unknown(service, ehr):
    chart = copd_patient()
    merge_with_a_record_of_copd(chart)
    ehr.on["*"] = lambda request: "old" in request.target and (403, outcome(), {})
    cards = fetched(service, ehr, chart)
    assert "copd_admissions" in assessment_in(cards, "esex")["missing"]
    assert "merged" in cards[0]["detail"]


@pytest.mark.parametrize(("status", "is_a_gap"), [(403, False), (500, True)])
def test_reports_are_a_gap_only_where_the_server_offers_them(service, ehr, status, is_a_gap):
    ehr.on["DiagnosticReport"] = lambda _: (status, outcome(), {})
    (card, *_) = fetched(service, ehr, copd_patient())
    assert ("test reports" in card["detail"]) == is_a_gap


def test_a_prefetch_typed_in_before_reports_were_read_gives_the_same_cards(service):
    chart = copd_patient(250, 18)
    call = call_for(chart)
    call["prefetch"] = prefetch(chart.resources, service.templates)
    del call["prefetch"]["reports"]
    assert content(service.answer(call)) == content(service.cards(chart))
