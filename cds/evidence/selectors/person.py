"""Selectors that read the Patient."""

from __future__ import annotations

from collections.abc import Iterable

from cds.chart.encounters import HOSPITAL, CareSetting
from cds.chart.times import DAY, completed_years
from cds.evidence.evidence import Evidence
from cds.evidence.picking import Picker
from cds.evidence.selectors.base import Need, Selector
from cds.scoring import Choice, Fact, Flag, Input, Number, between

_PAPERWORK = 365 * DAY  # encounters are recorded after a death, for its certificate and the like
_IN_PERSON = (*HOSPITAL, CareSetting.AMBULATORY)


class Age(Selector, frozen=True, kw_only=True):
    """In completed years. A birth year alone gives a range."""

    gives = Number

    def select(self, of: Input, evidence: Evidence) -> Fact:
        patient, today = evidence.chart.patient, evidence.at.date()
        if patient.born is None:
            picker = Picker(evidence, self.within)
            answer = self.answered(of, picker)
            if patient.birth_problem:
                picker.set_aside(patient.ref, patient.birth_problem)
                answer = Fact(note=patient.birth_problem) if answer.value is None else answer
            return picker.finish(answer)
        first, last = patient.born
        oldest, youngest = completed_years(first, today), completed_years(last, today)
        return Fact(between(min(max(youngest, 0), oldest), oldest).simplest(), (patient.ref,))


class Sex(Selector, frozen=True, kw_only=True):
    gives = Choice

    def select(self, of: Input, evidence: Evidence) -> Fact:
        patient = evidence.chart.patient
        if patient.sex:
            return Fact(patient.sex, (patient.ref,))
        picker = Picker(evidence)
        return picker.finish(self.answered(of, picker))


class Deceased(Selector, frozen=True, kw_only=True):
    """A date that visits long followed, such as 1970-01-01, is not that of a death."""

    gives = Flag

    def needs(self) -> Iterable[Need]:
        return [Need("Encounter")]

    def select(self, of: Input, evidence: Evidence) -> Fact:
        patient = evidence.chart.patient
        if patient.died is None or evidence.is_future(patient.died):
            return Fact(False, (patient.ref,))
        too_late = patient.died.latest + _PAPERWORK
        seen_since = any(
            each.start and each.start.earliest > too_late and each.setting in _IN_PERSON
            for each in evidence.encounters
        )
        return Fact(not seen_since, (patient.ref,))
