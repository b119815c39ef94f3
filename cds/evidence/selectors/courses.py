"""The selector for moderate exacerbations, which diagnoses and courses of treatment both show."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from cds.chart.medications import Drugs, Prescription
from cds.chart.resource_types import PRESCRIPTIONS
from cds.chart.resources import UNREADABLE
from cds.chart.times import ANY_TIME, DAY, Moment
from cds.evidence.evidence import Evidence
from cds.evidence.picking import Picker
from cds.evidence.selectors.base import Need, newer, with_gaps
from cds.evidence.selectors.history import usable_conditions
from cds.evidence.selectors.hospital import (
    NO_STAY,
    Count,
    counting_gaps,
    hospital_needs,
    merge_count,
)
from cds.evidence.values import read_candidate
from cds.evidence.windows import Window
from cds.history.exacerbations import LONGEST_EXACERBATION
from cds.history.reasons import SYMPTOM, Cause, has
from cds.history.stays import Event, count_episodes
from cds.scoring import UNKNOWN, Fact, Input, Span, at_least

_UNLISTED = frozenset[str]()
NO_COURSE = "a steroid or antibiotic was given"


class Sign(Struct, frozen=True):
    """A record that points to an exacerbation."""

    ref: str
    when: Moment
    encounter: str | None
    doubt: str = ""  # why it may have been something else
    treated: bool = False


class ModerateExacerbations(Count, frozen=True, kw_only=True):
    """Episodes that were not part of a stay. A course for an unknown reason gives a range."""

    within: Window
    disease: str
    exacerbation: str
    drugs: dict[str, str]  # concept: how a card names a course of it
    chest: tuple[str, ...]  # as a course's reason, these leave an exacerbation possible
    same_episode_days: int
    after_stay_days: int  # this soon after discharge, it is still the stay's exacerbation
    reported: tuple[str, ...] = ()  # Observations that count them together with admissions
    admissions: str

    def needs(self) -> Iterable[Need]:
        return [
            *hospital_needs(self.disease, self.exacerbation, *self.chest),
            Need("MedicationRequest", tuple(self.drugs)),
            Need("Observation", self.reported, self.within),
        ]

    def inputs_used(self) -> Iterable[str]:
        return [self.admissions]

    def select(self, of: Input, evidence: Evidence) -> Fact:
        picker = Picker(evidence, self.within)
        answered = newer(self.answered(of, picker), self._reported(of, picker))
        return picker.finish(
            merge_count(self._count(picker), answered, evidence, of, self.reported)
        )

    def _reported(self, of: Input, picker: Picker) -> Fact:
        if not picker.evidence.chart.readings.holds_any(self.reported):
            return UNKNOWN
        tied = picker.latest(self.reported, lambda r: read_candidate(r, of, picker.evidence))
        total = picker.fact(tied)
        if total.span is None:
            return UNKNOWN
        stays = picker.evidence.fact_named(self.admissions).span or at_least(0)
        rest = Span(max(total.span.low - stays.high, 0), max(total.span.high - stays.low, 0))
        return replace(total, value=rest.simplest(), note="the recorded count, less admissions")

    def _count(self, picker: Picker) -> Fact:
        evidence, since = picker.evidence, picker.evidence.start_of(self.within)
        apart = self.same_episode_days * DAY
        found = (*self._diagnoses(picker, since), *self._courses(picker, since))
        signs = [sign for each in found if (sign := self._outside_stays(each, picker))]
        events = [Event(each.when, each.when.latest, not each.doubt) for each in signs]
        fewest, most = count_episodes(events, since, apart)
        used = [each for each in signs if each.when.latest >= since]
        if most:
            most = max(most, _most_episodes(used, apart))
        for sign in signs:
            if sign.when.latest < since:
                picker.set_aside(sign.ref, picker.too_old)
        gaps = counting_gaps(evidence) + evidence.chart.gaps("MedicationRequest")
        fact = Fact(
            Span(fewest, inf if gaps else most).simplest() if fewest or not gaps else None,
            tuple(sorted({each.ref for each in used})),
            max((evidence.chart.clock.day(each.when) or "" for each in used), default="") or None,
            assumed=_assumption(used, apart) if used or not gaps else None,
            note=_derivation(used, fewest < most),
        )
        return with_gaps(fact, gaps)

    def _diagnoses(self, picker: Picker, since: float) -> Iterator[Sign]:
        evidence = picker.evidence
        conditions = list(usable_conditions(picker, [self.exacerbation]))
        dated = {each.ref: when for each in conditions if (when := evidence.date_of(each))}
        cited = set()
        for visit in evidence.encounters_for(self.exacerbation):
            when = visit.start or visit.end or ANY_TIME
            targets = {each.target for each in visit.diagnoses if isinstance(each.target, str)}
            cited |= targets
            own = {each.ref for each in conditions if each.encounter == visit.ref} & dated.keys()
            # A visit and its diagnosis are one record, unless that dates from another episode.
            lately = max(since, when.earliest - LONGEST_EXACERBATION)
            recent = {ref for ref, onset in dated.items() if onset.latest >= lately}
            if own.isdisjoint(recent):
                stated = own or self.exacerbation in visit.concepts
                follows = not targets.isdisjoint(recent if stated else dated)
                doubt = "a visit may have been a follow-up" if follows else ""
                yield Sign(visit.ref, when, visit.ref, doubt)
        for each in conditions:
            if each.ref in dated or each.ref not in cited:
                yield Sign(each.ref, dated.get(each.ref, ANY_TIME), each.encounter)

    def _courses(self, picker: Picker, since: float) -> Iterator[Sign]:
        evidence, drugs = picker.evidence, Drugs(picker.evidence.chart.fields)
        for order in evidence.chart.records(PRESCRIPTIONS):
            when = evidence.written_at(order) or ANY_TIME
            if when.latest < since or evidence.is_future(when):
                continue
            if order.problem and not order.unreadable:
                picker.set_aside(order.ref, order.problem)
                continue
            concepts = None
            try:
                concepts = None if order.unreadable else drugs.concepts(order.resource)
                if concepts and concepts.isdisjoint(self.drugs):
                    continue
                cause = Cause.UNCLEAR if order.unreadable else self._cause(order, evidence)
            except UNREADABLE:
                cause = Cause.UNCLEAR
            if concepts == _UNLISTED:
                if cause is Cause.EXACERBATION:
                    yield Sign(order.ref, when, order.encounter, "an unlisted drug may be a course")
            elif cause is Cause.OTHER:
                picker.set_aside(order.ref, "prescribed for something else")
            elif concepts is None:
                yield Sign(order.ref, when, order.encounter, "a drug cannot be identified")
            else:
                name = next(name for concept, name in self.drugs.items() if concept in concepts)
                doubt = (
                    ""
                    if cause is Cause.EXACERBATION
                    else f"{name} may have been for something else"
                )
                yield Sign(order.ref, when, order.encounter, doubt, treated=True)

    def _cause(self, order: Prescription, evidence: Evidence) -> Cause:
        reasons, all_known = evidence.prescribed_for(order)
        if has(reasons, self.exacerbation):
            return Cause.EXACERBATION
        nearby = (self.disease, SYMPTOM, *self.chest)
        elsewhere = [each.understood and each.concepts.isdisjoint(nearby) for each in reasons]
        return Cause.OTHER if reasons and all_known and all(elsewhere) else Cause.UNCLEAR

    def _outside_stays(self, sign: Sign, picker: Picker) -> Sign | None:
        """None when it belongs to an admission that is certainly counted."""
        for stay in picker.evidence.stays:
            start = stay.start.earliest - self.same_episode_days * DAY
            end = stay.until + self.after_stay_days * DAY
            linked = sign.encounter in stay.refs or sign.ref in stay.reasons.sources(
                self.exacerbation
            )
            if not linked and (sign.when.latest < start or sign.when.earliest > end):
                continue
            cause = stay.cause(self.disease, self.exacerbation)
            if cause is Cause.OTHER:
                continue
            exact = linked or not (sign.when.vague or stay.start.vague)
            if exact and stay.certain and cause is Cause.EXACERBATION:
                picker.set_aside(sign.ref, "part of an admission")
                return None
            sign = _doubted(sign)
        # The stay that it belongs to may be among the encounters that could not be read.
        return _doubted(sign) if picker.evidence.chart.gaps("Encounter") else sign


def _doubted(sign: Sign) -> Sign:
    return replace(sign, doubt=sign.doubt or "one may have been part of an admission")


def _most_episodes(signs: list[Sign], apart: float) -> int:
    """A run of records, each soon after the last, may be one long episode or several."""
    times = sorted(each.when.latest for each in signs if not each.when.vague)
    count, began = len(signs) - len(times), -inf
    for time in times:
        if time - began >= apart:
            count, began = count + 1, time
    return count


def _assumption(used: list[Sign], apart: float) -> str | None:
    if not used:
        return NO_STAY
    courses = [each.when.earliest for each in used if each.treated]
    diagnoses = (each.when.earliest for each in used if not each.treated and not each.doubt)
    untreated = any(all(abs(time - course) >= apart for course in courses) for time in diagnoses)
    return NO_COURSE if untreated else None


def _derivation(used: list[Sign], ranged: bool) -> str | None:
    if ranged:
        return min((each.doubt for each in used if each.doubt), default="two may have been one")
    kinds = {"prescriptions" if each.treated else "diagnoses" for each in used if not each.doubt}
    return f"from {' and '.join(sorted(kinds))}" if kinds else None
