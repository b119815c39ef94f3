"""The form, without a browser: links, answers, saving and the SMART launch."""

import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest
import requests
from fhir.resources.R4B.questionnaire import Questionnaire
from fhir.resources.R4B.questionnaireresponse import QuestionnaireResponse

from cds.demo.patients import demo_patients
from cds.registry import all_instruments, all_rules
from cds.scoring import Number
from tests.support.charts import AT, asthma_attack, copd_patient, wheezy_child
from tests.support.service import Signer, assessment_in, call_for
from tests.support.smart import SmartEhr

WALK = "six_minute_walk"


@pytest.fixture
def service(start):
    return start()


def evidence_of(service, card):
    (link,) = [each for each in card["links"] if each["label"] == "See the evidence"]
    return service.http.get(link["url"], follow_redirects=True)


def with_a_form(cards):
    return [card for card in cards if len(card["links"]) == 2]


def open_form(service, chart, **options):
    return service.http.get(service.cards(chart, **options)[0]["links"][0]["url"]).location


def text_of(response):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def save(service, form, **typed):
    return service.http.post(form, data=typed, follow_redirects=True)


def given(cards, instrument, name):
    return assessment_in(cards, instrument).get("inputs", {}).get(name, {})


def test_an_answer_given_through_a_signed_link_settles_the_next_card(service):
    chart = copd_patient(stand=18, patient_id="zq-id")
    link = service.cards(chart)[0]["links"][0]
    assert (link["type"], "zq-id" in link["url"]) == ("absolute", False)
    form = open_form(service, chart, user="Practitioner/7")
    assert "Five sit-to-stands 18 s (2025-02-17)" in text_of(service.http.get(form))
    result = save(service, form, **{WALK: "820,5", f"{WALK}.unit": "ft"})
    assert "Saved in Airway CDS, not in the EHR" in text_of(result)
    assert result.text.count('<use href="#person" class="affected"') == 15
    cards = service.cards(chart)
    assert given(cards, "esex", WALK)["value"] == pytest.approx(820.5 * 0.3048)
    assert "2025-03-10; answered by Practitioner/7" in text_of(evidence_of(service, cards[0]))
    assert not given(service.cards(copd_patient(stand=18, patient_id="p2")), "esex", WALK)


def test_the_form_names_a_patient_whose_name_has_a_withheld_part(service):
    chart = copd_patient(stand=18)
    official = {"use": "official", "given": [None, "Two"], "family": "Example"}
    chart.patient["name"] = [{"use": "old", "family": "Former"}, official]
    assert "Two Example" in text_of(service.http.get(open_form(service, chart)))


def test_the_picture_shows_a_range_when_there_is_one(service):
    form = open_form(service, copd_patient(stand=18))
    result = save(service, form, **{f"{WALK}.dont-know": "on"})
    assert "Between 4 and 43" in text_of(result)
    assert result.text.count('<use href="#person" class="uncertain"') == 39


def test_the_preview_updates_the_range_and_saves_nothing(service):
    chart = copd_patient()
    form = open_form(service, chart)
    partial = service.http.post(f"{form}/preview", data={WALK: "200"}).json["parts"]
    assert "ESEx 2-4/6" in partial["outcome"]
    whole = service.http.post(f"{form}/preview", data={WALK: "200", "five_sit_to_stand": "30"}).json
    assert "is settled" not in partial["progress"]
    assert "is settled" in whole["parts"]["progress"]
    assert not given(service.cards(chart), "esex", WALK)


def test_a_low_saturation_typed_in_the_form_is_critical_at_once(service):
    form = open_form(service, asthma_attack(250))
    assert (
        "Give oxygen to reach"
        in service.http.post(f"{form}/preview", data={"room_air_spo2": "86"}).text
    )


def test_a_settled_band_does_not_say_to_skip_the_saturation(service):
    form = open_form(service, asthma_attack(250))
    preview = service.http.post(f"{form}/preview", data={"ever_admitted_for_asthma": "yes"}).json
    assert "could still reveal danger" in preview["parts"]["progress"]
    assert not preview["questions"]["room_air_spo2"]["skippable"]


def test_a_question_that_matters_only_after_a_required_one_is_there(service):
    chart = asthma_attack(spo2=93)
    form = open_form(service, chart)
    save(
        service, form, first_peak_flow="180", repeat_peak_flow="260", ever_admitted_for_asthma="no"
    )
    assert assessment_in(service.cards(chart), "chop")["score"] == {"min": 3, "max": 3}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({WALK: "3500"}, "3500 m cannot be right"),
        ({WALK: "1,200"}, "ambiguous"),
        ({WALK: "1.200", f"{WALK}.unit": "ft"}, "Is it 1.2 or 1200?"),
        ({WALK: "250-300"}, "not a range"),
        ({"copd_admissions": "2025"}, "2025 cannot be right"),
        ({"copd_admissions": "9" * 20}, "cannot be right"),
        ({"copd_admissions": "20"}, "Is 20 right?"),
        ({WALK: "far"}, "not a number"),
        ({WALK: "300 kg"}, "does not fit"),
        ({WALK: "300", f"{WALK}.dont-know": "on"}, "not both"),
    ],
)
def test_a_doubtful_number_is_questioned_and_nothing_typed_is_lost(service, typed, message):
    chart = copd_patient()
    response = save(service, open_form(service, chart), five_sit_to_stand="12,5", **typed)
    assert (response.status_code, message in text_of(response)) == (422, True)
    assert 'value="12,5"' in response.text
    assert not given(service.cards(chart), "esex", "five_sit_to_stand")


def test_unable_to_complete_is_kept(service):
    chart = copd_patient(stand=18)
    save(service, open_form(service, chart), **{f"{WALK}.unable-to-complete": "on"})
    assert given(service.cards(chart), "esex", WALK)["unable"]


@pytest.mark.parametrize(("correction", "value"), [("no", False), ("dont-know", None), ("", None)])
def test_a_wrong_yes_can_be_corrected_or_withdrawn_later(service, correction, value):
    chart = wheezy_child()
    save(service, open_form(service, chart), eczema="yes", exercise_trigger="yes")
    later = open_form(service, chart)
    assert re.search(r'name="eczema" value="yes" checked', service.http.get(later).text)
    save(service, later, eczema=correction, exercise_trigger="yes")
    cards = service.cards(chart)
    assert given(cards, "parc", "eczema").get("value") is value
    assert given(cards, "parc", "exercise_trigger")["value"] is True


def test_the_last_change_has_the_say_and_an_answer_that_was_not_seen_is_not_withdrawn(service):
    chart = wheezy_child()
    first, second, third = (open_form(service, chart) for _ in range(3))
    for form, typed, value in (
        (first, "yes", True),
        (second, "no", False),
        (third, "dont-know", False),
        (first, "yes", False),
        (None, "dont-know", None),
    ):
        save(service, form or open_form(service, chart), eczema=typed)
        assert given(service.cards(chart), "parc", "eczema").get("value") is value


def test_an_answer_replaces_a_first_saturation_whose_air_was_only_assumed(service):
    chart = asthma_attack(300)
    chart.spo2(97, component=None)
    save(service, open_form(service, chart), room_air_spo2="93")
    assert given(service.cards(chart), "chop", "room_air_spo2")["value"] == 93


def any_answer(of, rng):
    if not isinstance(of, Number):
        return rng.choice(list(getattr(of, "options", ["yes", "no"])))
    low, high = of.plausible.low, of.plausible.high
    if of.whole:
        return str(rng.randint(int(low), int(min(high, low + 25 if high < 100 else 4))))
    return f"{rng.uniform(low, high):.2f}"


@pytest.mark.parametrize("seed", range(3))
def test_the_next_card_says_what_the_form_said(service, seed):
    rng = random.Random(seed)
    inputs = {each.id: each for i in all_rules().values() for each in i.chart_inputs}
    for _, chart in demo_patients(AT):
        for turn in range(4):  # later turns correct earlier answers too
            if linked := with_a_form(service.cards(chart)):
                card = linked[turn % len(linked)]
                form = service.http.get(card["links"][0]["url"]).location
                asked = re.findall(r'id="q-(\w+)"', service.http.get(form).text)
                typed = {
                    name: any_answer(inputs[name], rng) for name in asked if rng.random() < 0.6
                }
                shown = text_of(save(service, form, **typed))
                topic = card["source"]["topic"]
                after = [
                    c["summary"]
                    for c in service.cards(chart)
                    if c["source"]["topic"] == topic or c["indicator"] == "critical"
                ]
                assert (after or ["nothing to advise"])[0] in shown, (card["summary"], typed)


def test_a_whole_form_can_be_withdrawn(service):
    chart = copd_patient(stand=18)
    form = open_form(service, chart)
    save(service, form, **{WALK: "100"})
    assert "Withdrawn" in text_of(save(service, form, do="withdraw"))
    assert not given(service.cards(chart), "esex", WALK)


def test_every_demo_cards_form_opens_with_the_cards_own_summary(service):
    cards = [card for _, chart in demo_patients(AT) for card in with_a_form(service.cards(chart))]
    assert len(cards) >= 4
    for card in cards:
        form = service.http.get(card["links"][0]["url"]).location
        assert card["summary"] in text_of(service.http.get(form))
        assert card["summary"] in text_of(save(service, form, do="withdraw"))


def test_a_lower_bound_survives_the_trip_to_the_form(service):
    chart = copd_patient(250, 18)
    chart.stay(200)
    chart.add("Encounter", period="?")
    assert "at least 1" in text_of(service.http.get(open_form(service, chart)))


def test_an_expired_link_is_refused(service, monkeypatch):
    url, later = service.cards(copd_patient())[0]["links"][0]["url"], time.time() + 902
    monkeypatch.setattr(time, "time", lambda: later)
    assert service.http.get(url).status_code == 410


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


@pytest.mark.parametrize("instrument", all_instruments().values(), ids=lambda each: each.id)
def test_each_questionnaire_is_served_and_valid(service, instrument):
    served = Questionnaire.model_validate(
        service.http.get(f"/fhir/Questionnaire/{instrument.id}").json
    )
    assert served.url == f"urn:airway-cds:questionnaire:{instrument.id}"
    assert {each.id for each in instrument.rule.inputs if each.question} <= {
        i.linkId for i in served.item
    }


class Launcher:
    def __init__(self, start, chart):
        self.ehr, self.chart = SmartEhr(), chart
        self.ehr.resources = list(chart.resources)
        self.service = start(allow=[self.ehr.url], smart={"client_id": "airway"})

    def cards(self):
        return self.service.answer(call_for(self.chart, server=self.ehr.url))

    def callback(self, patient="p1", **options):
        url = self.ehr.launch_url(self.cards()[0]["links"][0], patient, **options)
        authorize = self.service.http.get(url).location
        return requests.get(authorize, allow_redirects=False, timeout=10).headers["Location"]

    def form(self, **options):
        return self.service.http.get(self.callback(**options)).location


@pytest.fixture
def smart(start):
    launcher = Launcher(start, copd_patient(stand=18))
    yield launcher
    launcher.ehr.close()


def test_a_smart_link_opens_the_evidence_and_writes_nothing(smart):
    url = smart.ehr.launch_url(smart.cards()[0]["links"][1], "p1")
    authorize = smart.service.http.get(url).location
    callback = requests.get(authorize, allow_redirects=False, timeout=10).headers["Location"]
    page = smart.service.http.get(callback, follow_redirects=True)
    assert page.request.path.endswith("/evidence")
    assert "Five sit-to-stands 18 s (2025-02-17) Observation/p1-2" in text_of(page)
    assert [each.path for each in smart.ehr.requests if each.method != "GET"] == ["token"]


@pytest.mark.parametrize("pass_context", [True, False])
def test_a_smart_launch_writes_one_valid_response_however_often_it_is_saved(smart, pass_context):
    form = smart.form(pass_context=pass_context)
    with ThreadPoolExecutor() as threads:
        pages = list(threads.map(lambda _: save(smart.service, form, **{WALK: "250"}), range(4)))
    assert all("Saved to the EHR" in text_of(each) for each in pages)
    (written,) = [
        each for each in smart.ehr.requests if each.method != "GET" and each.path != "token"
    ]
    assert written.headers["Authorization"] == "Bearer smart-access-token"
    assert QuestionnaireResponse.model_validate_json(written.body).status == "completed"
    assert given(smart.cards(), "esex", WALK)["author"] == "Practitioner/dr-1"


def test_a_correction_amends_the_response_in_the_ehr(smart):
    form = smart.form()
    save(smart.service, form, **{WALK: "250"})
    save(smart.service, form, **{WALK: "400"})
    assert sorted(e["status"] for e in smart.ehr.responses) == ["completed", "entered-in-error"]
    save(smart.service, smart.form(), **{WALK: "100"})
    assert sorted(each["status"] for each in smart.ehr.responses) == [
        "completed",
        "entered-in-error",
        "entered-in-error",
    ]
    assert given(smart.cards(), "esex", WALK)["value"] == 100


def test_where_the_ehr_refuses_the_answers_are_kept_and_the_form_says_so(smart):
    smart.ehr.write_status = 403
    assert "not in the EHR" in text_of(save(smart.service, smart.form(), **{WALK: "250"}))
    assert given(smart.cards(), "esex", WALK)["value"] == 250


def test_where_the_ehr_takes_a_form_but_no_correction_the_correction_still_holds(smart):
    form = smart.form()
    save(smart.service, form, **{WALK: "250"})
    smart.ehr.write_status = 405
    assert "may still show an earlier answer" in text_of(save(smart.service, form, **{WALK: "400"}))
    assert given(smart.cards(), "esex", WALK)["value"] == 400


def test_a_save_whose_reply_was_lost_keeps_what_was_typed_and_is_not_written_twice(smart):
    form, ehr = smart.form(), smart.ehr
    ehr.on["QuestionnaireResponse"] = lambda request: (502, ehr.answer_plainly(request)[1], {})
    failed = save(smart.service, form, **{WALK: "250"})
    assert (failed.status_code, 'value="250"' in failed.text) == (502, True)
    del ehr.on["QuestionnaireResponse"]
    save(smart.service, form, **{WALK: "260"})
    assert (len(ehr.responses), given(smart.cards(), "esex", WALK)["value"]) == (1, 260)


def test_an_answer_that_reached_the_ehr_unseen_can_still_be_withdrawn(smart):
    form, ehr = smart.form(), smart.ehr
    ehr.on["QuestionnaireResponse"] = lambda request: (504, ehr.answer_plainly(request)[1], {})
    save(smart.service, form, **{WALK: "200"})
    del ehr.on["QuestionnaireResponse"]
    save(smart.service, form, do="keep", **{WALK: "200"})
    save(smart.service, form, do="withdraw")
    assert (len(ehr.responses), given(smart.cards(), "esex", WALK)) == (1, {})


def test_an_older_form_can_answer_again_after_a_newer_one_amended_it(smart):
    first = smart.form()
    save(smart.service, first, **{WALK: "400"})
    save(smart.service, smart.form(), **{WALK: "200"})
    save(smart.service, first, **{WALK: "400", "page": "reloaded", f"{WALK}.shown": "200"})
    assert given(smart.cards(), "esex", WALK)["value"] == 400


def test_a_launch_with_no_context_keeps_answers_for_the_tenant_that_saw_the_card(
    smart, start, tmp_path
):
    signer, ehr = Signer(), smart.ehr
    client = signer.client(tmp_path, fhir_servers=[ehr.url], smart={"client_id": "airway"})
    smart.service, ehr.write_status = start(clients=[client]), 403
    call = call_for(smart.chart, server=ehr.url)
    smart.cards = lambda: smart.service.answer(call, token=signer.token(tenant="north"))
    save(smart.service, smart.form(pass_context=False), **{WALK: "250"})
    assert given(smart.cards(), "esex", WALK)["value"] == 250


def test_launches_that_must_not_open_a_form(smart):
    http, used = smart.service.http, smart.callback()
    smart.ehr.resources += copd_patient(patient_id="p2").resources
    assert [http.get(used).status_code, http.get(used).status_code] == [303, 410]
    assert http.get(smart.callback(patient="p2")).status_code == 409
    assert http.get(smart.callback(user="Patient/p1")).status_code == 403
    assert http.get("/smart/launch?iss=https://unlisted.test/fhir&launch=1").status_code == 403


def test_the_smart_token_is_not_readable_in_the_store(smart, tmp_path):
    smart.form()
    assert not any(b"smart-access-token" in path.read_bytes() for path in tmp_path.glob("cds.db*"))
