"""Family history."""

from __future__ import annotations

from cds.chart.datatypes import CodeableConcept, Datatype, reader
from cds.chart.fields import Fields, Record, refuse_modifiers
from cds.chart.resources import UNREADABLE, Resource
from cds.chart.times import Moment

_VOID = {"entered-in-error": "entered in error", "health-unknown": "their health is unknown"}


class Relative(Record, gc=False):
    relation: frozenset[str] = frozenset()
    conditions: frozenset[str] = frozenset()
    when: Moment | None = None


class _Condition(Datatype, frozen=True):
    code: CodeableConcept = CodeableConcept()


_read_conditions = reader(list[_Condition], list[_Condition]())


def read_relatives(resources: list[Resource], fields: Fields) -> list[Relative]:
    return [_read(each, fields) for each in resources]


def _read(resource: Resource, fields: Fields) -> Relative:
    problem = fields.whose(resource) or _VOID.get(str(resource.status))
    relative = Relative(resource.ref, problem, False)
    try:
        coded = (fields.terms.read(c.code.coding) for c in _read_conditions(resource.condition))
        relative.conditions = frozenset(concept for each in coded for concept in each.concepts)
        relative.relation = fields.coded[bytes(resource.relationship)].concepts
        relative.when = fields.clock.read(resource.date)
        refuse_modifiers(resource)
    except UNREADABLE as error:
        relative.fail(error)
    return relative
