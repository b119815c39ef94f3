"""The next step in asthma, after GINA's tracks. It goes by classes, and not by doses."""

from __future__ import annotations

from typing import ClassVar

from cds.advice.treatment.base import ASTHMA_ALONE, known, least, sentences
from cds.advice.treatment.inputs import ASTHMA_ATTACKS, PREGNANT, REGIMEN, SINCE_STEP_UP
from cds.advice.treatment.regimen import Products, classes_of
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
from cds.instruments.act import ACT_TOTAL
from cds.instruments.gina_control import (
    ACTIVITY_LIMITED,
    DAYTIME_SYMPTOMS,
    NIGHT_WAKING,
    RELIEVER_USE,
)
from cds.scoring import AGE, Fact, Input, at_least, at_most
from cds.scoring.products import BIOLOGIC, ICS, ICS_FORMOTEROL, LABA, LONG_ACTING, MAINTENANCE, SABA
from cds.wording import counted

_SIGNS = (DAYTIME_SYMPTOMS, NIGHT_WAKING, RELIEVER_USE, ACTIVITY_LIMITED)
_POOR_ACT = at_most(19)
_ADULT = 12
_FIRST = "Check technique and adherence, then"
_WHICH = "Use budesonide or beclometasone with formoterol; as a reliever it is off-label in the US."
# What poor control calls for: from 12, and from 6 to 11.
_IF_POOR = {
    "biologic": ("specialist-review", "specialist-review"),
    "triple": ("refer", "refer"),
    "mart": ("check-dose", "check-dose"),
    "daily-ics-laba": ("mart", "check-dose"),
    "daily-ics": ("mart", "step-3"),
    "ics-laba-as-needed": ("mart", "mart"),
    "ics-saba-as-needed": ("daily-ics", "daily-ics"),
}
_IN_PLACE_OF_MART = {
    "ics-laba-as-needed": "a daily inhaled steroid",
    "daily-ics-laba": "check the dose",
}


def kind_of(products: Products) -> str:
    """The first row that the regimen matches."""
    classes, daily = classes_of(products), classes_of(each for each in products if each.daily)
    if ICS not in classes:
        return "long-acting" if classes & LONG_ACTING else "saba" if SABA in classes else "none"
    if BIOLOGIC in classes:
        return "biologic"
    if classes >= MAINTENANCE:
        return "triple"
    if any(each.has(ICS_FORMOTEROL) and each.daily and each.as_needed for each in products):
        return "mart"
    if ICS in daily:
        return "daily-ics-laba" if LABA in daily else "daily-ics"
    with_laba = any(each.has(ICS) and each.has(LABA) for each in products)
    return "ics-laba-as-needed" if with_laba else "ics-saba-as-needed"


def table(
    *, kind: str, age: float, symptoms: bool, settling_in: bool, attacks: int, had_events: bool
) -> Row:
    poor = attacks > 0 or (symptoms and not settling_in)
    if kind == "long-acting":
        return Row(ADD_ICS, True)
    if kind == "saba" or (kind == "none" and poor):
        return Row("start-ics", poor)
    if poor:
        for_an_adult, for_a_child = _IF_POOR[kind]
        return Row(for_a_child if age < _ADULT else for_an_adult, True)
    return Row(REVIEW if had_events or symptoms else CONTINUE)


class AsthmaCase(Case):
    table = staticmethod(table)
    treated_by = frozenset({ICS})
    event = "attack"
    step_names: ClassVar = {
        CONTINUE: "no change",
        REVIEW: "a review",
        ADD_ICS: "an inhaled steroid",
        "start-ics": "an inhaled steroid",
        "daily-ics": "a daily inhaled steroid",
        "step-3": "a step up",
        "mart": "ICS-formoterol daily and as needed",
        "check-dose": "a higher dose",
        "refer": "referral",
        "specialist-review": "specialist review",
    }

    def unknowns(self) -> dict[str, Unknown]:
        return {
            "kind": Unknown(list(dict.fromkeys(map(kind_of, self.regimen.variants))), [REGIMEN]),
            "attacks": self.timing.events(ASTHMA_ATTACKS, 1),
            "symptoms": self._symptomatic(),
            "age": Unknown(levels(self.facts[AGE].span, _ADULT), [AGE]),
            "had_events": self.had_events() if self.timing.day else Unknown([False]),
            "settling_in": Unknown([self.timing.settling_in]),
        }

    def had_events(self) -> Unknown:
        return any_of(self.facts, ASTHMA_ATTACKS)

    @property
    def _child(self) -> bool:
        return self.facts[AGE].is_within(at_most(_ADULT - 1))

    def _symptomatic(self) -> Unknown:
        """Any poor score means yes. Otherwise one good score means no."""
        act, signs = self.timing.score(ACT_TOTAL), {e: self.timing.score(e).value for e in _SIGNS}
        if act.is_within(_POOR_ACT) or any(signs.values()):
            return Unknown([True])
        unanswered = [each for each, value in signs.items() if value is None]
        if act.is_within(_POOR_ACT.opposite()) or (not unanswered and act.value is None):
            return Unknown([False])
        return Unknown(
            [False, True], [*unanswered, *([] if self._child else [ACT_TOTAL])] or [ACT_TOTAL]
        )

    def _control(self) -> str:
        """In a few words, by the score that decides."""
        act, poor = self.timing.score(ACT_TOTAL), self._symptomatic().is_true
        if act.is_within(_POOR_ACT if poor else _POOR_ACT.opposite()):
            return f"{'poor' if poor else 'good'} control (ACT {act.span})"
        return "poor control" if poor else "good control"

    def _wrong(self) -> str:
        if self.timing.count(ASTHMA_ATTACKS).low:
            return self.timing.in_words("attack", ASTHMA_ATTACKS)
        return self._control() if self._symptomatic().is_true else ""

    def state(self) -> str:
        if not (wrong := self._wrong()):
            return ""
        if not self.treated:
            return f"{wrong}, no inhaled steroid on record"
        return f"{wrong} despite {'a biologic' if BIOLOGIC in self.regimen.classes else self.label}"

    def words(self, step: str) -> Words:
        state, attacks = self.state(), self.facts[ASTHMA_ATTACKS]
        # The date of a count that is a range may be a doubtful record's.
        sure = least(attacks) and not attacks.is_open and not attacks.from_a_form
        taking = sentences(
            self.taking, f"Last attack {attacks.date}." if sure and attacks.date else ""
        )
        replacing = self.replacing(ICS, LABA, SABA)
        match step:
            case "add-ics":
                with_laba = LABA in self.regimen.classes
                action = "Change to a combined ICS-LABA" if with_laba else "Add an inhaled steroid"
                finding = f"on {self.label} with no inhaled steroid on record"
                return Words(finding, action, self.replacing(LABA))
            case "start-ics":
                return self._start_ics(state or "a reliever, and no inhaled steroid on record")
            case "mart":
                other = _IN_PLACE_OF_MART.get(kind_of(self.regimen.sure), "daily ICS-LABA")
                action = "Check technique, then use ICS-formoterol daily and as needed"
                replacing = "" if ICS_FORMOTEROL in self.regimen.classes else replacing
                return Words(state, action, sentences(replacing, _WHICH, f"Alternative: {other}."))
            case "step-3":
                options = (
                    "Options: medium-dose ICS, or ICS-LABA or MART in place of the present steroid."
                )
                return Words(state, f"{_FIRST} step up", sentences(taking, options))
            case "check-dose":
                then = "Raise low to medium; at medium, add a LAMA and refer."
                then = "Raise it once, then refer." if self._child else then
                return Words(
                    state, "Check technique, adherence and the dose", sentences(taking, then)
                )
            case "daily-ics":
                return Words(state, f"{_FIRST} add a daily inhaled steroid", taking)
            case "refer":
                return Words(state, "Check technique and adherence, and refer", taking)
            case "specialist-review":
                return Words(state, "Check technique, and ask for a specialist review", taking)
            case "review":
                return Words(self._to_review(), REVIEW_ACTION, sentences(taking, self.stepped_up))
        if not self.treated:
            return Words(f"{self._control()} with no inhaler on record", "Continue routine review")
        return Words(f"{self._control()} on {self.label}", "Continue treatment", taking)

    def _start_ics(self, finding: str) -> Words:
        poor = bool(self._wrong())
        if self.facts[AGE].is_within(at_least(_ADULT)):
            action = f"Start ICS-formoterol {'daily and ' if poor else ''}as needed"
            return Words(
                finding,
                action,
                sentences(self.replacing(SABA), _WHICH, "Alternative: a daily inhaled steroid."),
            )
        how = "with each reliever dose" if self._child and not poor else "daily"
        action = f"Start an inhaled steroid, {how}"
        return Words(finding, action, self.taking)

    def _to_review(self) -> str:
        if self._symptomatic().is_true:
            return f"{self._control()}, newly on {self.label}"
        if attacks := least(self.facts[ASTHMA_ATTACKS]):
            return f"{counted(attacks, 'attack')} in 12 months, now on {self.label}"
        return f"on {self.label}" if self.treated else "no inhaled steroid on record"

    def rests_on(self) -> dict[Input, Fact]:
        scores = self.scores(ACT_TOTAL, *_SIGNS)
        return self.timed_facts(ASTHMA_ATTACKS) | scores | known(self.facts, AGE, PREGNANT)


class AsthmaStep(StepRule):
    id = "asthma-step"
    name = "Asthma treatment"
    title = "The next step in asthma"
    heading = "Asthma"
    case = AsthmaCase

    citation = "Global Initiative for Asthma, strategy report of 2026, in extracts"
    url = "https://ginasthma.org/reports/"
    caveat = "GINA, unconfirmed"
    population = "Asthma without COPD, from age 6."
    ages = at_least(6)
    criteria = ASTHMA_ALONE
    inputs = (
        *(*TIMING_INPUTS, *_SIGNS, ACT_TOTAL, PREGNANT),
        *(ASTHMA_ATTACKS, SINCE_STEP_UP[ASTHMA_ATTACKS]),
    )
