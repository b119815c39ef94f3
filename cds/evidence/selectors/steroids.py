"""Selectors for oral steroids in asthma, and which records are courses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from cds.chart.medications import DRAFT, ORDER, STATEMENT
from cds.chart.resources import UNREADABLE
from cds.chart.times import DAY
from cds.evidence.evidence import Evidence
from cds.evidence.picking import Picker
from cds.evidence.selectors.base import Need, Selector, yes
from cds.evidence.selectors.medicines import drug_needs, drug_use
from cds.evidence.selectors.signs import prescribed_cause
from cds.evidence.windows import Window
from cds.history.drug_use import ProductKey, Use
from cds.history.episodes import count_apart
from cds.history.reasons import Cause
from cds.scoring import UNKNOWN, Fact, Flag, Input, Number
from cds.scoring.products import ORAL_STEROID


def _cause(use: Use, evidence: Evidence, sure: Sequence[str], nearby: Sequence[str] = ()) -> Cause:
    """A drug that was for use in hospital goes by the reason for being there."""
    try:
        cause = prescribed_cause(use.record, evidence, sure, nearby)
    except UNREADABLE:
        cause = Cause.UNCLEAR
    if cause is not Cause.UNCLEAR or not use.in_hospital:
        return cause
    visit = evidence.encounter(use.record.encounter)
    for_it = visit and any(map(evidence.reasons(visit).mention, sure))
    return Cause.UNCLEAR if for_it else Cause.OTHER


def _oral(uses: Iterable[Use]) -> list[Use]:
    return [each for each in uses if ORAL_STEROID in each.drug.classes]


def courses_of(
    evidence: Evidence, classes: Iterable[str], sure: Sequence[str], nearby: Sequence[str] = ()
) -> Iterator[tuple[Use, Cause]]:
    """In order, less those for another stated reason. A dispense goes by the order before it."""
    charted, day = drug_use(evidence).charted, evidence.chart.clock.day
    uses = [e for e in charted if e.was_supplied and not e.drug.classes.isdisjoint(classes)]
    no_course: dict[ProductKey, bool] = {}
    for use in sorted(uses, key=lambda each: (day(each.began) or "", each.kind != ORDER)):
        cause = _cause(use, evidence, sure, nearby)
        if use.kind == ORDER or use.is_long_term:
            no_course[use.product] = cause is Cause.OTHER or use.is_long_term
        inherits = cause is Cause.UNCLEAR and no_course.get(use.product)
        if cause is not Cause.OTHER and not use.is_long_term and not inherits:
            # A past course that is dated only by when it was reported may be from any time.
            is_dated = use.kind != STATEMENT or use.directions.start or use.status == "active"
            yield use, cause if is_dated else Cause.UNCLEAR


def steroid_courses(evidence: Evidence, disease: str) -> Iterator[tuple[Use, Cause]]:
    return courses_of(evidence, [ORAL_STEROID], [disease])


def _drafted_courses(evidence: Evidence, disease: str) -> list[Use]:
    drafts = _oral(drug_use(evidence).drafts) if evidence.chart.pool.by_type.get(DRAFT) else []
    courses = (each for each in drafts if not each.in_hospital and not each.is_long_term)
    return [each for each in courses if _cause(each, evidence, [disease]) is not Cause.OTHER]


class _ForDisease(Selector, frozen=True, kw_only=True):
    disease: str

    def needs(self) -> Iterable[Need]:
        return [*drug_needs(ORAL_STEROID), Need("Condition", (self.disease,))]


class SteroidCourses(_ForDisease, frozen=True, kw_only=True):
    """With a draft, and without those for another stated reason."""

    gives = Number

    within: Window
    same_episode_days: int

    def select(self, of: Input, evidence: Evidence) -> Fact:
        since = evidence.start_of(self.within)
        found = [
            (use.record.ref, use.began)
            for use, _ in steroid_courses(evidence, self.disease)
            if use.began and not use.began.vague and use.began.latest >= since
        ]
        charted = {ref for ref, _ in found}
        drafted = _drafted_courses(evidence, self.disease)
        drafts = [each for each in drafted if each.record.ref not in charted]
        times = [when.earliest for _, when in found] + [evidence.now] * len(drafts)
        if not times:
            return UNKNOWN
        fact = yes([*found, *((each.record.ref, None) for each in drafts)], evidence)
        return replace(fact, value=count_apart(times, self.same_episode_days * DAY))


class SteroidDrafted(_ForDisease, frozen=True, kw_only=True):
    gives = Flag

    def select(self, of: Input, evidence: Evidence) -> Fact:
        drafts = _drafted_courses(evidence, self.disease)
        return yes(((each.record.ref, None) for each in drafts), evidence) if drafts else UNKNOWN


class LongTermSteroid(_ForDisease, frozen=True, kw_only=True):
    """Taken now, and not for another stated reason."""

    gives = Flag

    def select(self, of: Input, evidence: Evidence) -> Fact:
        found = [
            (each.record.ref, each.when)
            for each in _oral(drug_use(evidence).charted)
            if each.is_long_term
            and not each.not_taken
            and _cause(each, evidence, [self.disease]) is not Cause.OTHER
        ]
        return yes(found, evidence) if found else self.answered(of, Picker(evidence))
