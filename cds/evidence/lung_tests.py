"""Spirometry as tests: the volumes of one day and one phase belong together."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from cds.chart.readings import Reading
from cds.chart.terms import recorded_as
from cds.chart.times import Moment
from cds.evidence.evidence import Evidence
from cds.evidence.picking import Dated, Picker
from cds.evidence.values import read_candidate
from cds.evidence.windows import Window
from cds.instruments.spirometry import AFTER, BEFORE, FEV1
from cds.scoring import UNKNOWN, Fact

ACUTE = "measured during an exacerbation"
PRE, POST, UNSTATED = BEFORE, AFTER, ""
Key = tuple[str, str]  # a measure and a phase

# The concept of each volume, and the input under which it can be recorded directly.
VOLUMES = {
    ("fev1", POST): ("post_bd_fev1", "fev1_post"),
    ("fvc", POST): ("post_bd_fvc", "fvc_post"),
    ("fev1", UNSTATED): ("fev1", "fev1"),
    ("fvc", UNSTATED): ("fvc", "fvc"),
    ("fev1", PRE): ("pre_bd_fev1", "fev1_pre"),
    ("fvc", PRE): ("pre_bd_fvc", "fvc_pre"),
}
_READ_AS = {key: (concept, recorded_as(name)) for key, (concept, name) in VOLUMES.items()}
VOLUME_CONCEPTS = tuple(concept for concepts in _READ_AS.values() for concept in concepts)


class LungTest(Struct):
    day: str
    when: Moment
    volumes: dict[Key, Fact] = {}

    def has(self, *keys: Key) -> bool:
        return all(self.volumes.get(key, UNKNOWN).value is not None for key in keys)

    def volume(self, measure: str, phase: str) -> Fact:
        if (measure, phase) in self.volumes:
            return self.volumes[measure, phase]
        return Fact(note=f"the test of {self.day} has no {measure.upper()} {phase}".rstrip())

    @property
    def phase(self) -> str:
        """That of the fullest set of volumes: after a bronchodilator, given the choice."""
        return max((POST, UNSTATED, PRE), key=self.fullness)

    def fullness(self, phase: str) -> tuple[bool, bool]:
        keys = (("fev1", phase), ("fvc", phase))
        return self.has(*keys), any(key in self.volumes for key in keys)

    @property
    def paired(self) -> bool:
        measures = ("fev1", "fvc")
        return any({(m, PRE), (m, POST)} <= self.volumes.keys() for m in measures)


def in_exacerbation(reading: Reading, when: Moment | None, evidence: Evidence) -> bool:
    """A form asks for the stable value, whenever it is filled in."""
    if reading.from_form or when is None or when.vague:
        return False
    return evidence.exacerbations.touch(when)


class LungTests:
    """The stable tests in a window, newest first."""

    def __init__(self, evidence: Evidence, window: Window | None) -> None:
        self.tests: list[LungTest] = []
        self.unused = UNKNOWN  # what was set aside, and why nothing may be left
        if evidence.chart.readings.holds_any(VOLUME_CONCEPTS):
            picker = Picker(evidence, window)
            self.tests = self._gather(picker)
            self.unused = picker.finish(UNKNOWN)

    @staticmethod
    def of(evidence: Evidence, window: Window | None) -> LungTests:
        return evidence.once((LungTests, repr(window)), lambda: LungTests(evidence, window))

    def _gather(self, picker: Picker) -> list[LungTest]:
        evidence = picker.evidence
        read = partial(read_candidate, of=FEV1, evidence=evidence)
        tests: dict[str, LungTest] = {}
        found: defaultdict[tuple[str, Key], list[Dated]] = defaultdict(list)

        def settle() -> None:
            for (day, key), dated in found.items():
                if tied := picker.nearest(dated, read):
                    fact = picker.fact(tied)
                    if fact.value is None and (why := [c.problem for _, c in tied if c.problem]):
                        fact = replace(fact, note=f"the result of {day} was set aside: {why[0]}")
                    tests.setdefault(day, LungTest(day, tied[0][0])).volumes[key] = fact

        answers = []
        for key, concepts in _READ_AS.items():
            for when, reading in picker.readings(concepts):
                day = evidence.chart.clock.day(when) or ""
                if reading.from_form:
                    answers.append((day, key, (when, reading)))
                elif in_exacerbation(reading, when, evidence):
                    picker.set_aside(reading.ref, ACUTE, when)
                else:
                    found[day, key].append((when, reading))
        settle()
        # A form asks about the test that it showed, in that test's phase, whenever it is filled in.
        days = sorted(filter(None, tests))
        for day, (measure, phase), dated in answers:
            if earlier := bisect_right(days, day):
                day = days[earlier - 1]
                phase = phase or tests[day].phase
            found[day, (measure, phase)].append(dated)
        if answers:
            settle()
        return [tests[day] for day in sorted(tests, reverse=True)]

    def latest(self) -> LungTest | None:
        """Even if it cannot be used: an older test does not stand in for it."""
        return self.tests[0] if self.tests else None

    def latest_pair(self) -> LungTest | None:
        return next((test for test in self.tests if test.paired), None)
