"""Plays the EHR: builds the hook call for a chart, and sends it to a service in this process."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from cds.demo.builder import bundle
from cds.errors import InputError
from cds.fhir.addresses import BaseUrl
from cds.jsondata import Json, without_empty
from cds.service.app import create_app
from cds.service.options import Options

IN_MEMORY = "sqlite://"
USER = "Practitioner/demo"
_DEADLINE_SECONDS = 30  # public sandboxes are slow


def hook_call(patient_id: str, visit_id: str | None = None, hook: str = "patient-view") -> Json:
    context = without_empty(userId=USER, patientId=patient_id, encounterId=visit_id)
    return {"hook": hook, "hookInstance": str(uuid4()), "context": context}


def prefetch(resources: Iterable[Json], templates: dict[str, str]) -> Json:
    """Answer every template. The service pools by type, so a type's first search gets all of it."""
    unsent: dict[str, list[Json]] = {}
    for resource in resources:
        unsent.setdefault(resource["resourceType"], []).append(resource)
    answers = {"patient": unsent["Patient"][0]}
    for key, template in templates.items():
        kind, is_search, _ = template.partition("?")
        if is_search:
            answers[key] = bundle(unsent.pop(kind, []), "searchset")
    return answers


class LocalService:
    """It opens no port, and keeps nothing on disk."""

    def __init__(self, at: datetime, config: Path | None = None, *servers: BaseUrl) -> None:
        options = Options(
            config=config,
            no_auth=True,
            allow_fhir=servers,
            at=at,
            database=IN_MEMORY,
            deadline_seconds=_DEADLINE_SECONDS,
        )
        app = create_app(options)
        self._client = app.test_client()
        # All of them, even under a lean prefetch, since a demo patient is on no server.
        searches = app.extensions["cds"].site.assessor.mappings.searches
        self.templates: dict[str, str] = {each.key: each.template for each in searches}

    def cards(self, call: Json) -> list[Json]:
        response = self._client.post(f"/cds-services/respiratory-{call['hook']}", json=call)
        if response.status_code != 200:
            raise InputError(response.get_json()["issue"][0]["diagnostics"])
        cards: list[Json] = response.get_json()["cards"]
        for card in cards:
            card.pop("links", None)  # nothing is listening at them
        return cards
