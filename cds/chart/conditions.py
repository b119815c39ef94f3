"""Conditions: diagnoses, past events and the reasons for visits."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from math import inf

from msgspec import Raw
from msgspec.structs import replace

from cds.chart.datatypes import read_quantity
from cds.chart.fields import SEPARATOR, Fields, Meanings, Record, refuse_modifiers, templates
from cds.chart.patient import YEAR
from cds.chart.resources import UNREADABLE, Resource, present
from cds.chart.statuses import ACTIVE, OVER, UNCONFIRMED, VOID
from cds.chart.terms import UNCODED, Coded
from cds.chart.times import DAY, Moment

_ABOUT_A_RELATIVE = frozenset({"57177007", "family-history"})
_EPIC_REASON_FOR_VISIT = "reason-for-visit"
_OF_A_VISIT = "encounter-diagnosis"
_DAYS_IN = {"a": 365.25, "yr": 365.25, "years": 365.25, "mo": 30.4375, "wk": 7.0, "d": 1.0}


class Condition(Record, gc=False):
    coded: Coded | None = None  # None when even the code cannot be read
    onset: Moment | None = None
    recorded: Moment | None = None
    abated: Moment | None = None
    over: bool = False  # by its status, which is as of the export
    lasts: bool = False  # its abatement is only the end of the visit at which it was noted
    unconfirmed: bool = False
    only_a_reason: bool = False  # why the patient came, which is no diagnosis
    encounter: str | None = None

    @property
    def concepts(self) -> frozenset[str]:
        return (self.coded or UNCODED).concepts


def condition_concepts(resources: Iterable[Resource], fields: Fields) -> set[str] | None:
    """Those of their codes. None if a code or a status cannot be read."""
    known = templates(_read_codes, fields.meanings)
    found = [known[each] for each in set(map(_coded_fields, resources))]
    if any(each.unreadable for each in found):
        return None
    return {concept for each in found for concept in each.concepts}


def _coded_fields(resource: Resource) -> bytes:
    return SEPARATOR.join(
        (resource.verification_status, resource.clinical_status, resource.code, resource.category)
    )


def read_conditions(resources: list[Resource], fields: Fields) -> list[Condition]:
    return [read_condition(each, fields) for each in resources]


def read_condition(resource: Resource, fields: Fields, *, contained: bool = False) -> Condition:
    template = templates(_read_codes, fields.meanings)[_coded_fields(resource)]
    condition: Condition = replace(template, ref=resource.ref)
    if not contained and (whose := fields.whose(resource)):
        condition.disown(whose)
    try:
        refuse_modifiers(resource)
        condition.encounter = fields.encounter[bytes(resource.encounter)]
        condition.recorded = fields.clock.read(resource.recorded_date)
        onset = (resource.onset_date_time, resource.onset_period, resource.onset_age)
        condition.onset = _when(*onset, fields)
        ended = (resource.abatement_date_time, resource.abatement_period, resource.abatement_age)
        condition.abated = _when(*ended, fields)
        if resource.onset_string or resource.abatement_string:
            _read_written_times(condition, resource, fields)
        if (abated := condition.abated) and not condition.over:
            # An end that only repeats the start is not a recovery.
            began = condition.onset or condition.recorded
            condition.lasts |= bool(began and abated.text == began.text)
    except UNREADABLE as error:
        condition.fail(error)
    return condition


def _read_written_times(condition: Condition, resource: Resource, fields: Fields) -> None:
    condition.over |= bool(resource.abatement_string)
    condition.abated = condition.abated or _in_text(resource.abatement_string, fields)
    condition.onset = condition.onset or _in_text(resource.onset_string, fields)
    last = condition.abated or condition.recorded
    if resource.onset_string and not condition.onset and condition.over and last:
        # Such as "some years ago". It was over when it was entered, which is all that is known.
        condition.onset = Moment(-inf, last.latest, "")


def _in_text(text: object, fields: Fields) -> Moment | None:
    """A date, or else the one year that it names."""
    if not isinstance(text, str):
        return None
    with suppress(*UNREADABLE):
        return fields.clock.read(text.strip())
    years = set(YEAR.findall(text))
    return fields.clock.read(years.pop()) if len(years) == 1 else None


def _read_codes(
    meanings: Meanings, verification: bytes, status: bytes, code: bytes, category: bytes
) -> Condition:
    condition = Condition("", None, False)
    try:
        verified, clinical = meanings.status[verification], meanings.status[status]
        if void := (verified | clinical) & VOID.keys():
            condition.problem = VOID[min(void)]
        condition.coded = meanings.coded[code]
        categories = meanings.categories[category]
        if categories & _ABOUT_A_RELATIVE:
            condition.problem = "about a relative"
        condition.only_a_reason = categories == {_EPIC_REASON_FOR_VISIT}
        condition.unconfirmed = bool((verified | clinical) & UNCONFIRMED)
        condition.over = bool(clinical & OVER)
        condition.lasts = (
            bool(clinical & ACTIVE) and not condition.over and _OF_A_VISIT in categories
        )
    except UNREADABLE as error:
        condition.fail(error)
    return condition


def _when(text: object, period: Raw, age: Raw, fields: Fields) -> Moment | None:
    if present(period):
        start, end = fields.period(period)
        return start or end
    if present(age) and fields.patient.born:
        quantity = read_quantity(age)
        days = _DAYS_IN.get(quantity.code or quantity.unit or "")
        if days and quantity.value is not None:
            first, last = (fields.clock.read(day.isoformat()) for day in fields.patient.born)
            assert first and last
            earliest = first.earliest + quantity.value * days * DAY
            latest = last.latest + (quantity.value + 1) * days * DAY
            return Moment(earliest, latest, str(fields.clock.date(earliest).year))
    return fields.clock.read(text)
