"""Safety rules for acute asthma. They are ours, and hold at any age and whatever is missing."""

from __future__ import annotations

from msgspec.structs import replace

from cds.instruments.chop import (
    CLASS_LIMITS,
    FIRST_PEAK_FLOW,
    REPEAT_PEAK_FLOW,
    FlowClass,
    flow_class,
)
from cds.instruments.inputs import (
    COPD,
    EMERGENCY_VISIT,
    HOSPITAL_VISIT,
    MENTAL_STATUS_NOW,
    ROOM_AIR_SPO2,
    SEX,
    VISIT_FOR_ASTHMA_ATTACK,
    VISIT_REASON_PENDING,
)
from cds.instruments.pram import AIR_ENTRY, WHEEZE_ON_EXAM, may_be_silent
from cds.scoring import AGE, Advice, Fact, Facts, Flag, Input, Number, Rule, Topic, Urgency, below

SUSPECTED_ASTHMA = Flag(id="suspected_asthma", label="asthma, confirmed or not")
VISIT_FOR_SUSPECTED_ASTHMA = Flag(id="visit_for_suspected_asthma", label="visit for asthma")
FIRST_SPO2 = replace(ROOM_AIR_SPO2, id="first_spo2", label="first SpO2")
LATEST_SPO2 = replace(ROOM_AIR_SPO2, id="latest_spo2", label="latest SpO2")
LAST_USABLE_SPO2 = replace(LATEST_SPO2, label="latest usable SpO2")
NEWEST_SPO2 = replace(ROOM_AIR_SPO2, id="newest_spo2", label="SpO2")
NEWEST_PEAK_FLOW = replace(FIRST_PEAK_FLOW, id="newest_peak_flow", label="peak flow")
DROWSINESS = Flag(id="drowsiness", label="drowsiness")
CYANOSIS = Flag(id="cyanosis", label="cyanosis")
DANGER_SIGNS = (DROWSINESS, CYANOSIS, MENTAL_STATUS_NOW)

LOW_SPO2, LOW_SPO2_WITH_COPD = 92, 88
ADULT = 18


class AsthmaSafety(Rule):
    id = "asthma-safety"
    name = "Asthma safety"
    title = "Danger signs in acute asthma"
    topic = Topic.ACUTE_ASTHMA
    alert = True

    citation = "This project's own rule"
    limits = "No clinician has reviewed it."
    population = "Any age, in a visit that may be for an asthma attack."

    danger_inputs = (ROOM_AIR_SPO2, FIRST_PEAK_FLOW, REPEAT_PEAK_FLOW)
    measured = (FIRST_SPO2, LATEST_SPO2, FIRST_PEAK_FLOW, REPEAT_PEAK_FLOW)
    inputs = (
        *(AGE, SEX, COPD, SUSPECTED_ASTHMA),
        *(EMERGENCY_VISIT, VISIT_FOR_SUSPECTED_ASTHMA, VISIT_REASON_PENDING),
        *(*measured, NEWEST_SPO2, NEWEST_PEAK_FLOW, HOSPITAL_VISIT),
        *(VISIT_FOR_ASTHMA_ATTACK, AIR_ENTRY, WHEEZE_ON_EXAM, *DANGER_SIGNS),
    )

    def advise(self, facts: Facts) -> Advice | None:
        emergency = _may_be_an_asthma_emergency(facts)
        attack = facts[VISIT_FOR_ASTHMA_ATTACK].value or (
            facts[HOSPITAL_VISIT].value and facts[VISIT_FOR_SUSPECTED_ASTHMA].value
        )
        if not emergency and not attack:
            return None
        alert = self._danger(facts, emergency)
        if not (unusable := [e for e in (NEWEST_SPO2, NEWEST_PEAK_FLOW) if _unusable(facts[e])]):
            return alert
        what = " and ".join(each.label for each in unusable)
        advice = f"Recheck the {what} now: an earlier reading does not show the present state."
        if alert is None:
            finding = f"the latest {what} cannot be used"
            alert = self._alert(facts, Urgency.ACT, finding, "Recheck now", advice)
        else:
            alert = replace(
                alert, instruction=f"{alert.instruction} The latest {what} cannot be used. {advice}"
            )
        if NEWEST_SPO2 in unusable and LATEST_SPO2 in alert.facts:
            alert.facts[LAST_USABLE_SPO2] = alert.facts.pop(LATEST_SPO2)
        return alert

    def _danger(self, facts: Facts, emergency: bool) -> Advice | None:
        limit = LOW_SPO2_WITH_COPD if facts[COPD].value else LOW_SPO2
        if signs := _danger_signs(facts):
            findings = ("possible silent chest" if e is AIR_ENTRY else e.label for e in signs)
            # Two are enough to act on, and the detail has them all.
            seen = "; ".join(filter(None, [*findings, _low_saturation(facts, limit)][:2]))
            advice = "Drowsiness, cyanosis or a silent chest is an emergency at any score."
            alert = self._alert(facts, Urgency.CRITICAL, seen, "Assess and treat now", advice)
            shown = (*signs, WHEEZE_ON_EXAM) if AIR_ENTRY in signs else signs
            alert.facts.update({e: facts[e] for e in shown if facts[e].value is not None})
            return alert
        adult = not facts[AGE].is_within(below(ADULT))
        # On a ward or in a clinic, only the patient's present state is an alarm.
        low_now = facts[LATEST_SPO2].is_within(below(limit))
        dangers = [
            _low_saturation(facts, limit) if emergency or low_now else None,
            _very_severe_flow(facts, or_first=emergency) if adult else None,
        ]
        if danger := "; ".join(filter(None, dangers)):
            advice = (
                f"In acute asthma, an SpO2 under {limit}% or a very severe peak flow is a danger "
                "sign, whatever any score says."
            )
            return self._alert(facts, Urgency.CRITICAL, danger, "Assess and treat now", advice)
        if adult and (finding := _severe_or_falling_flow(facts)):
            action = "Severe or worsening: reassess now"
            advice = "The peak flow is severe, or in a worse class than at first. Reassess now."
            return self._alert(facts, Urgency.ACT, finding, action, advice)
        return None

    def _alert(
        self, facts: Facts, urgency: Urgency, finding: str, action: str, advice: str
    ) -> Advice:
        inputs: dict[Input, Fact] = {e: facts[e] for e in self.measured if facts[e].span}
        if facts[LATEST_SPO2].source == facts[FIRST_SPO2].source:
            inputs.pop(FIRST_SPO2, None)
        if FIRST_PEAK_FLOW in inputs and facts[SEX].value is None:
            advice += " The patient's sex is not recorded, so the limits of both were tried."
        return Advice(
            rule=self,
            urgency=urgency,
            finding=finding,
            action=action,
            instruction=advice,
            facts=inputs,
        )


def _may_be_an_asthma_emergency(facts: Facts) -> bool:
    """A visit whose class or reason cannot be read gets the benefit of the doubt."""
    if facts[EMERGENCY_VISIT].value is False:
        return False
    return bool(
        facts[VISIT_FOR_SUSPECTED_ASTHMA].value
        or (facts[SUSPECTED_ASTHMA].value and facts[VISIT_REASON_PENDING].value is not False)
    )


def _unusable(fact: Fact) -> bool:
    return fact.value is None and not fact.unable and fact.date is not None


def _danger_signs(facts: Facts) -> list[Input]:
    silent = may_be_silent(facts[AIR_ENTRY], facts[WHEEZE_ON_EXAM])
    present: list[Input] = [each for each in DANGER_SIGNS if facts[each].value]
    return [AIR_ENTRY, *present] if silent else present


def _shown(of: Number, facts: Facts) -> str:
    value = facts[of].value
    return "" if value is None else of.show(value)


def _low_saturation(facts: Facts, limit: int) -> str | None:
    if facts[LATEST_SPO2].is_within(below(limit)):
        return f"SpO2 {_shown(LATEST_SPO2, facts)} {facts[LATEST_SPO2].note or ''}".rstrip()
    if facts[FIRST_SPO2].is_within(below(limit)):
        return f"first SpO2 {_shown(FIRST_SPO2, facts)} (now {_shown(LATEST_SPO2, facts)})"
    return None


def _classes(of: Number, facts: Facts) -> list[FlowClass]:
    """For each sex that the patient could be, the best class that the flow could be in."""
    span, sex = facts[of].span, facts[SEX].value
    if span is None:
        return []
    flow = span.high - 1e-6 * span.high_open
    return [
        flow_class(each, flow) for each in CLASS_LIMITS if each == sex or sex not in CLASS_LIMITS
    ]


def _latest_flow(facts: Facts) -> Number:
    return REPEAT_PEAK_FLOW if facts[REPEAT_PEAK_FLOW].span else FIRST_PEAK_FLOW


def _very_severe_flow(facts: Facts, *, or_first: bool) -> str | None:
    latest = _latest_flow(facts)
    if FlowClass.VERY_SEVERE in _classes(latest, facts):
        return f"very severe peak flow, {_shown(latest, facts)}"
    if or_first and FlowClass.VERY_SEVERE in _classes(FIRST_PEAK_FLOW, facts):
        return f"very severe first peak flow, {_shown(FIRST_PEAK_FLOW, facts)}"
    return None


def _severe_or_falling_flow(facts: Facts) -> str | None:
    latest = _latest_flow(facts)
    now, before = _classes(latest, facts), _classes(FIRST_PEAK_FLOW, facts)
    if any(after < first for after, first in zip(now, before, strict=False)):
        return f"peak flow fell from {_shown(FIRST_PEAK_FLOW, facts)} to {_shown(latest, facts)}"
    return f"peak flow {_shown(latest, facts)}" if FlowClass.SEVERE in now else None
