"""The next step in COPD, after GOLD's first-treatment and follow-up pathways."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

from cds.advice.treatment.base import (
    HAS_COPD,
    KEEP_ICS_INPUTS,
    absent_unless_recorded,
    dated,
    eosinophils_in_words,
    known,
    least,
    sentences,
    why_keep_ics,
)
from cds.advice.treatment.inputs import (
    ASTHMA_ATTACKS,
    ASTHMA_EVER,
    EOSINOPHILS,
    EVER_ADMITTED_FOR_COPD,
    HIGHEST_EOSINOPHILS,
    PREGNANT,
    REGIMEN,
    SINCE_STEP_UP,
)
from cds.advice.treatment.regimen import classes_of
from cds.advice.treatment.steps import (
    ADD_ICS,
    CONTINUE,
    REVIEW,
    REVIEW_ACTION,
    TIMING_INPUTS,
    Case,
    Row,
    StepRule,
    Unknown,
    Words,
    any_of,
    levels,
)
from cds.instruments.chop import CHRONIC_BRONCHITIS
from cds.instruments.dose import CURRENT_SMOKER
from cds.instruments.gold import CAT_TOTAL, EDITION, MODERATE_FOR_GROUP_E
from cds.instruments.inputs import (
    ASTHMA,
    COPD_ADMISSIONS,
    COPD_MODERATE_EXACERBATIONS,
    FEV1_FVC_POST,
    FEV1_PERCENT_PREDICTED,
    MMRC,
)
from cds.scoring import Fact, Input, Number, Span, Topic, at_least, below
from cds.scoring.products import (
    ENSIFENTRINE,
    ICS,
    LABA,
    LAMA,
    LONG_ACTING,
    MAINTENANCE,
    ROFLUMILAST,
)
from cds.wording import counted, listing

_COUNTS = (COPD_MODERATE_EXACERBATIONS, COPD_ADMISSIONS)
_BREATHLESS: dict[Input, Span] = {MMRC: at_least(2), CAT_TOTAL: at_least(10)}
_NO_OBSTRUCTION = 0.70
_SOME, _HIGH = 100, 300  # eosinophils per microlitre
_ASSUMED_OBSTRUCTION = Fact(below(_NO_OBSTRUCTION), assumed="obstruction, with no recent ratio")
_ADD_ON_NAMES = {"azithromycin": "azithromycin (mind QTc and hearing)"}


def table(
    *,
    classes: frozenset[str],
    asthma: bool,
    ratio: float,
    breathless: bool,
    settling_in: bool,
    moderate: int,
    admissions: int,
    moderate_limit: int,
    had_events: bool,
    eosinophils: float,
    keep_ics: bool,
) -> Row:
    """The first row that matches wins."""
    on_ics, long_acting = ICS in classes, len(classes & LONG_ACTING)
    if asthma and not on_ics:
        return Row(ADD_ICS, True)
    if ratio >= _NO_OBSTRUCTION:
        return Row("review-diagnosis")
    exacerbating = admissions > 0 or moderate >= moderate_limit
    step = _escalation(
        long_acting, on_ics, exacerbating, breathless and not settling_in, eosinophils
    )
    keeps_ics = on_ics and (keep_ics or eosinophils >= _HIGH)
    if keeps_ics and step in ("laba-lama", "laba-lama-or-triple"):
        step = "triple"
    if step == CONTINUE and (had_events or moderate or breathless):
        step = REVIEW
    return Row(step, exacerbating)


def _escalation(
    long_acting: int, on_ics: bool, exacerbating: bool, breathless: bool, eosinophils: float
) -> str:
    if not exacerbating and not breathless:
        return CONTINUE if long_acting else "one-bronchodilator"
    if long_acting == 2:
        if not exacerbating:
            return "optimise"
        return "triple" if not on_ics and eosinophils >= _SOME else "add-on"
    if long_acting and on_ics:
        if not exacerbating:
            return "laba-lama-or-triple"
        return "triple" if eosinophils >= _SOME else "laba-lama"
    return "triple" if exacerbating and eosinophils >= _HIGH else "laba-lama"


class CopdCase(Case):
    table = staticmethod(table)
    treated_by = LONG_ACTING
    event = "exacerbation"
    step_names: ClassVar = {
        ADD_ICS: "an inhaled steroid",
        "review-diagnosis": "another diagnosis",
        CONTINUE: "no change",
        REVIEW: "a review",
        "one-bronchodilator": "one long-acting bronchodilator",
        "laba-lama": "LABA-LAMA",
        "laba-lama-or-triple": "LABA-LAMA",
        "triple": "triple therapy",
        "optimise": "another device",
        "add-on": "add-on treatment",
    }

    def unknowns(self) -> dict[str, Unknown]:
        facts, timing = self.facts, self.timing
        variants = dict.fromkeys(classes_of(each) & MAINTENANCE for each in self.regimen.variants)
        ratio = facts[FEV1_FVC_POST].span or _ASSUMED_OBSTRUCTION.span
        return {
            "classes": Unknown(list(variants), [REGIMEN]),
            "ratio": Unknown(levels(ratio, _NO_OBSTRUCTION), [FEV1_FVC_POST]),
            "admissions": timing.events(COPD_ADMISSIONS, 1),
            "moderate": timing.events(COPD_MODERATE_EXACERBATIONS, 1, 2),
            "breathless": self._breathless(),
            "eosinophils": Unknown(levels(facts[EOSINOPHILS].span, _SOME, _HIGH), [EOSINOPHILS]),
            "had_events": self._other_events(),
            "asthma": Unknown([bool(facts[ASTHMA].value)]),
            "settling_in": Unknown([timing.settling_in]),
            "moderate_limit": Unknown([MODERATE_FOR_GROUP_E[self._edition]]),
            "keep_ics": Unknown([bool(why_keep_ics(facts))]),
        }

    @property
    def _edition(self) -> str:
        return str(self.facts[EDITION].value or EDITION.default)

    @property
    def _asthma_counts(self) -> list[Number]:
        return [ASTHMA_ATTACKS] if self.facts[ASTHMA].value else []

    def had_events(self) -> Unknown:
        return any_of(self.facts, *_COUNTS, *self._asthma_counts)

    def _other_events(self) -> Unknown:
        """Those that the table's own counts do not cover."""
        return self.had_events() if self.timing.day else any_of(self.facts, *self._asthma_counts)

    def _breathless(self) -> Unknown:
        """A low score alone means no."""
        scores = self.scores(*_BREATHLESS)
        if any(fact.is_within(_BREATHLESS[e]) for e, fact in scores.items()):
            return Unknown([True])
        low = [e for e, f in scores.items() if f.is_within(_BREATHLESS[e].opposite())]
        open_ones = [each for each in (scores if low else _BREATHLESS) if each not in low]
        return Unknown([False, True] if open_ones else [False], open_ones)

    def _fewest(self) -> tuple[int, int]:
        moderate, admissions = (int(self.timing.count(each).low) for each in _COUNTS)
        return moderate, admissions

    @property
    def _exacerbating(self) -> bool:
        moderate, admissions = self._fewest()
        return admissions > 0 or moderate >= MODERATE_FOR_GROUP_E[self._edition]

    def _symptoms(self) -> str:
        """The score that shows breathlessness or, failing that, any."""
        scores = self.scores(*_BREATHLESS)
        high = [each for each, fact in scores.items() if fact.is_within(_BREATHLESS[each])]
        for each in high or scores:
            return f"{'mMRC' if each is MMRC else 'CAT'} {scores[each].span}"
        return ""

    def state(self) -> str:
        if self._exacerbating:
            noun = "exacerbation" if self._fewest()[0] else "admission"
            wrong = self.timing.in_words(noun, *_COUNTS)
        elif self._breathless().is_true:
            wrong = f"breathless ({self._symptoms()})"
        else:
            return ""
        if not self.treated:
            return f"{wrong}, no LABA or LAMA on record"
        return f"{wrong} despite {self.label}"

    def words(self, step: str) -> Words:
        facts, state, on_ics = self.facts, self.state(), ICS in self.regimen.classes
        why_keep = why_keep_ics(facts) if on_ics and not facts[PREGNANT].value else ""
        keep = f"{why_keep}: keep the steroid." if why_keep else ""
        count = eosinophils_in_words(facts[EOSINOPHILS]) if self._exacerbating else ""
        steroid = keep or (count and f"{count}.")
        change = "Check technique, then change to" if self.treated else "Start"
        match step:
            case "add-ics":
                action = (
                    f"{'Change to an inhaler with' if self.treated else 'Start'} an inhaled steroid"
                )
                finding = "asthma too, with no steroid inhaler on record"
                return Words(finding, action, self.replacing(LABA, LAMA))
            case "review-diagnosis":
                ratio = facts[FEV1_FVC_POST]
                shown = dated(f"FEV1/FVC {FEV1_FVC_POST.possible(ratio).low:.2f}", ratio)
                action = "Review the diagnosis before changing treatment"
                return Words(
                    "spirometry shows no obstruction", action, sentences(f"{shown}.", self.taking)
                )
            case "one-bronchodilator":
                finding = f"few symptoms ({self._symptoms()}), no LABA or LAMA on record"
                kept = on_ics and why_keep_ics(facts)
                action = "Add a LAMA or a LABA to the steroid" if kept else "Start a LAMA or a LABA"
                return Words(finding, action, sentences(self.taking, keep))
            case "laba-lama":
                dropped = "It has no steroid." if on_ics else ""
                instruction = sentences(self.replacing(*MAINTENANCE), dropped, steroid)
                return Words(state, f"{change} LABA-LAMA", instruction)
            case "laba-lama-or-triple":
                return Words(
                    state, f"{change} LABA-LAMA or triple therapy", self.replacing(*MAINTENANCE)
                )
            case "triple":
                action = f"{change} triple therapy" if self.treated else "Consider triple therapy"
                return Words(state, action, sentences(self.replacing(*MAINTENANCE), steroid))
            case "optimise":
                drug = "" if ENSIFENTRINE in self.regimen.classes else "Ensifentrine is an option."
                rest = sentences(self.taking, "Look for other causes.", drug)
                action = "Check technique, and try another device or molecule"
                return Words(state, action, f"{rest} Offer pulmonary rehab.", without_rehab=rest)
            case "add-on":
                add_ons = () if facts[PREGNANT].value else tuple(self._add_ons())
                named = (_ADD_ON_NAMES.get(each, each) for each in add_ons)
                options = f"Options: {listing(named, 'or')}." if add_ons else ""
                action = "Check technique, and refer for add-on treatment"
                return Words(state, action, sentences(self.taking, steroid, options), add_ons)
            case "review":
                instruction = sentences(self.taking, self.stepped_up)
                return Words(self._to_review(), REVIEW_ACTION, instruction)
        finding = f"few symptoms ({self._symptoms()}) and no exacerbation on {self.label}"
        return Words(finding, "Continue treatment", self.taking)

    def _to_review(self) -> str:
        if self._breathless().is_true:
            return f"breathless ({self._symptoms()}), newly on {self.label}"
        if events := sum(least(self.facts[each]) for each in _COUNTS):
            now = "now " if self.timing.day else ""
            return f"{counted(events, 'exacerbation')} in 12 months, {now}on {self.label}"
        return f"on {self.label}"

    def _add_ons(self) -> Iterator[str]:
        """Those not yet taken whose needs are all known to be met."""
        facts, (moderate, admissions) = self.facts, self._fewest()
        bronchitis = facts[CHRONIC_BRONCHITIS].value
        eosinophilic = (
            self.regimen.classes >= MAINTENANCE
            and facts[EOSINOPHILS].is_within(at_least(_HIGH))
            and (moderate >= 2 or admissions > 0)
        )
        severe = facts[FEV1_PERCENT_PREDICTED].is_within(below(50))
        admitted = admissions or facts[EVER_ADMITTED_FOR_COPD].value
        needs = {
            "azithromycin": facts[CURRENT_SMOKER].value is False,
            "roflumilast": severe and bronchitis and admitted,
            "dupilumab": eosinophilic and bronchitis,
            "mepolizumab": eosinophilic and self._edition == "2026",
        }
        if ROFLUMILAST in self.regimen.classes:
            del needs["roflumilast"]
        return (name for name, met in needs.items() if met and not self.regimen.takes(name))

    def rests_on(self) -> dict[Input, Fact]:
        facts = self.facts
        found = self.timed_facts(*_COUNTS) | self.scores(*_BREATHLESS)
        ratio = facts[FEV1_FVC_POST]
        found[FEV1_FVC_POST] = ratio if ratio.span else _ASSUMED_OBSTRUCTION
        found |= known(facts, EOSINOPHILS, ASTHMA, EDITION)
        if facts[HIGHEST_EOSINOPHILS].value != facts[EOSINOPHILS].value:
            found |= known(facts, HIGHEST_EOSINOPHILS)
        if self.regimen.having(ICS):
            found |= absent_unless_recorded(facts, ASTHMA_EVER, PREGNANT)
        if self._exacerbating and self.regimen.classes >= LONG_ACTING:
            found |= known(facts, CURRENT_SMOKER, FEV1_PERCENT_PREDICTED)
            found |= absent_unless_recorded(facts, CHRONIC_BRONCHITIS, EVER_ADMITTED_FOR_COPD)
        return found


class CopdStep(StepRule):
    id = "copd-step"
    name = "COPD treatment"
    title = "The next step in COPD"
    topic = Topic.STABLE_COPD
    case = CopdCase

    citation = "Global Initiative for Chronic Obstructive Lung Disease, report of 2026, in extracts"
    url = "https://goldcopd.org/2026-gold-report-and-pocket-guide/"
    caveat = "GOLD, unconfirmed"
    population = "COPD, with or without asthma."
    criteria = (HAS_COPD,)
    settings = (EDITION,)
    inputs = (
        *(*TIMING_INPUTS, *_BREATHLESS, *_COUNTS, *(SINCE_STEP_UP[each] for each in _COUNTS)),
        *(*KEEP_ICS_INPUTS, ASTHMA, ASTHMA_ATTACKS, FEV1_FVC_POST, FEV1_PERCENT_PREDICTED),
        *(CURRENT_SMOKER, CHRONIC_BRONCHITIS, EVER_ADMITTED_FOR_COPD),
    )
