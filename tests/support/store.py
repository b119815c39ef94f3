"""Puts things in a service's store, and reads them back through the commands."""

import json

from tests.support.service import call_for


def printed(cds, service, *words):
    done = cds(*words, "--config", service.config, "--json")
    assert done.exit_code == 0, done.output
    return [json.loads(line) for line in done.stdout.splitlines()]


def answer_walk(service, chart, metres, **options):
    (card,) = service.answer(
        call_for(chart, service.templates, options.pop("server", None)), **options
    )
    form = service.http.get(card["links"][0]["url"]).location
    assert service.http.post(form, data={"six_minute_walk": metres}).status_code == 303
    return form
