"""Fetching in stages: little for most patients, and the same cards for all."""

import json
import random
import threading

import pytest
from msgspec.structs import replace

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
    PROPRANOLOL,
    WEIGHT,
    WHEEZE,
    direct,
    loinc,
    reference,
    rxnorm,
)
from cds.demo.ehr import prefetch
from cds.fhir import fetch
from cds.fhir.addresses import BaseUrl
from cds.fhir.client import FhirServer
from cds.fhir.screening import Screening
from cds.mapping.cues import Cues
from cds.scoring import Needs
from cds.store.answers import KeptAnswers
from tests.support.charts import AT, asthma_attack, copd_patient, default_site, person, result_of
from tests.support.codes import HYPERTENSION
from tests.support.fhir_server import outcome, page
from tests.support.rules import Says
from tests.support.service import assessment_in, call_for, signing
from tests.support.strict_server import StrictFhir

PANEL = loinc("81459-0")
AMLODIPINE = rxnorm("197361")
FIRST_STAGE = ["Condition", "Encounter", "Observation", "Patient/p1", "QuestionnaireResponse"]


@pytest.fixture
def ehr():
    server = StrictFhir()
    yield server
    server.close()


@pytest.fixture
def service(start, ehr):
    return start(allow=[ehr.url], deadline_seconds=60)


def fetched(service, ehr, chart, templates=None):
    ehr.serve(chart.resources)
    return service.answer(call_for(chart, templates, ehr.url))


def content(cards):
    return [(c["indicator"], c["summary"], c["detail"], c.get("extension")) for c in cards]


def asked(ehr):
    return sorted(each.path for each in ehr.requests)


def healthy():
    chart = person("male", 41)
    chart.condition(HYPERTENSION)
    chart.observe(WEIGHT, 80, "kg")
    chart.prescribe(None, 20, medicationReference={"reference": "Medication/m1"})
    return chart


def merge_with_a_record_of_copd(chart):
    old = copd_patient(patient_id=f"old-{len(chart.resources)}")
    old.stay(250)
    link = {"type": "replaces", "other": reference(old.patient)}
    chart.patient["link"] = [link]
    chart.resources += old.resources[1:]


def dated_by_a_report(chart, _):
    results = [chart.observe(FEV1["post"], 1.4, "L"), chart.observe(FVC["post"], 3, "L")]
    (when,) = {each.pop("effectiveDateTime") for each in results}
    listed = [reference(each) for each in results]
    chart.add("DiagnosticReport", status="final", code=PANEL, effectiveDateTime=when, result=listed)


REASONS = (None, HYPERTENSION, WHEEZE, ASTHMA, ASTHMA_ATTACK, COPD, COPD_EXACERBATION)
DAYS = (0.5, 20, 200, 900)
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


def lean_call(chart, templates, ehr):
    call = call_for(chart, templates, ehr.url)
    codes = set(templates["screening"].partition("&code=")[2].split(","))
    results = [
        each
        for each in chart.resources
        if each["resourceType"] == "Observation"
        and codes & {(coding := each["code"]["coding"][0])["code"], f"{coding['system']}|"}
    ]
    call["prefetch"]["screening"] = page(results)
    return call


@pytest.mark.parametrize("in_a_visit", [False, True])
def test_an_adult_with_no_airway_disease_costs_five_requests(service, ehr, in_a_visit):
    chart = healthy()
    if in_a_visit:
        chart.arrive(None)["location"] = [{"location": {"reference": "Location/l1"}}]
    assert fetched(service, ehr, chart) == []
    assert asked(ehr) == FIRST_STAGE


def test_no_drug_is_read_for_a_prefetched_chart_with_no_airway_disease(service, ehr):
    assert fetched(service, ehr, healthy(), service.templates) == []
    assert asked(ehr) == []


def test_a_lean_prefetch_is_the_first_stage_and_the_full_one_is_the_default(start, service, ehr):
    lean = start(allow=[ehr.url], prefetch="lean")
    full, short = (s.http.get("/cds-services").json["services"][0] for s in (service, lean))
    assert full["prefetch"] == service.templates
    assert list(short["prefetch"]) == [
        "patient",
        "conditions",
        "encounters",
        "answers",
        "screening",
    ]
    assert lean.answer(lean_call(healthy(), short["prefetch"], ehr)) == []
    assert asked(ehr) == []


def test_an_airway_patient_takes_three_round_trips(service, ehr, monkeypatch):
    sizes, wait_for = set(), fetch.wait_for
    monkeypatch.setattr(
        fetch, "wait_for", lambda runs, until: sizes.add(len(runs)) or wait_for(runs, until)
    )
    chart = healthy()
    chart.condition(COPD)
    assert fetched(service, ehr, chart)
    assert len(sizes) == 3
    assert len({each.target for each in ehr.requests}) == len(ehr.requests) == max(sizes)
    assert "Medication/m1" in asked(ehr)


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


def first_stage_of(*criteria):
    rule, assessor = Says("a finding"), default_site().assessor
    inputs = assessor.mappings.selectors.inputs
    rule.criteria = tuple(Needs(*(inputs[n] for n in names), otherwise="no") for names in criteria)
    return {e.key for e in Screening(replace(assessor, rules=[rule]), "patient-view").searches}


def test_the_first_stage_follows_from_the_cheapest_criterion():
    assert "family" in first_stage_of(["parental_asthma"])
    assert "vitals" in first_stage_of(["room_air_spo2"])
    assert not {"family", "vitals"} & first_stage_of(["parental_asthma"], ["asthma", "copd"])


def test_a_rule_with_no_criteria_gets_the_whole_chart(ehr):
    assessor = replace(default_site().assessor, rules=[Says("a finding")])
    stages = fetch.Stages(Screening(assessor, "patient-view"), lambda p: assessor.read("p1", p, AT))
    ehr.serve(healthy().resources)
    server, mappings = FhirServer(BaseUrl(ehr.url), None, 60), assessor.mappings
    subject = fetch.Subject("p1", None, AT)
    pool = fetch.assemble(mappings.searches, mappings.terms, subject, {}, server, stages)
    assert len(pool.by_type["MedicationRequest"]) == 1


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


def test_no_visit_or_diagnosis_is_read_for_a_patient_with_no_airway_disease(service, monkeypatch):
    monkeypatch.setattr("cds.chart.encounters._read", None)
    monkeypatch.setattr("cds.chart.conditions.read_condition", None)
    chart = healthy()
    chart.stay(20, HYPERTENSION)
    assert service.cards(chart) == []


def test_a_diagnosis_inside_a_visit_is_not_ruled_out(service):
    chart = person("male", 70)
    inside = {"resourceType": "Condition", "id": "c", "code": COPD_EXACERBATION}
    chart.stay(20, None).update(contained=[inside], reasonReference=[{"reference": "#c"}])
    assert "recent admission for an exacerbation" in service.cards(chart)[0]["summary"]


def signing_by_reference(chart, ehr, drug, place):
    medication = {"resourceType": "Medication", "id": "drafted", "code": drug}
    address = "#drafted" if place == "contained" else "Medication/drafted"
    call = signing(chart, None, server=ehr.url, medicationReference={"reference": address})
    entries = call["context"]["draftOrders"]["entry"]
    ehr.serve([*chart.resources, medication])
    if place == "contained":
        entries[0]["resource"]["contained"] = [medication]
    elif place == "beside":
        entries.append({"resource": medication})
    elif place == "prefetched":
        call["prefetch"] = {"drugs": page([medication])}
    return call


@pytest.mark.parametrize("place", ["contained", "beside", "prefetched", "on the server"])
def test_signing_fetches_only_the_drafts_own_drug_unless_a_rule_checks_it(service, ehr, place):
    chart = person("female", 30)
    chart.condition(ASTHMA)
    assert service.answer(signing_by_reference(chart, ehr, AMLODIPINE, place)) == []
    assert asked(ehr) == (["Medication/drafted"] if place == "on the server" else [])
    ehr.requests.clear()
    (card,) = service.answer(signing_by_reference(chart, ehr, PROPRANOLOL, place))
    assert card["indicator"] == "critical"
    assert asked(ehr).count("Medication/drafted") == (place == "on the server")


def test_a_diagnosis_that_cannot_be_read_is_not_ruled_out(service):
    chart = healthy()
    chart.condition({"coding": "J45"})
    assert "checks are incomplete" in service.cards(chart)[0]["summary"]
