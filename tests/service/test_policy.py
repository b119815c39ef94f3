"""A silent pilot, a site's own policy, and why there was no card."""

import json
from html import unescape

import pytest

from cds.demo.builder import PROPRANOLOL
from cds.store import StoreError
from tests.support.bedside import read, with_asthma, with_copd
from tests.support.charts import AT_TEXT, asthma_attack, cards_of, copd_patient, person
from tests.support.exports import esex
from tests.support.service import assessment_in, signing
from tests.support.store import answer_walk, printed

HIGH = {"esex": {"advice": {"high": "Book the airway clinic"}}}


def high_risk(patient_id="p1"):
    """ESEx 4 of 6."""
    return copd_patient(200, 30, patient_id=patient_id)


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


def test_the_sites_advice_guideline_and_reasons_are_marked_audited_and_stay_text(start, cds):
    text = "Use the [clinic](https://evil.test) <b>now</b>. Then *ring* the nurse, who will visit."
    own = {"advice": {"high": text}, "guideline": "https://intranet.test/copd"}
    service = start(
        rules={"esex": own}, override_reasons={"seen": "Seen"}, disabled_rules=["copd-step"]
    )
    (card,) = service.cards(high_risk())
    assert "Follow the local advice" in card["summary"]
    assert r"Local advice: Use the \[clinic\]" in card["detail"] and "<b>" not in card["detail"]
    assert [(e["code"], e["display"]) for e in card["overrideReasons"]] == [("seen", "Seen")]
    assert card["links"][-1] == {
        "label": "Local guideline: ESEx",
        "url": own["guideline"],
        "type": "absolute",
    }
    (record,) = printed(cds, service, "audit")
    assert record["card"]["extension"]["airway-cds.local"] == {"esex": own | {"advice": text}}
    page = service.http.get(card["links"][-2]["url"], follow_redirects=True).text
    assert "<b>now" not in page and text in unescape(page)
    assert "ocal advice" not in json.dumps(service.cards(copd_patient(400, 10)))


def test_the_form_the_next_card_and_the_commands_agree_on_the_sites_words_and_risk(
    start, cds, write
):
    risk = {"intercept": -1, "slope": 0.5, "patients": 1335}
    service = start(rules={"esex": HIGH["esex"] | {"risk": risk}}, disabled_rules=["copd-step"])
    chart = copd_patient(stand=30)
    form = answer_walk(service, chart, "200")
    (card,) = service.cards(chart)
    # The published 76.9% is odds of 3.329, whose root over e is 0.6712, which is 40.2%.
    assert assessment_in([card], "esex")["risk"] == {"min": 0.4016, "max": 0.4016}
    assert "40% local risk" in card["summary"] and "(local advice)" in card["summary"]
    assert "local figure, from 1,335 patients" in card["detail"]
    assert card["summary"] in unescape(service.http.get(f"{form}/result").text)
    for link in card["links"]:
        assert "1,335 patients" in service.http.get(link["url"], follow_redirects=True).text
    file, words = write("p1.json", chart.bundle()), ("--at", AT_TEXT, "--config", service.config)
    scored = json.loads(cds("score", file, "--json", *words).stdout)
    assert assessment_in([card], "esex") in scored["assessments"]
    assert cds("population", file, "--out", "w.csv", "--workers", 1, *words).exit_code == 0
    worklist = file.with_name("w.csv").read_text("utf-8")
    assert card["summary"] in worklist and "1,335 patients" in worklist


def test_a_steps_advice_is_replaced_by_step(site_with):
    chart = copd_patient(400, 10)
    chart.answer("gold", mmrc=3)
    chart.spirometry(1.2, 2.8)
    (step,) = (e for e in cards_of(chart)["stable-copd"].advice if e.rule.id == "copd-step")
    for name, is_used in ((step.steps[0], True), ("add-on", False)):
        site = site_with(rules={"copd-step": {"advice": {name: "Use the formulary's inhaler"}}})
        card = cards_of(chart, site)["stable-copd"]
        assert ("formulary's inhaler (local advice)" in card.summary + card.detail) == is_used
        assert (step.action in [each.action for each in card.advice]) != is_used


@pytest.mark.parametrize("vitals", [{}, {"spo2": 80}, {"spo2": 95, "breaths": 32}])
def test_a_sites_text_never_makes_a_low_score_reassure(site_with, vitals):
    home = dict.fromkeys(("class-1", "class-2"), "Send home")
    chart = read(with_copd(age=60), pulse=80, **vitals)
    chart.answer("bap-65", bun=10, altered_mental_status=False)
    plain = cards_of(chart)["copd-exacerbation"]
    assert any(each.rule.id == "bap-65" and each.assessment.decided for each in plain.scores)
    card = cards_of(chart, site_with(rules={"bap-65": {"advice": home}}))["copd-exacerbation"]
    assert (card.summary, card.detail) == (plain.summary, plain.detail)
    assert not any("Send home" in each.action + each.instruction for each in card.advice)


def test_in_an_emergency_a_sites_text_follows_a_call_for_action_and_stays_text(site_with):
    chart = read(with_copd(age=60), pulse=80)
    chart.answer("bap-65", bun=40, altered_mental_status=False)
    site = site_with(rules={"bap-65": {"advice": {"class-3": "Call *2222*"}}})
    plain, card = (cards_of(chart, each)["copd-exacerbation"] for each in (None, site))
    assert (card.summary, r"Local advice: Call \*2222\*." in card.detail) == (plain.summary, True)


def test_answers_from_two_servers_are_used_only_once_one_is_chosen(start, cds, write):
    north, south, chart = "https://north.test/fhir", "https://south.test/fhir", copd_patient()
    service = start(allow=[north, south])
    for server, metres in ((north, "280"), (south, "410")):
        answer_walk(service, chart, metres, server=server)

    def walk(*words):
        file = write("p1.json", chart.bundle())
        done = cds("score", file, "--at", AT_TEXT, "--json", "--config", service.config, *words)
        inputs = esex(json.loads(done.stdout))["inputs"]
        return inputs.get("six_minute_walk", {}).get("value"), "left out" in done.stderr

    assert [walk(), walk("--server", north), walk("--server", south)] == [
        *((None, True), (280, False), (410, False))
    ]


def test_scoring_with_a_configuration_makes_no_store(cds, write, tmp_path):
    file = write("p1.json", copd_patient().bundle())
    assert cds("score", file, "--config", write("site.yaml", "")).exit_code == 0
    assert not list(tmp_path.glob("cds.db*"))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"silent": ["stable-cpd"]}, "did you mean 'stable-copd'"),
        ({"silent": {"a": 1}}, "silent"),
        ({"disabled_rules": ["copd-safety"]}, "cannot be turned off"),
        ({"show_to": {"acute-asthma": {"users": ["Practitioner/1"]}}}, "not a routine topic"),
        ({"show_to": {"stable-copd": {}}}, "give users, specialties or visits"),
        ({"show_to": {"stable-copd": {"visits": ["inpatent"]}}}, "did you mean 'inpatient'"),
        ({"show_to": {"stable-copd": {"users": ["7"]}}}, "like Practitioner/7"),
        ({"rules": {"essex": {}}}, "did you mean 'esex'"),
        ({"rules": {"esex": {"advice": "Act"}}}, "low, middle or high"),
        ({"rules": {"esex": {"advice": {"hihg": "Act"}}}}, "did you mean 'high'"),
        ({"rules": {"esex": {"advice": {"high": " "}}}}, "plain text"),
        ({"rules": {"gap-rsv": {"advice": "a" * 301}}}, "at most 300"),
        ({"rules": {"esex": {"guideline": "javascript:alert(1)"}}}, "http or https"),
        ({"rules": {"act": {"risk": {"intercept": 0, "patients": 9}}}}, "gives no risk"),
        ({"rules": {"esex": {"risk": {"intercept": 0, "slope": -1, "patients": 9}}}}, "slope"),
        ({"rules": {"esex": {"risk": {"intercept": "nan", "patients": 9}}}}, "intercept"),
        ({"override_reasons": {"a b": "Words"}}, "letters, digits"),
    ],
)
def test_a_mistake_in_the_policy_is_named(cds, write, config, message):
    done = cds("check", write("site.yaml", config))
    assert (done.exit_code, message in done.stderr) == (2, True), done.stderr
