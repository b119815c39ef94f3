"""Selectors for spirometry. They keep phases apart, and use no test from an exacerbation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from cds.chart.readings import Reading
from cds.instruments import gli
from cds.instruments.spirometry import FEV1
from cds.mapping.evidence import Evidence
from cds.mapping.exacerbations import EXACERBATIONS
from cds.mapping.lung_tests import (
    ACUTE,
    POST,
    PRE,
    UNSTATED,
    VOLUME_CONCEPTS,
    VOLUMES,
    LungTest,
    LungTests,
    in_exacerbation,
)
from cds.mapping.picking import Picker
from cds.mapping.selectors.base import Need, Selector, allow_for_gaps
from cds.mapping.selectors.body import age_on, derived, height_for, predicted
from cds.mapping.selectors.hospital import hospital_needs
from cds.mapping.selectors.measurement import Measurement
from cds.mapping.units import scaled
from cds.mapping.values import Candidate
from cds.mapping.windows import Window
from cds.scoring import UNKNOWN, Fact, Input, Number

_PHASES = {"pre": PRE, "post": POST}


def _test_needs(window: Window | None) -> list[Need]:
    volumes = Need("Observation", tuple(concept for concept, _ in VOLUMES.values()), window)
    return [volumes, Need("Observation", ("height",)), *hospital_needs(*EXACERBATIONS)]


class Spirometry(Selector, frozen=True, kw_only=True):
    """A value of the latest test, or of the latest from before and after a bronchodilator."""

    gives = Number

    value: Literal["fev1", "fvc", "age", "height"]
    paired: Literal["pre", "post", "predicted"] | None = None

    def needs(self) -> Iterable[Need]:
        return _test_needs(self.within)

    def inputs_used(self) -> Iterable[str]:
        return ["sex"]

    def clues(self) -> Iterable[str]:
        return VOLUME_CONCEPTS

    def select(self, of: Input, evidence: Evidence) -> Fact:
        tests = LungTests.of(evidence, self.within)
        test = tests.latest_pair() if self.paired else tests.latest()
        if self.value == "age":
            return self._age(of, test, evidence)
        if self.value == "height":
            return height_for(test.when, evidence) if test else UNKNOWN
        if self.paired == "predicted":
            return self._predicted(of, self.value, test, evidence) if test else UNKNOWN
        fact = self._volume(test) if test else tests.unused
        picker = Picker(evidence)
        for each in tests.unused.set_aside:
            picker.set_aside(each.source, each.reason)
        return picker.finish(allow_for_gaps(fact, picker, VOLUME_CONCEPTS))

    def _volume(self, test: LungTest) -> Fact:
        if self.paired:
            return test.volumes.get((self.value, _PHASES[self.paired]), UNKNOWN)
        fact = test.volume(self.value, test.phase)
        if fact.value is None:
            return fact
        return replace(fact, note=fact.note or test.phase or None)

    def _answer_for(self, of: Input, test: LungTest, evidence: Evidence) -> Fact:
        answer = self.answered(of, Picker(evidence, self.within))
        return answer if (answer.date or "") >= test.day else UNKNOWN

    def _age(self, of: Input, test: LungTest | None, evidence: Evidence) -> Fact:
        if test is None:
            return UNKNOWN
        if age := age_on(test.when, evidence):
            return Fact(age.simplest(), (evidence.chart.patient.ref,))
        answer, problem = self._answer_for(of, test, evidence), evidence.chart.patient.birth_problem
        return Fact(note=problem) if answer.value is None and problem else answer

    def _predicted(
        self, of: Input, measure: gli.Measure, test: LungTest, evidence: Evidence
    ) -> Fact:
        answer = self._answer_for(of, test, evidence)
        return answer if answer.value is not None else predicted(measure, test.when, evidence)


class StableSpirometry(Measurement, frozen=True, kw_only=True):
    """A reported value or, from a newer test in the same phase, one derived from its volumes."""

    derive: Literal["percent_predicted", "ratio"]

    def needs(self) -> Iterable[Need]:
        return [*super().needs(), *_test_needs(self.within)]

    def inputs_used(self) -> Iterable[str]:
        return [*super().inputs_used(), "sex"]

    def clues(self) -> Iterable[str]:
        return (*super().clues(), *VOLUME_CONCEPTS)

    def read(self, of: Input, evidence: Evidence, reading: Reading) -> Candidate:
        if in_exacerbation(reading, reading.when, evidence):
            return Candidate(reading, problem=ACUTE)
        return super().read(of, evidence, reading)

    def _pick(self, of: Input, picker: Picker, concepts: Sequence[str]) -> Fact:
        reported = super()._pick(of, picker, concepts)
        phase = UNSTATED if concepts is self.fallback else POST
        tests = LungTests.of(picker.evidence, self.within)
        for each in tests.unused.set_aside:
            picker.set_aside(each.source, each.reason)
        for test in tests.tests:
            if test.day <= (reported.date or ""):
                break
            if ("fev1", phase) not in test.volumes:
                continue
            fact = self._derive(of, test, phase, picker)
            if fact.value is None and phase == POST:
                unphased = self._pick(of, picker, self.fallback)
                if unphased.value is not None and (unphased.date or "") >= test.day:
                    return UNKNOWN  # the fallback has this very test, or a newer one
            return fact
        return reported if tests.tests or reported.recorded else Fact(note=tests.unused.note)

    def _allow_for_gaps(self, of: Input, fact: Fact, picker: Picker) -> Fact:
        """A newer test may be among the volumes that were not fetched."""
        allowed = super()._allow_for_gaps(of, fact, picker)
        return allow_for_gaps(fact, picker, VOLUME_CONCEPTS) if allowed is fact else allowed

    def _derive(self, of: Input, test: LungTest, phase: str, picker: Picker) -> Fact:
        fev1 = test.volumes["fev1", phase]
        if fev1.value is None or fev1.span is None:
            return Fact(date=test.day, note=fev1.note)
        if self.derive == "ratio":
            other, scale = test.volume("fvc", phase), 1
        else:
            other, scale = predicted("fev1", test.when, picker.evidence), 100
        if other.value is None or other.span is None:
            picker.set_aside(fev1.source[0], other.note or "it has no FVC", test.when)
            return Fact(date=test.day, note=other.note, gap=other.gap)
        basis = f" predicted by {other.note}" if self.derive == "percent_predicted" else ""
        note = f"{FEV1.show(fev1.value)} of {FEV1.show(other.value)}{basis}"
        return derived(of, scaled(fev1.span.over(other.span), scale), note, fev1, other)
