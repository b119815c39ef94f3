"""Who gets which cards at a site: a silent pilot, audiences, and rules that are turned off."""

import pytest

from cds.demo.builder import PROPRANOLOL
from cds.store import StoreError
from tests.support.bedside import with_asthma
from tests.support.charts import asthma_attack, cards_of, high_risk, person
from tests.support.service import signing
from tests.support.store import printed


def fates(cds, service):
    return sorted((each["fate"], each.get("why", "")) for each in printed(cds, service, "audit"))


def test_a_pilot_counts_what_would_have_fired_and_sends_nothing(start, cds):
    service = start(silent=True)
    for patient, user in ("aa", "ab", "ba", "bb", "ca"):
        assert service.cards(high_risk(patient), user=f"Practitioner/{user}") == []
    (report,) = printed(cds, service, "feedback")
    counts = next(each for each in report["rules"] if each["rule"] == "esex")
    assert [counts[each] for each in ("shown", "silent", "patients", "users")] == [0, 5, 3, 2]
    assert service.cards(asthma_attack(spo2=85)) == []
    record = next(e for e in printed(cds, service, "audit") if e["card"]["indicator"] == "critical")
    assert (record["fate"], "SpO2 85" in record["card"]["summary"]) == ("silent", True)


@pytest.mark.parametrize(
    ("silent", "critical", "routine"),
    [(["stable-copd"], 1, 0), (["acute-asthma"], 0, 1), ("stable-copd", 1, 0), (False, 1, 1)],
)
def test_silence_may_be_for_some_topics_and_says_if_it_holds_critical_cards(
    start, cds, silent, critical, routine
):
    service = start(silent=silent)
    assert len(service.cards(asthma_attack(spo2=85))) == critical
    assert len(service.cards(high_risk())) == routine
    assert ("CRITICAL" in cds("check", service.config).stdout) == (not critical)


def test_a_pilot_stays_silent_when_the_store_is_down(start):
    service = start(silent=True)

    def down(*_):
        raise StoreError("OperationalError")

    service.store.database._execute = down
    assert service.cards(asthma_attack(spo2=85)) == service.cards(high_risk()) == []


def test_the_audit_tells_why_there_was_no_card_and_knows_no_healthy_patient(start, cds):
    service = start()
    service.feedback(service.cards(high_risk())[0])
    assert service.cards(high_risk()) == service.cards(person(patient_id="well")) == []
    assert [fate for fate, _ in fates(cds, service)] == ["overridden", "shown"]
    assert "nothing applied" in cds("audit", "--patient", "well", "--config", service.config).stdout
    service.cards(asthma_attack(spo2=85, patient_id="p2"))
    assert ("withheld", "the patient may be in danger now") in fates(cds, service)
    listed = cds("audit", "--config", service.config).stdout
    assert "Not sent, overridden" in listed
    for record in printed(cds, service, "audit"):
        assert record["fate"] in cds("audit", record["id"], "--config", service.config).stdout


def test_a_comment_is_reported_as_text(start, cds):
    service = start()
    service.feedback(service.cards(high_risk())[0], overrideReason={"userComment": "On \x1b[2Jit"})
    report = cds("feedback", "--config", service.config).stdout
    assert "On \ufffd[2Jit (comment only)" in report


@pytest.mark.parametrize(
    ("audience", "user", "setting", "shown"),
    [
        ({"users": ["Practitioner/7"]}, "Practitioner/7", None, 1),
        ({"users": ["Practitioner/7"]}, "https://ehr.test/fhir/Practitioner/7", None, 1),
        ({"users": ["Practitioner/7"]}, "Practitioner/77", None, 0),
        ({"visits": ["ambulatory"]}, None, "AMB", 1),
        ({"visits": ["ambulatory"]}, None, "IMP", 0),
        ({"visits": ["ambulatory"]}, None, None, 0),
        ({"visits": ["ambulatory"]}, None, "unmapped", 1),
        ({"visits": ["none"]}, None, None, 1),
        ({"visits": ["ambulatory"], "users": ["Practitioner/7"]}, "Practitioner/8", "AMB", 0),
        ({"specialties": ["lung"]}, None, None, 1),  # there is no server to ask
    ],
)
def test_a_routine_topic_goes_only_to_its_audience(start, cds, audience, user, setting, shown):
    service, chart = start(show_to={"stable-copd": audience}), high_risk()
    if setting:
        chart.arrive(None, setting)
    cards = service.cards(chart, user=user)
    assert sum(card["source"]["topic"]["code"] == "StableCopd" for card in cards) == shown
    assert any("the site shows it only" in why for _, why in fates(cds, service)) == (not shown)


def test_a_specialty_is_read_from_the_users_roles_only_when_it_matters(start, fhir):
    def role(name, user, code, **more):
        specialty = [{"coding": [{"system": "urn:s", "code": code}]}]
        own = {"practitioner": {"reference": f"Practitioner/{user}"}, "specialty": specialty}
        return {"resourceType": "PractitionerRole", "id": name, **own, **more}

    fhir.resources = [
        *(role("a", "1", "lung"), role("b", "2", "skin"), role("c", "2", "lung", active=False))
    ]
    service = start(allow=[fhir.url], show_to={"stable-copd": {"specialties": ["urn:s|lung"]}})
    assert (service.cards(person(), server=fhir.url), fhir.requests) == ([], [])
    users = ("Practitioner/1", "Practitioner/2", "PractitionerRole/a", "PractitionerRole/b")
    assert [len(service.cards(high_risk(), server=fhir.url, user=e)) for e in users] == [1, 0, 1, 0]


def test_no_policy_but_silence_holds_back_a_critical_card(start):
    nobody = {"users": ["Practitioner/nobody"]}
    service = start(
        disabled_rules=["beta-blocker", "chop", "pram"],
        show_to={"prescribing": nobody, "asthma-control": nobody},
        rules={name: {"advice": "Call 2222"} for name in ("asthma-safety", "beta-blocker")},
    )
    (plain,), (card,) = (each.cards(asthma_attack(spo2=85)) for each in (start(), service))
    assert (card["summary"], "Local advice: Call 2222." in card["detail"]) == (
        plain["summary"],
        True,
    )

    (card,) = service.answer(signing(with_asthma(setting=None), PROPRANOLOL))
    assert (card["indicator"], "Choose another drug" in card["summary"]) == ("critical", True)


def test_a_rule_that_is_turned_off_says_nothing_short_of_critical(site_with):
    chart = with_asthma(setting=None)
    chart.takes(PROPRANOLOL)

    def rules(site=None):
        return {each.rule.id for each in cards_of(chart, site)["asthma-control"].advice}

    off = {"beta-blocker", "asthma-step"}
    assert off <= rules()
    assert rules(site_with(disabled_rules=list(off))) == rules() - off
