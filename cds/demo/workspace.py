"""One chart that is open on the demo page, with the orders and feedback given on it."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from msgspec import convert
from msgspec.json import encode

from cds.chart.files.documents import read_bytes
from cds.chart.files.grouping import group_by_patient
from cds.chart.resources import Entry, Resource, decode_resource
from cds.demo.ehr import hook_call
from cds.demo.prescribing import draft_orders
from cds.errors import InputError
from cds.jsondata import Json
from cds.service.auth.trust import Caller
from cds.service.hooks.calls import HookCall
from cds.service.hooks.feedback import record_feedback
from cds.service.service import Service


class Workspace:
    """It is a client of its own, so two of them share no answer and no override."""

    def __init__(self, service: Service, title: str, content: bytes, at: datetime | None) -> None:
        patients = group_by_patient([read_bytes(content, Path(title))]).patients
        if len(patients) != 1:
            raise InputError(f"{title}: it has {len(patients)} patients, and this page takes one")
        self.id = secrets.token_urlsafe(12)
        self.title, self.at, self.chart = title, at, patients[0]
        self.history: list[str] = []
        self._service, self._caller = service, Caller(f"demo-{self.id}")
        self._shown: dict[str, Json] = {}
        pool = self.chart.pool
        urls = {id(resource): url for url, resource in pool.urls.items()}
        self._entries = [
            Entry(urls.get(id(r)), r) for found in pool.by_type.values() for r in found
        ]

    def cards(self, hook: str, drugs: Sequence[str] = ()) -> list[Json]:
        """`drugs` are the names of those being signed."""
        drafts = decode_resource(encode(draft_orders(drugs, self.chart.patient_id)))
        try:
            call = convert(hook_call(self.chart.patient_id, self.chart.visit_id, hook), HookCall)
        except ValueError as error:
            raise InputError(f"{self.title}: {error}") from None
        call.context.draft_orders = drafts
        # A null key says that the chart, sent whole under another, has no more of that search.
        incomplete = {"Patient", *(gap.resource_type for gap in self.chart.pool.gaps)}
        searches = self._service.site.assessor.mappings.searches_by_hook[hook]
        call.prefetch = {
            each.key: None for each in searches if each.resource_type not in incomplete
        }
        call.prefetch["chart"] = Resource(resource_type="Bundle", entry=[*self._entries])
        cards = self._service.hooks.answer(call, self._caller, self.at)
        self._shown = dict(list(self._shown.items())[-50:]) | {card["uuid"]: card for card in cards}
        return cards

    def respond(self, card_id: str, suggestion_id: str | None, reason_code: str | None) -> None:
        """Accept a suggestion, or else override the card."""
        if not (card := self._shown.pop(card_id, None)):
            return
        item: Json = {"card": card_id, "outcomeTimestamp": self.at or datetime.now(UTC)}
        if accepted := next(
            (s for s in card.get("suggestions", ()) if s["uuid"] == suggestion_id), None
        ):
            order = {**accepted["actions"][0]["resource"], "id": str(uuid4())}
            order["authoredOn"] = item["outcomeTimestamp"]
            self._entries.append(Entry(resource=decode_resource(encode(order))))
            item |= {"outcome": "accepted", "acceptedSuggestions": [{"id": suggestion_id}]}
            self.history.append(f"Accepted: {accepted['label']}. A draft order is on the chart.")
        elif reason := next((r for r in card["overrideReasons"] if r["code"] == reason_code), None):
            item |= {"outcome": "overridden", "overrideReason": {"reason": reason}}
            stays = (
                "A critical card always shows."
                if card["indicator"] == "critical"
                else "It stays away until it changes."
            )
            self.history.append(f"Overridden: {reason['display']}. {stays}")
        else:
            return
        record_feedback(encode({"feedback": [item]}), self._caller.id, self._service.store, self.at)
