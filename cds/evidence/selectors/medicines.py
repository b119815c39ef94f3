"""Selectors for what a patient takes, has been dispensed, and is about to be prescribed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import floor

from msgspec.structs import replace

from cds.advice.treatment.regimen import NO_DRUG_RECORD, choice_of, corrected, name_of, names_of
from cds.chart.directions import inhalers_in
from cds.chart.medications import DISPENSE, DRAFT, ORDER, STATEMENT
from cds.chart.resource_types import DRUG_TYPES
from cds.chart.resources import UNREADABLE
from cds.chart.terms import recorded_as
from cds.evidence.evidence import Evidence
from cds.evidence.picking import Picker
from cds.evidence.selectors.base import (
    Answers,
    Mention,
    Need,
    Selector,
    with_gaps,
    yes,
)
from cds.evidence.selectors.hospital import hospital_needs
from cds.evidence.values import read_candidate
from cds.evidence.windows import Window
from cds.history.drug_use import DrugUse, Use
from cds.history.regimen import Taken, last_step_up, started, taken_now, with_drafts
from cds.scoring import UNKNOWN, Choice, Fact, Flag, Input, Number
from cds.scoring.products import AIRWAY_CLASSES, BETA_BLOCKERS, MAINTENANCE, SABA_INHALER, Product

_DOSES_IN_A_CANISTER = 200
_MOST_SOURCES = 12
_OF_NOTE = AIRWAY_CLASSES | BETA_BLOCKERS


def drug_needs(*concepts: str) -> list[Need]:
    return [*(Need(kind, concepts) for kind in DRUG_TYPES), *hospital_needs()]


def drug_use(evidence: Evidence) -> DrugUse:
    return evidence.once(DrugUse, lambda: DrugUse(evidence))


def _taken(evidence: Evidence) -> list[Taken]:
    return evidence.once(Taken, lambda: taken_now(drug_use(evidence), evidence))


def _newest(uses: Iterable[Use]) -> Use:
    return max(uses, key=lambda each: (each.time, each.record.ref))


class Regimen(Selector, frozen=True, kw_only=True):
    """The products taken now, with any drafts. An answer stands until a newer inhaler record."""

    gives = Choice

    def needs(self) -> Iterable[Need]:
        return drug_needs()

    def select(self, of: Input, evidence: Evidence) -> Fact:
        picker, use = Picker(evidence, self.within), drug_use(evidence)
        charted = self._charted(picker)
        tied = picker.latest([recorded_as(of.id)], lambda r: read_candidate(r, of, evidence))
        answer = picker.fact(tied)
        if isinstance(answer.value, str):
            inhalers = (e for e in use.charted if not e.drug.classes.isdisjoint(MAINTENANCE))
            if all(e.time <= tied[0][0].latest for e in inhalers if not e.in_hospital):
                return picker.finish(_answered(charted, answer))
            picker.set_aside(answer.source[0], "an inhaler was recorded after it")
        return picker.finish(charted)

    def after_answers(self, of: Input, kept: Fact, charted: Fact, answers: Answers) -> Fact:
        if answer := answers.given.get(of.id):
            return _answered(charted, answer)
        return super().after_answers(of, kept, charted, answers)

    def _charted(self, picker: Picker) -> Fact:
        evidence = picker.evidence
        use, taken = drug_use(evidence), _taken(evidence)
        if evidence.explain:
            picker.set_aside_all(use.set_aside)
            for record in (each for each in use.charted if each.not_taken):
                picker.set_aside(record.record.ref, record.not_taken)
        kept = [each for each in taken if not each.replaced]
        drafts = [e for e in use.drafts if not e.drug.identified or e.drug.classes & _OF_NOTE]
        products = with_drafts([each.product for each in kept], drafts)
        newest = [_newest(each.uses) for each in kept]
        replaced = names_of(each.product for each in taken if each.replaced)
        assumed = f"that a newer inhaler replaced {replaced}" if replaced else None
        fact = Fact(
            choice_of([each for each in products if not each.perhaps]),
            tuple(each.record.ref for each in (*newest, *drafts))[:_MOST_SOURCES],
            evidence.chart.clock.day(_newest(newest).when) if newest else None,
            assumed=assumed if use.any_record else NO_DRUG_RECORD,
            note=_in_words(products),
            products=products,
        )
        if gaps := evidence.chart.gaps(ORDER):
            return with_gaps(replace(fact, value=None, assumed=None), gaps)
        return fact


def _answered(charted: Fact, answer: Fact) -> Fact:
    products = corrected(charted.products, str(answer.value))
    return replace(answer, products=products, note=_in_words(products))


def _in_words(products: Sequence[Product]) -> str | None:
    def described(each: Product) -> str:
        how = (" daily and" if each.daily else "") + " as needed" if each.as_needed else ""
        state = ", being signed" if each.draft else ", perhaps replaced" if each.perhaps else ""
        return f"{name_of(each) or 'an unidentified drug'}{how}{state}"

    return "; ".join(map(described, products)) or None


class Signing(Selector, frozen=True, kw_only=True):
    """Whether drug orders are being signed."""

    gives = Flag

    def cues(self) -> Iterable[str]:
        return [DRAFT]

    def select(self, of: Input, evidence: Evidence) -> Fact:
        return Fact(True) if evidence.chart.pool.by_type.get(DRAFT) else UNKNOWN


class StepUp(Selector, frozen=True, kw_only=True):
    """A present class of inhaler that first appeared in the window."""

    gives = Flag

    within: Window

    def needs(self) -> Iterable[Need]:
        return drug_needs()

    def select(self, of: Input, evidence: Evidence) -> Fact:
        use = step_up(evidence)
        if use is None or started(use) <= evidence.start_of(self.within):
            return UNKNOWN
        return Fact(True, (use.record.ref,), step_up_day(use, evidence))


def step_up(evidence: Evidence) -> Use | None:
    return evidence.once(
        StepUp, lambda: last_step_up(drug_use(evidence), _taken(evidence), evidence)
    )


def step_up_day(use: Use, evidence: Evidence) -> str | None:
    return evidence.chart.clock.day(use.began if use.kind == STATEMENT else use.when)


class Prescribed(Selector, frozen=True, kw_only=True):
    """A drug of these classes that is taken now, or has a record in the window."""

    gives = Flag

    within: Window
    concepts: tuple[str, ...]

    def needs(self) -> Iterable[Need]:
        return drug_needs(*self.concepts)

    def mentions(self, evidence: Evidence) -> list[Mention]:
        since = evidence.start_of(self.within)
        return [
            (each.record.ref, each.when)
            for each in drug_use(evidence).charted
            if not each.drug.classes.isdisjoint(self.concepts)
            and each.was_supplied
            and (not each.not_taken or each.time >= since)
        ]

    def select(self, of: Input, evidence: Evidence) -> Fact:
        if found := self.mentions(evidence):
            return yes(found, evidence)
        answer = self.answered(of, Picker(evidence, self.within))
        return with_gaps(answer, evidence.chart.gaps(ORDER))


class ActiveDisease(Prescribed, frozen=True, kw_only=True):
    """Treatment, a visit or a diagnosis in the window. Unknown if an unread record may be one."""

    disease: str

    def needs(self) -> Iterable[Need]:
        return [*super().needs(), *hospital_needs(self.disease)]

    def select(self, of: Input, evidence: Evidence) -> Fact:
        chart, since = evidence.chart, evidence.start_of(self.within)
        times = [each.end or each.start for each in evidence.encounters_for(self.disease)]
        if not times and not evidence.has_conditions([self.disease]):
            return UNKNOWN
        for each in evidence.conditions(self.disease):
            if not evidence.problem_with(each):
                entered = (each.onset, each.recorded, evidence.seen_at(each))
                past = [when for when in entered if when and not evidence.is_future(when)]
                times += past or [None]  # an undated one may be recent
        if any(when is None or when.latest >= since for when in times) or self.mentions(evidence):
            return Fact(True)
        taken = (each for each in drug_use(evidence).charted if not each.not_taken)
        unidentified = any(not each.drug.identified for each in taken)
        unread = unidentified or any(map(chart.gaps, (ORDER, "Encounter", "Condition")))
        return UNKNOWN if unread else Fact(False)


class Canisters(Selector, frozen=True, kw_only=True):
    """Reliever inhalers that were dispensed. With no dispense there is no count."""

    gives = Number

    within: Window

    def needs(self) -> Iterable[Need]:
        return drug_needs(SABA_INHALER)

    def select(self, of: Input, evidence: Evidence) -> Fact:
        picker, doses, used = Picker(evidence, self.within), 0, []
        for each in drug_use(evidence).charted:
            if each.kind != DISPENSE or SABA_INHALER not in each.drug.classes or each.in_hospital:
                continue
            if each.was_supplied and each.when and not picker.outside_window(each.when):
                doses += _inhalers(each) * (each.drug.doses or _DOSES_IN_A_CANISTER)
                used.append((each.record.ref, each.when))
        answer, count = self.answered(of, picker), floor(doses / _DOSES_IN_A_CANISTER)
        if not used or (answer.span and answer.span.low > count):
            return answer
        return replace(yes(used, evidence), value=count, note="of 200 doses, on this chart")


def _inhalers(dispense: Use) -> int:
    try:
        return inhalers_in(dispense.record.resource)
    except UNREADABLE:
        return 1
