"""Ruling a patient out early changes no card."""

import json
import random
import threading

import pytest

from cds.demo.builder import (
    ASTHMA,
    ASTHMA_ATTACK,
    COPD,
    COPD_EXACERBATION,
    FEV1,
    FVC,
    HEIGHT,
    PEAK_FLOW,
    PREDNISONE,
    WEIGHT,
    WHEEZE,
    direct,
    loinc,
    reference,
)
from cds.mapping.cues import Cues
from cds.store.answers import KeptAnswers
from tests.stages.calls import FIRST_STAGE, content, fetched, healthy, lean_call
from tests.support.charts import asthma_attack, person, result_of
from tests.support.codes import HYPERTENSION
from tests.support.fhir_server import outcome
from tests.support.service import assessment_in

PANEL = loinc("81459-0")
REASONS = (None, HYPERTENSION, WHEEZE, ASTHMA, ASTHMA_ATTACK, COPD, COPD_EXACERBATION)
DAYS = (0.5, 20, 200, 900)


def dated_by_a_report(chart, _):
    results = [chart.observe(FEV1["post"], 1.4, "L"), chart.observe(FVC["post"], 3, "L")]
    (when,) = {each.pop("effectiveDateTime") for each in results}
    listed = [reference(each) for each in results]
    chart.add("DiagnosticReport", status="final", code=PANEL, effectiveDateTime=when, result=listed)


PIECES = (
    lambda c, r: c.condition(
        r.choice(REASONS[1:]), r.choice(DAYS), r.choice(("active", "resolved"))
    ),
    lambda c, r: c.condition(HYPERTENSION),
    lambda c, r: c.stay(r.choice(DAYS[1:]), r.choice(REASONS)),
    lambda c, r: c.arrive(r.choice(REASONS), r.choice(("EMER", "IMP", "AMB"))),
    lambda c, r: c.spo2(r.choice((82, 90, 97)), minutes=30),
    lambda c, r: c.measure(PEAK_FLOW, 200, "L/min", 40),
    lambda c, r: c.spirometry(1.5, 3, r.choice(("pre", "post", "unstated")), r.choice(DAYS)),
    lambda c, r: (c.spirometry(1.5, 3, "pre"), c.spirometry(1.9, 3.1, "post")),
    lambda c, r: c.observe(HEIGHT, 150, "cm", r.choice(DAYS)),
    lambda c, r: c.observe(WEIGHT, 60, "kg", r.choice(DAYS)),
    lambda c, r: c.observe(direct("fev1"), 1.5, "L"),
    lambda c, r: c.observe(
        direct(r.choice(("asthma", "copd"))), 0, "", valueQuantity=None, valueBoolean=True
    ),
    lambda c, r: c.answer("api", **r.choice(({"wheeze_attacks": 4}, {"copd": True}))),
    lambda c, r: c.answer("spirometry", fev1=1.5, fvc=3.0),
    lambda c, r: c.prescribe(PREDNISONE, r.choice(DAYS), r.choice(REASONS)),
    lambda c, r: c.relative("MTH", ASTHMA),
    dated_by_a_report,
)


def random_chart(seed):
    rng = random.Random(seed)
    chart = person(rng.choice(("female", "male")), rng.choice((2, 4, 12, 30, 68, 97)))
    for piece in rng.choices(PIECES, k=rng.randint(1, 5)):
        piece(chart, rng)
    return chart


def test_staging_changes_no_card(start, service, ehr):
    lean = start(allow=[ehr.url], deadline_seconds=60, prefetch="lean")
    templates = lean.http.get("/cds-services").json["services"][0]["prefetch"]
    with_cards = stopped_early = 0
    for seed in range(120):
        chart = random_chart(seed)
        whole = content(service.cards(chart))
        assert content(fetched(service, ehr, chart)) == whole, seed
        stopped_early += len(ehr.requests) == len(FIRST_STAGE)
        with_cards += bool(whole)
        assert content(lean.answer(lean_call(chart, templates, ehr))) == whole, seed
    assert min(with_cards, stopped_early) >= 15  # both paths were taken


def test_the_codes_rule_out_only_what_the_rules_would(monkeypatch):
    def results():
        found = (result_of(random_chart(seed)) for seed in range(400))
        return [
            (
                [each.to_json() for each in result.assessments.values() if each.applies],
                [each.summary for each in result.conclusions],
            )
            for result in found
        ]

    staged = results()
    monkeypatch.setattr(Cues, "unmet", lambda *_: {})
    assert staged == results()
    assert 50 < sum(bool(summaries) for _, summaries in staged) < 350


def test_an_answer_kept_in_the_store_makes_a_rule_apply(service, ehr, monkeypatch):
    response = json.dumps(healthy().answer("gold", copd=True)).encode()
    kept = KeptAnswers(responses={"one": response}, latest={})
    monkeypatch.setattr(type(service.store.answers), "of", lambda *_: kept)
    assert assessment_in(fetched(service, ehr, healthy()), "gold")["status"] == "unsettled"


@pytest.mark.parametrize("slow", ["Encounter", "QuestionnaireResponse"])
def test_a_first_stage_that_stalls_does_not_cost_a_critical_card(start, ehr, slow):
    chart, vitals_asked = asthma_attack(spo2=85), threading.Event()
    ehr.on["Observation"] = lambda request: "59408-5" in request.target and vitals_asked.set()
    ehr.on[slow] = lambda _: vitals_asked.wait(30) and (500, outcome(), {})
    cards = fetched(start(allow=[ehr.url], deadline_seconds=3), ehr, chart)
    assert cards[0]["indicator"] == "critical"


def test_after_a_late_first_stage_the_last_day_does_not_wait_for_older_vital_signs(start, ehr):
    last_day_asked, yesterday = threading.Event(), "ge2025-03-08"

    def last_day_first(request):
        if request.query.get("date") == [yesterday]:
            return last_day_asked.set()
        return last_day_asked.wait(30) and "59408-5" in request.target and (500, outcome(), {})

    ehr.on["*"] = last_day_first
    cards = fetched(start(allow=[ehr.url], deadline_seconds=3), ehr, asthma_attack(spo2=85))
    assert cards[0]["indicator"] == "critical"


def test_a_refused_screening_search_is_made_up_for_and_is_no_gap(service, ehr):
    chart = person()
    chart.spirometry(1.5, 3)
    chart.observe(HEIGHT, 165, "cm")
    ehr.on["Observation"] = lambda request: ",urn:airway" in request.target and (400, outcome(), {})
    assert content(fetched(service, ehr, chart)) == content(service.cards(chart)) != []


def test_a_diagnosis_inside_a_visit_is_not_ruled_out(service):
    chart = person("male", 70)
    inside = {"resourceType": "Condition", "id": "c", "code": COPD_EXACERBATION}
    chart.stay(20, None).update(contained=[inside], reasonReference=[{"reference": "#c"}])
    assert "recent admission for an exacerbation" in service.cards(chart)[0]["summary"]


def test_a_diagnosis_that_cannot_be_read_is_not_ruled_out(service):
    chart = healthy()
    chart.condition({"coding": "J45"})
    assert "checks are incomplete" in service.cards(chart)[0]["summary"]
