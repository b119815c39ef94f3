"""Encounters: their setting, times and reasons."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from enum import Enum
from math import inf
from typing import Annotated

from msgspec import Meta, Raw, Struct, field
from msgspec.json import Decoder
from msgspec.structs import replace

from cds.chart.conditions import Condition, read_condition
from cds.chart.datatypes import CodeableConcept, Datatype, Reference, read_references, reader
from cds.chart.fields import APART, Fields, Meanings, Record, kinds, refuse_modifiers
from cds.chart.patient import Patient
from cds.chart.resources import UNREADABLE, Resource, decode_resources
from cds.chart.terms import Coded
from cds.chart.times import Moment

_VOID = {"entered-in-error": "entered in error", "cancelled": "cancelled"}


class CareSetting(Enum):
    """The value is the concept whose codes mean it."""

    INPATIENT = "encounter_inpatient"
    OBSERVATION = "encounter_observation"
    EMERGENCY = "encounter_emergency"
    SHORT_STAY = "encounter_short_stay"
    AMBULATORY = "encounter_ambulatory"
    OTHER = "encounter_other"


WARD = (CareSetting.INPATIENT, CareSetting.OBSERVATION)
_SETTINGS = {setting.value: setting for setting in CareSetting}


class Role(Enum):
    REASON = "reason"
    SECONDARY = "secondary"
    COMORBIDITY = "comorbidity"


class ListedDiagnosis(Struct, frozen=True):
    role: Role
    target: str | Condition | None  # a reference, or a contained Condition


class Phase(Struct, frozen=True):
    setting: CareSetting | None
    start: Moment | None
    end: Moment | None


class Encounter(Record, gc=False):
    status: str = ""
    start: Moment | None = None
    end: Moment | None = None
    setting: CareSetting | None = None  # None when the class is not mapped
    reasons: Sequence[Coded] = ()
    types: Sequence[Coded] = ()
    concepts: frozenset[str] = frozenset()  # of the reasons and types
    diagnoses: Sequence[ListedDiagnosis] = ()
    history: Sequence[Phase] = ()
    part_of: str | None = None


class _Diagnosis(Datatype, frozen=True):
    condition: Reference = Reference()
    use: CodeableConcept = CodeableConcept()
    rank: int = 1


class _ClassHistory(Struct):
    class_: Raw = field(default_factory=Raw, name="class")
    period: Raw = field(default_factory=Raw)


class _ExactPeriod(Struct, gc=False):
    start: Annotated[datetime, Meta(tz=True)]
    end: Annotated[datetime, Meta(tz=True)]


_read_diagnoses = reader(list[_Diagnosis], list[_Diagnosis]())
_read_history = reader(list[_ClassHistory], list[_ClassHistory]())
_read_exact_period = Decoder(_ExactPeriod).decode


class Encounters:
    """Most are routine visits: under a day, not on a ward, and for no reason that we know.

    Those are checked at once, but read only when they are asked for.
    """

    def __init__(self, fields: Fields, patient: Patient) -> None:
        self._fields, self._patient = fields, patient
        self.unusual: list[Encounter] = []
        self._routine: list[tuple[float, Resource, Encounter]] = []  # its end, and its kind
        known = kinds(_read_kind, fields.meanings)
        subject, is_own = None, False
        for r in fields.pool.current("Encounter"):
            kind, is_plain = known[APART.join((r.class_, r.reason_code, r.type))]
            if r.subject != subject:
                subject, is_own = r.subject, bool(r.subject) and not fields.whose(r)
            if is_plain and is_own and (end := _end_if_routine(r)):
                self._routine.append((end, r, kind))
            else:
                self.unusual.append(self._read(r, kind))

    def __iter__(self) -> Iterator[Encounter]:
        return iter(self.since(-inf))

    def since(self, time: float, refs: Iterable[str] = ()) -> list[Encounter]:
        """All but the routine visits that ended before a time and are not among `refs`."""
        ids = {ref.removeprefix("Encounter/") for ref in refs}
        return self.unusual + [
            self._read(r, kind) for end, r, kind in self._routine if end >= time or r.id in ids
        ]

    def _read(self, r: Resource, kind: Encounter) -> Encounter:
        encounter = replace(kind, ref=r.ref, status=str(r.status))
        if void := _VOID.get(encounter.status):
            encounter.problem, encounter.unreadable = void, False
        elif whose := self._fields.whose(r):
            encounter.disown(whose)
        try:
            encounter.start, encounter.end = self._fields.period(r.period)
            if r.diagnosis or r.reason_reference:
                encounter.diagnoses = _diagnoses(r, self._fields, self._patient)
            if r.part_of or r.class_history or r.modifier_extension:
                _read_rare_fields(r, encounter, self._fields)
        except UNREADABLE as error:
            encounter.fail(error)
        return encounter


def _end_if_routine(r: Resource) -> float | None:
    if r.diagnosis or r.reason_reference or r.part_of or r.class_history or r.modifier_extension:
        return None
    try:
        period = _read_exact_period(r.period)
    except UNREADABLE:
        return None
    is_brief = (period.end - period.start).days == 0
    return period.end.timestamp() if is_brief and type(r.id) is str else None


def _read_kind(
    meanings: Meanings, class_: bytes, reasons: bytes, types: bytes
) -> tuple[Encounter, bool]:
    """With whether an encounter of this kind can be routine."""
    kind = Encounter("", None, False)
    try:
        kind.reasons, kind.types = meanings.coded_list[reasons], meanings.coded_list[types]
        coded = (*kind.reasons, *kind.types)
        kind.concepts = frozenset(concept for each in coded for concept in each.concepts)
        # A local class such as Epic's "Discharge" may leave the setting to Encounter.type.
        kind.setting = _setting(meanings.encounter_class[class_]) or _setting(*kind.types)
    except UNREADABLE as error:
        kind.fail(error)
    return kind, not (kind.problem or kind.concepts or kind.setting in WARD)


def _read_rare_fields(resource: Resource, encounter: Encounter, fields: Fields) -> None:
    refuse_modifiers(resource)
    encounter.part_of = fields.encounter[bytes(resource.part_of)]
    classes = fields.meanings.encounter_class
    encounter.history = [
        Phase(_setting(classes[bytes(phase.class_)]), *fields.period(phase.period))
        for phase in _read_history(resource.class_history)
    ]


def _setting(*codes: Coded) -> CareSetting | None:
    for concept, setting in _SETTINGS.items():
        for coded in codes:
            if concept in coded.concepts:
                return setting
    return None


def _diagnoses(resource: Resource, fields: Fields, patient: Patient) -> list[ListedDiagnosis]:
    contained = {
        f"#{inner.id}": read_condition(inner, fields, patient, contained=True)
        for inner in (resource.contained and decode_resources(resource.contained)) or ()
        if inner.resource_type == "Condition"
    }
    for condition in contained.values():
        condition.ref = resource.ref
    listed = [(Role.REASON, each) for each in read_references(resource.reason_reference)]
    for each in _read_diagnoses(resource.diagnosis):
        role = Role.REASON if each.rank <= 1 else Role.SECONDARY
        listed.append((Role.COMORBIDITY if "CM" in each.use.codes else role, each.condition))
    targets = ((role, fields.pool.resolve(reference, "Condition")) for role, reference in listed)
    return [ListedDiagnosis(role, contained.get(target or "", target)) for role, target in targets]
