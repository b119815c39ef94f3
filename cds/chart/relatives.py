"""Family history."""

from __future__ import annotations

from cds.chart.datatypes import CodeableConcept, Datatype, reader
from cds.chart.fields import Fields, Record, refuse_modifiers
from cds.chart.resources import UNREADABLE, Resource
from cds.chart.statuses import ACTIVE, OVER
from cds.chart.times import Moment

_VOID = {"entered-in-error": "entered in error", "health-unknown": "their health is unknown"}
# Oracle lists what was asked about, and says in modifier extensions whether the relative has it.
_AFFIRMING = {
    "condition-result": ("10828004",),  # positive
    "condition-lifecycle-status": (*ACTIVE, *OVER),
}


class Relative(Record, gc=False):
    relation: frozenset[str] = frozenset()
    conditions: frozenset[str] = frozenset()
    qualified: frozenset[str] = frozenset()  # those that it lists and does not affirm
    when: Moment | None = None


class _Extension(Datatype, frozen=True):
    url: str = ""
    value_codeable_concept: CodeableConcept = CodeableConcept()

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    @property
    def affirms(self) -> bool:
        return not self.value_codeable_concept.codes.isdisjoint(_AFFIRMING.get(self.name, ()))


class _Condition(Datatype, frozen=True):
    code: CodeableConcept = CodeableConcept()
    extension: tuple[_Extension, ...] | None = None
    modifier_extension: tuple[_Extension, ...] | None = None

    @property
    def is_affirmed(self) -> bool:
        known = (each for each in self.extension or () if each.name in _AFFIRMING)
        return all(each.affirms for each in (*(self.modifier_extension or ()), *known))


_read_conditions = reader(list[_Condition], list[_Condition]())


def read_relative(resource: Resource, fields: Fields) -> Relative:
    problem = fields.whose(resource) or _VOID.get(str(resource.status))
    relative = Relative(resource.ref, problem, False)
    try:
        for each in _read_conditions(resource.condition):
            concepts = fields.terms.read(each.code.coding).concepts
            if each.is_affirmed:
                relative.conditions |= concepts
            else:
                relative.qualified |= concepts
        relative.relation = fields.coded[bytes(resource.relationship)].concepts
        relative.when = fields.clock.read(resource.date)
        refuse_modifiers(resource)
    except UNREADABLE as error:
        relative.fail(error)
    return relative
