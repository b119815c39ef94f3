"""Selectors that read the Patient."""

from __future__ import annotations

from cds.chart.times import completed_years
from cds.evidence.evidence import Evidence
from cds.evidence.picking import Picker
from cds.evidence.selectors.base import Selector
from cds.scoring import Choice, Fact, Flag, Input, Number, between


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
    gives = Flag

    def select(self, of: Input, evidence: Evidence) -> Fact:
        patient = evidence.chart.patient
        return Fact(bool(patient.died) and not evidence.is_future(patient.died), (patient.ref,))
