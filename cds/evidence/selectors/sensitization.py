"""The selector for specific IgE."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from cds.evidence.evidence import Evidence
from cds.evidence.picking import Picker
from cds.evidence.selectors.base import Need, Selector, dates_of, sources_of, with_gaps
from cds.evidence.values import read_candidate
from cds.scoring import Fact, Flag, Input, Number, above, between

SPECIFIC_IGE = Number(id="ige", label="specific IgE", unit="kU/L", plausible=between(0, 5000))


class Sensitization(Selector, frozen=True, kw_only=True):
    """Yes when the latest result for any allergen is raised; no only when all were measured."""

    gives = Flag

    concepts: tuple[str, ...]
    above: float
    also: tuple[str, ...] = ()  # allergens that can give a yes, and are not needed for a no

    def needs(self) -> Iterable[Need]:
        return [Need("Observation", self.concepts + self.also, self.within)]

    def select(self, of: Input, evidence: Evidence) -> Fact:
        picker = Picker(evidence, self.within)
        measured, answer = self._measured(picker), self.answered(of, picker)
        known = [fact for fact in (measured, answer) if fact.value is not None]
        known.sort(key=lambda fact: (fact.date or "", fact.value is True), reverse=True)
        return picker.finish(known[0] if known else measured)

    def _measured(self, picker: Picker) -> Fact:
        raised, allergens = above(self.above), self.concepts + self.also
        latest = {concept: _latest_results(concept, picker) for concept in allergens}
        results = [fact for facts in latest.values() for fact in facts]
        gaps = picker.evidence.chart.gaps("Observation", allergens)
        if any(gap.partial for gap in gaps) or not results:
            return with_gaps(Fact(), gaps)
        if positive := [fact for fact in results if fact.is_within(raised)]:
            return _verdict(True, positive)
        if untested := [c.removeprefix("ige_") for c in self.concepts if not latest[c]]:
            return with_gaps(Fact(note=f"not measured for {' or '.join(untested)}"), gaps)
        if all(fact.is_within(raised.opposite()) for fact in results):
            return _verdict(False, results)
        return Fact()


def _verdict(value: bool, results: list[Fact]) -> Fact:
    assumed = next((fact.assumed for fact in results if fact.assumed), None)
    return Fact(value, sources_of(results), max(dates_of(results), default=None), assumed=assumed)


def _latest_results(concept: str, picker: Picker) -> list[Fact]:
    """Two species of mite on one day are two results, not a tie."""
    evidence = picker.evidence
    by_code = defaultdict(list)
    for when, reading in picker.readings([concept]):
        by_code[reading.coded.code].append((when, reading))
    tied = (
        picker.nearest(found, lambda r: read_candidate(r, SPECIFIC_IGE, evidence, factors=[1]))
        for found in by_code.values()
    )
    facts = [picker.fact(each) for each in tied if each]
    last = max(dates_of(facts), default=None)
    for ref in sources_of(fact for fact in facts if fact.date != last):
        picker.set_aside(ref, "not the latest")
    return [fact for fact in facts if fact.date == last]
