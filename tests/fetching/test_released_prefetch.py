"""The queries that sites typed in for 0.1.0 still serve."""

from urllib.parse import parse_qs, urlsplit

from cds.demo.patients import demo_patients
from tests.fetching.prefetching import RELEASED, prefetched_by
from tests.support.charts import AT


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
