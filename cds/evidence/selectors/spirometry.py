"""Selectors for spirometry. They keep phases apart, and use no test from an exacerbation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Literal

from msgspec.structs import replace

from cds.chart.readings import Reading
from cds.chart.times import ANY_TIME, days_of
from cds.evidence.evidence import Evidence
from cds.evidence.lung_tests import (
    ACUTE,
    POST,
    PRE,
    UNSTATED,
    VOLUME_CONCEPTS,
    VOLUMES,
    Key,
    LungTest,
    LungTests,
    in_exacerbation,
)
from cds.evidence.picking import Picker
from cds.evidence.selectors.base import Answers, Need, Selector, allow_for_gaps, dates_of
from cds.evidence.selectors.body import age_on, derived, gli_median, height_for, predicted
from cds.evidence.selectors.hospital import hospital_needs
from cds.evidence.selectors.measurement import Measurement
from cds.evidence.units import scaled
from cds.evidence.values import Candidate
from cds.evidence.windows import Window
from cds.history.exacerbations import EXACERBATIONS
from cds.instruments import gli
from cds.instruments.spirometry import FEV1
from cds.scoring import UNKNOWN, Fact, Input, Number, Span

_PHASES = {"pre": PRE, "post": POST}
_LATEST = {key: name for key, (_, name) in VOLUMES.items() if key[1] == UNSTATED}
_PAIRED = {key: name for key, (_, name) in VOLUMES.items() if key[1] != UNSTATED}


def _day_of(volumes: Mapping[Key, str], answers: Answers) -> date | None:
    """The earliest, since an answer is dated later than its test."""
    days = dates_of(map(answers.kept_named, volumes.values()))
    return min((days_of(day)[0] for day in days), default=None)


def _test_after(answers: Answers) -> LungTest | None:
    """The latest test with the volumes answered for it, where it is the pair too."""
    day, given = _day_of(_LATEST, answers), answers.given
    if given.keys().isdisjoint((*_LATEST.values(), *_PAIRED.values())):
        return None
    if day is None or day != _day_of(_PAIRED, answers):
        return None
    kept = {key: answers.kept_named(name) for key, name in (_PAIRED | _LATEST).items()}
    # A volume whose note names its phase is among the pair's already.
    volumes = {k: v for k, v in kept.items() if v.recorded and v.note not in (PRE, POST)}
    test = LungTest(day.isoformat(), ANY_TIME, volumes)
    shown_phase = test.phase
    for (measure, phase), name in (_PAIRED | _LATEST).items():
        if answer := given.get(name):
            volumes[measure, phase or shown_phase] = answer
        elif name in given and kept[measure, phase].from_a_form:
            volumes.pop((measure, phase or shown_phase), None)
    return test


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

    def first_needs(self) -> Iterable[Need]:
        if self.value == "height" or self.paired == "predicted":
            return self.needs()
        return [need for need in self.needs() if need.concepts != ("height",)]

    def cues(self) -> Iterable[str]:
        return VOLUME_CONCEPTS

    def inputs_used(self) -> Iterable[str]:
        return ["sex"]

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
        picker.set_aside_all(tests.unused.set_aside)
        return picker.finish(allow_for_gaps(fact, picker, VOLUME_CONCEPTS))

    def after_answers(self, of: Input, kept: Fact, charted: Fact, answers: Answers) -> Fact:
        fact = super().after_answers(of, kept, charted, answers)
        if of.id in answers.given or self.value in ("age", "height"):
            return fact
        if self.paired == "predicted":
            return self._predicted_after(self.value, kept, answers)
        test = _test_after(answers)
        return self._volume(test) if test else fact

    def _predicted_after(self, measure: gli.Measure, kept: Fact, answers: Answers) -> Fact:
        names = ("sex", "age_at_test", "height")
        was_answered = kept.from_a_form and not kept.note
        if was_answered or answers.given.keys().isdisjoint(names):
            return kept
        sex, age, height = map(answers.fact_named, names)
        # The age is for the latest test, and the pair may be an earlier one.
        latest, pair = (_day_of(each, answers) for each in (_LATEST, _PAIRED))
        earlier = (pair - latest).days / 365.25 if latest and pair else 0
        return gli_median(measure, sex, age.span and age.span + Span.of(earlier), height)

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

    def read(self, of: Input, evidence: Evidence, reading: Reading) -> Candidate:
        if in_exacerbation(reading, reading.when, evidence):
            return Candidate(reading, problem=ACUTE)
        return super().read(of, evidence, reading)

    def _pick(self, of: Input, picker: Picker, concepts: Sequence[str]) -> Fact:
        reported = super()._pick(of, picker, concepts)
        phase = UNSTATED if concepts is self.fallback else POST
        tests = LungTests.of(picker.evidence, self.within)
        picker.set_aside_all(tests.unused.set_aside)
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
