"""What it takes to find and call a patient. A field that cannot be read is left empty."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from cds.chart.datatypes import (
    CodeableConcept,
    Datatype,
    Period,
    Reference,
    read_references,
    reader,
)
from cds.chart.patient import name_of
from cds.chart.pool import Pool
from cds.chart.resources import UNREADABLE, Resource


class _Identifier(Datatype, frozen=True):
    use: str | None = None
    type: CodeableConcept | None = None
    value: str | int | None = None


class _Telecom(Datatype, frozen=True):
    system: str | None = None
    value: str | int | None = None
    use: str | None = None
    rank: int | None = None
    period: Period | None = None


class _Participant(Datatype, frozen=True):
    individual: Reference | None = None


_read_identifiers = reader(list[_Identifier], list[_Identifier]())
_read_telecoms = reader(list[_Telecom], list[_Telecom]())
_read_participants = reader(list[_Participant], list[_Participant]())
_RECORD_NUMBER = ("mrn", "medical record number")  # as text, where the type has no code


def record_number(patient: Resource) -> str:
    """Only an identifier marked as one, since another could be a social security number."""
    with suppress(*UNREADABLE):
        for each in _read_identifiers(patient.identifier):
            kind = each.type or CodeableConcept()
            is_one = "MR" in kind.codes or (kind.text or "").casefold() in _RECORD_NUMBER
            if is_one and each.value and each.use != "old":
                return str(each.value)
    return ""


def phone(patient: Resource, today: str) -> str:
    """The most preferred that is still in use."""
    with suppress(*UNREADABLE):
        usable = [
            each
            for each in _read_telecoms(patient.telecom)
            if each.system in ("phone", "sms") and each.value and each.use != "old"
            if not (end := each.period and each.period.end) or end[:10] >= today[: len(end[:10])]
        ]
        usable.sort(key=lambda each: (each.rank or 1 << 30, each.use not in ("mobile", "home")))
        return str(usable[0].value) if usable else ""
    return ""


def clinician(patient: Resource, visits: Iterable[Resource], pool: Pool) -> str:
    """The patient's own clinician or, failing that, the first that `visits` name."""
    with suppress(*UNREADABLE):
        for each in read_references(patient.general_practitioner):
            if name := _name(each, patient, pool):
                return name
    for visit in visits:
        with suppress(*UNREADABLE):
            for who in filter(None, (e.individual for e in _read_participants(visit.participant))):
                is_staff = "RelatedPerson" not in (who.reference or "")
                if is_staff and (name := _name(who, visit, pool)):
                    return f"{name} (last seen by)"
    return ""


def _name(reference: Reference, holder: Resource, pool: Pool) -> str:
    if reference.display:
        return reference.display
    found = pool.follow(reference, "Practitioner", holder)
    return (found and name_of(found)) or reference.reference or ""
