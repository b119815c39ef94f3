"""Procedures: ventilation, rehabilitation, palliative care and tests that were done."""

from __future__ import annotations

from cds.chart.fields import Fields, Record, refuse_modifiers
from cds.chart.resources import UNREADABLE, Resource
from cds.chart.times import Moment

_VOID = {
    "entered-in-error": "entered in error",
    "not-done": "not done",
    "preparation": "not yet begun",
}


class Procedure(Record, gc=False):
    status: str
    concepts: frozenset[str] = frozenset()
    start: Moment | None = None
    end: Moment | None = None
    encounter: str | None = None
    reasons: frozenset[str] = frozenset()


def read_procedure(resource: Resource, fields: Fields) -> Procedure:
    status = str(resource.status)
    procedure = Procedure(resource.ref, fields.whose(resource) or _VOID.get(status), False, status)
    try:
        procedure.concepts = fields.coded[bytes(resource.code)].concepts
        if procedure.concepts:
            start, procedure.end = fields.period(resource.performed_period)
            procedure.start = start or fields.clock.read(resource.performed_date_time)
            procedure.encounter = fields.encounter[bytes(resource.encounter)]
            reasons = fields.coded_list[bytes(resource.reason_code)]
            procedure.reasons = frozenset(name for each in reasons for name in each.concepts)
            refuse_modifiers(resource)
    except UNREADABLE as error:
        procedure.fail(error)
    return procedure
