"""Opens, reads and saves the form, without a browser."""

import re
from html import unescape

import requests

from tests.support.service import assessment_in, call_for
from tests.support.smart import SmartEhr

WALK = "six_minute_walk"


def evidence_page(service, card):
    (link,) = [each for each in card["links"] if each["label"] == "See the evidence"]
    return service.http.get(link["url"], follow_redirects=True)


def open_form(service, chart, **options):
    return service.http.get(service.cards(chart, **options)[0]["links"][0]["url"]).location


def text_of(response):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def save(service, form, **typed):
    return service.http.post(form, data=typed, follow_redirects=True)


def given(cards, instrument, name):
    return assessment_in(cards, instrument).get("inputs", {}).get(name, {})


class Launcher:
    """A service, and an EHR that launches its form for one chart."""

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
