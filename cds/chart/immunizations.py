"""Vaccines that were given."""

from __future__ import annotations

from cds.chart.fields import Fields, Record, refuse_modifiers
from cds.chart.resources import UNREADABLE, Resource
from cds.chart.times import Moment

_VOID = {"entered-in-error": "entered in error", "not-done": "not given"}


class Immunization(Record, gc=False):
    concepts: frozenset[str] = frozenset()
    given: Moment | None = None


def read_immunization(resource: Resource, fields: Fields) -> Immunization:
    void = "a subpotent dose" if resource.is_subpotent is True else _VOID.get(str(resource.status))
    dose = Immunization(resource.ref, fields.whose(resource) or void, False)
    try:
        dose.concepts = fields.coded[bytes(resource.vaccine_code)].concepts
        if dose.concepts:
            dose.given = fields.clock.read(resource.occurrence_date_time)
            refuse_modifiers(resource)
    except UNREADABLE as error:
        dose.fail(error)
    return dose
