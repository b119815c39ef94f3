"""Cards in the shape that CDS Hooks gives them."""

from __future__ import annotations

from collections.abc import Mapping
from uuid import uuid4

from fhir.resources.R4B.servicerequest import ServiceRequest

from cds.cards import Card, Suggestion
from cds.cards.overrides import OVERRIDE_REASONS, OVERRIDE_SYSTEM, TOPIC_SYSTEM
from cds.errors import InputError
from cds.jsondata import Json, without_empty
from cds.mapping.schema import Order
from cds.service.calls import Context

ASSESSMENTS, ALERT = "airway-cds.assessments", "airway-cds.alert"
_OVERRIDES = [
    {"system": OVERRIDE_SYSTEM, "code": code, "display": display}
    for code, display in OVERRIDE_REASONS.items()
]


class CardWriter:
    def __init__(self, orders: Mapping[str, Order]) -> None:
        self._drafts = {name: _draft(name, order) for name, order in orders.items()}

    def write(self, card: Card, context: Context) -> Json:
        lead = card.assessments[0].instrument if card.assessments else None
        suggestions = [self._suggestion(each, context) for each in card.suggestions]
        source: Json = {"label": "Airway CDS"}
        if lead and lead.url:
            source["url"] = lead.url
        source["topic"] = {
            "system": TOPIC_SYSTEM,
            "code": card.topic_code,
            "display": card.topic_label,
        }
        written = {
            "uuid": str(uuid4()),
            "summary": card.summary,
            "indicator": card.indicator,
            "detail": card.detail,
            "source": source,
            "overrideReasons": _OVERRIDES,
        }
        if suggestions:
            # "any" is the only behaviour that Epic takes.
            written |= {"suggestions": suggestions, "selectionBehavior": "any"}
        extension: Json = (
            {ASSESSMENTS: [each.to_json() for each in card.assessments]} if lead else {}
        )
        if card.alert:
            extension[ALERT] = card.alert.to_json()
        if extension:
            written["extension"] = extension
        return written

    def _suggestion(self, suggestion: Suggestion, context: Context) -> Json:
        order = suggestion.order
        resource = self._drafts[suggestion.order_id] | {
            "subject": {"reference": f"Patient/{context.patient_id}"}
        }
        if context.encounter_id:
            resource["encounter"] = {"reference": f"Encounter/{context.encounter_id}"}
        # Epic shows the action's description in place of the label.
        action = {"type": "create", "description": order.label, "resource": resource}
        return {"uuid": str(uuid4()), "label": order.label, "actions": [action]}


def _draft(name: str, order: Order) -> Json:
    """Built and validated once. A call only fills in the patient and the encounter."""
    coding = without_empty(
        system=order.code.system, code=order.code.code, display=order.code.display
    )
    fields = without_empty(
        status="draft",
        intent="proposal",
        code={"coding": [coding], "text": order.label},
        subject={"reference": "Patient/placeholder"},
        note=order.caution and [{"text": order.caution}],
    )
    try:
        draft: Json = ServiceRequest.model_validate(fields).model_dump(mode="json")
    except ValueError as error:
        raise InputError(f"orders.{name}: it makes no valid ServiceRequest: {error}") from None
    return draft
