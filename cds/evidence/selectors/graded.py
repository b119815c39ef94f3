"""Selectors for values that charts record on another scale, or as a code."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec import field
from msgspec.structs import replace

from cds.chart.amounts import Amount
from cds.chart.readings import Reading
from cds.chart.resources import UNREADABLE
from cds.chart.terms import Coded, recorded_as
from cds.evidence.evidence import Evidence
from cds.evidence.picking import Picker
from cds.evidence.selectors.base import (
    Need,
    newer,
    with_gaps,
)
from cds.evidence.selectors.history import usable_conditions
from cds.evidence.selectors.measurement import Measurement
from cds.evidence.values import Candidate, read_candidate
from cds.history.exacerbations import IN_STAY
from cds.scoring import UNKNOWN, Fact, Flag, Input, Number, Span


class Graded(Measurement, frozen=True, kw_only=True):
    """A measurement that a code may also give, or that comes on more than one scale."""

    gives = Input

    # a concept whose code is itself the value: that value
    grades: dict[str, str] = field(default_factory=dict)
    # the same, for a concept that only Conditions have
    diagnoses: dict[str, str] = field(default_factory=dict)
    # a diagnosis too loose to give its value: it only unsettles an older one that differs
    suggestions: dict[str, str] = field(default_factory=dict)
    # a concept on a shifted scale: what to add
    offsets: dict[str, float] = field(default_factory=dict)
    # a concept of another quantity: its table of units
    tables: dict[str, str] = field(default_factory=dict)
    # a number that gives the value too, if it is newer
    from_input: str = ""
    # each of its values that does: the value that it gives, or the options "a or b"
    from_values: dict[str, str] = field(default_factory=dict)

    def needs(self) -> Iterable[Need]:
        listed = Need("Condition", (*self.diagnoses, *self.suggestions))
        return [Need("Observation", self._concepts(), self.within), listed]

    def follows_from(self) -> Iterable[str]:
        return filter(None, [self.from_input])

    def _concepts(self) -> tuple[str, ...]:
        return (*self.concepts, *self.grades, *self.offsets, *self.tables)

    def _tiers(self, of: Input) -> list[Sequence[str]]:
        return [(*self._concepts(), recorded_as(of.id)), self.fallback]

    def _pick(self, of: Input, picker: Picker, concepts: Sequence[str]) -> Fact:
        fact = super()._pick(of, picker, concepts)
        if picker.evidence.has_conditions(grades := self.grades | self.diagnoses):
            listed = self._from_conditions(of, picker, grades)
            fact = listed if (listed.date or "") > (fact.date or "") else fact
        if fact.value is not None and picker.evidence.has_conditions(self.suggestions):
            hint = self._from_conditions(of, picker, self.suggestions)
            if (hint.date or "") > (fact.date or "") and hint.value != fact.value:
                fact = Fact(date=hint.date, note="a later diagnosis suggests otherwise")
        if not self.from_input:
            return fact
        derived = self._from_number(of, picker.evidence)
        # Several options can overturn an older grade, but are no grade by themselves.
        if isinstance(derived.value, frozenset) and fact.value in (None, *derived.value):
            return fact
        return newer(fact, derived)

    def read(self, of: Input, evidence: Evidence, reading: Reading) -> Candidate:
        concepts = reading.coded.concepts
        if not reading.problem and (graded := self._coded(of, evidence, reading)):
            return graded
        if isinstance(of, Number) and concepts.isdisjoint(self.concepts):
            for concept in concepts & self.offsets.keys():
                return _shifted(of, self.offsets[concept], concept, evidence, reading)
            for concept in concepts & self.tables.keys():
                candidate = read_candidate(reading, of, evidence, self.tables[concept])
                amount = candidate.value is not None and evidence.chart.readings.value(reading.part)
                written = ""
                if isinstance(amount, Amount):
                    written = f" {amount.span} {amount.code or amount.text}"
                return replace(candidate, note=f"from {concept}{written[:40]}")
        candidate = super().read(of, evidence, reading)
        if candidate.blocks and reading.part is not reading.resource and not reading.from_form:
            # A detail, such as packs a day, does not hide the grade of the record that holds it.
            whole = replace(reading, part=reading.resource)
            candidate.blocks = not self._coded(of, evidence, whole)
        return candidate

    def _coded(self, of: Input, evidence: Evidence, reading: Reading) -> Candidate | None:
        try:
            value = evidence.chart.readings.value(reading.part)
        except UNREADABLE:
            return None
        coded = value if isinstance(value, Coded) else reading.coded
        grades = self._grades(coded.concepts)
        if not grades:
            return None
        if value is False:
            return Candidate(reading, problem="it says only what the value is not")
        if isinstance(value, str) or (isinstance(value, Amount) and isinstance(of, Flag)):
            return Candidate(reading, problem="its value may contradict its code", blocks=True)
        if len(grades) > 1:
            return Candidate(reading, problem="its codes disagree", blocks=True)
        return Candidate(reading, of.parse(grades.pop()), note=self._scale(of, coded.concepts))

    def _grades(self, concepts: frozenset[str]) -> set[str]:
        return {self.grades[concept] for concept in concepts & self.grades.keys()}

    def _scale(self, of: Input, concepts: frozenset[str]) -> str | None:
        """Names a grade of another scale, such as "from MRC grade 3"."""
        scale, is_grade, grade = min(concepts & self.grades.keys(), default="").partition("_grade_")
        if not is_grade or of.id.startswith(scale):
            return None
        return f"from {scale.replace('mrc', 'MRC')} grade {grade}"

    def _from_conditions(self, of: Input, picker: Picker, values: dict[str, str]) -> Fact:
        evidence, found = picker.evidence, []
        for condition in usable_conditions(picker, values):
            when = evidence.date_of(condition)
            if self.stable and evidence.exacerbation_stays.hold(when, condition.encounter):
                picker.set_aside(condition.ref, IN_STAY, when)
            elif when and not picker.outside_window(when) and not evidence.had_resolved(condition):
                found.append((when, condition))
        if not found:
            return UNKNOWN
        last = max((when for when, _ in found), key=lambda when: (when.earliest, when.text))
        tied = [condition for when, condition in found if when.latest >= last.earliest]
        grades = {values[concept] for each in tied for concept in each.concepts & values.keys()}
        day = evidence.chart.clock.day(last)
        if gaps := evidence.chart.gaps("Condition", values):
            return with_gaps(Fact(date=day), gaps)
        if len(grades) > 1:
            return Fact(date=day, note="the problem list disagrees with itself")
        sources = tuple(sorted({each.ref for each in tied}))
        note = self._scale(of, tied[0].concepts)
        return Fact(of.parse(grades.pop()), sources, day, note=note)

    def _from_number(self, of: Input, evidence: Evidence) -> Fact:
        number = evidence.fact_named(self.from_input)
        if number.value is None:
            return UNKNOWN
        source = evidence.selectors.inputs[self.from_input]
        shown = source.show(number.value)
        if shown not in self.from_values:
            return UNKNOWN
        options = self.from_values[shown].split(" or ")
        value = frozenset(options) if len(options) > 1 else of.parse(options[0])
        note = f"from {source.label} {shown}"
        return replace(number, value=value, note=note, set_aside=())


def _shifted(of: Number, by: float, scale: str, evidence: Evidence, reading: Reading) -> Candidate:
    own_scale = replace(of, plausible=of.plausible + Span.of(-by))
    candidate = read_candidate(reading, own_scale, evidence)
    if isinstance(candidate.value, float | int | Span):
        candidate.note = f"from {scale.upper()} {own_scale.show(candidate.value)}"
        candidate.value = (Span.of(candidate.value) + Span.of(by)).simplest()
    return candidate
