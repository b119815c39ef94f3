"""The two safety rules. They differ only in whose limits they use."""

from __future__ import annotations

from msgspec.structs import replace

from cds.advice.acute import inputs
from cds.advice.acute.bedside import Bedside, Value
from cds.advice.acute.course import Readings, improved, rechecks
from cds.advice.acute.findings import (
    CRITICAL,
    INFO,
    ORDER,
    WARNING,
    Finding,
    danger_sign,
    findings_at,
    spo2_in_words,
)
from cds.advice.acute.inputs import BEDSIDE_QUESTIONS, EVERY_SERIES, VISIT_FOR_WHEEZE
from cds.advice.acute.patient import SITUATION_INPUTS, Patient
from cds.advice.treatment.base import days_to_review
from cds.instruments.decaf import HOME_OXYGEN
from cds.instruments.inputs import ASTHMA_ATTACK, COPD_ATTACK, END_OF_LIFE, RECENT_WHEEZE
from cds.jsondata import Json
from cds.scoring import AGE, Advice, Fact, Facts, Input, Needs, Rule, Topic, Urgency, below
from cds.wording import LONGEST_SUMMARY, capital, listing

_RECENT_MINUTES = 4 * 60
_COMFORT = "Relieve breathlessness and follow the care plan"
_AMBULANCE = "Treat now and call an ambulance"
_COPD_IS_SHOWN_BY = (inputs.SUSPECTED_COPD, inputs.VISIT_FOR_SUSPECTED_COPD, COPD_ATTACK)
_ASTHMA_IS_SHOWN_BY = (inputs.SUSPECTED_ASTHMA, inputs.VISIT_FOR_SUSPECTED_ASTHMA, ASTHMA_ATTACK)


class Safety(Advice, frozen=True, kw_only=True):
    """What the vital signs say. With no finding it still tells the other advice what it may do."""

    findings: tuple[Finding, ...] = ()  # by level, then in the order of the rules
    in_danger: bool = False  # routine topics must keep away
    all_clear: bool = False  # a low score may give its advice
    on_oxygen: bool = False
    spo2: float | None = None
    closing: str = ""  # ends the card: what going home needs

    @property
    def is_alert(self) -> bool:
        return bool(self.findings)

    @property
    def is_listed(self) -> bool:
        return bool(self.findings)

    @property
    def instructions(self) -> list[str]:
        each_finding = [f"{capital(each.text)}. {each.action}." for each in self.findings]
        return [*each_finding, *super().instructions]

    def to_json(self) -> Json:
        return super().to_json() | {"findings": list(dict.fromkeys(e.id for e in self.findings))}


class SafetyRule(Rule):
    version = "2"
    alert = True
    rank = 0

    citation = (
        "BTS/SIGN asthma guidance, the BTS emergency oxygen guideline and BTS/ICS 2016, as read "
        "in extracts"
    )
    limits = "The levels are this project's, and no clinician has approved them."

    copd: bool
    danger_inputs = tuple(dict.fromkeys(e for series in EVERY_SERIES for e in series.answered_by))
    inputs = (*SITUATION_INPUTS, *EVERY_SERIES, *BEDSIDE_QUESTIONS, inputs.SILENT_CHEST)

    def advise(self, facts: Facts) -> Safety | None:
        patient = Patient(facts, copd=self.copd)
        readings = {each: series for each in EVERY_SERIES if (series := facts[each].series)}
        now = Bedside(patient, readings)
        safety = Safety(
            rule=self,
            urgency=Urgency.ROUTINE,
            finding="",
            action="",
            on_oxygen=now.on_oxygen,
            spo2=now.spo2 and now.spo2.level,
        )
        if patient.under_intensive_care:
            return _without_a_finding(safety, now)
        if not (found := _every_finding(now, readings)):
            return _without_a_finding(replace(safety, all_clear=_is_all_clear(now)), now)
        in_danger = any(each.urgency >= WARNING and each.id != "chronic-low" for each in found)
        findings = tuple(_for_the_setting(each, patient) for each in found)
        heading = _heading(patient)
        finding, action = _summary(findings, now, heading)
        return replace(
            safety,
            urgency=findings[0].urgency,
            heading=heading,
            finding=finding,
            action=action,
            instruction="" if patient.in_attack else "Cause not established.",
            facts=_facts_behind(findings, now),
            findings=findings,
            in_danger=in_danger,
            closing="" if in_danger else _going_home(patient),
        )


class AsthmaSafety(SafetyRule):
    id = "asthma-safety"
    name = "Asthma safety"
    title = "Danger now, in asthma or wheeze"
    topic = Topic.ACUTE_ASTHMA
    copd = False

    population = "Asthma, even unconfirmed, or wheeze this visit (under 6: within 12 months)."
    criteria = (
        Needs(
            *(*_ASTHMA_IS_SHOWN_BY, VISIT_FOR_WHEEZE, RECENT_WHEEZE),
            otherwise="no asthma or wheeze",
        ),
    )
    inputs = (*SafetyRule.inputs, *_COPD_IS_SHOWN_BY[:2])

    def advise(self, facts: Facts) -> Safety | None:
        if any(facts[each].value for each in _COPD_IS_SHOWN_BY):
            return None
        now = any(facts[each].value for each in (*_ASTHMA_IS_SHOWN_BY, VISIT_FOR_WHEEZE))
        ages = facts[AGE].span
        return super().advise(facts) if now or (ages and ages & below(6)) else None


class CopdSafety(SafetyRule):
    id = "copd-safety"
    name = "COPD safety"
    title = "Danger now, in COPD"
    topic = Topic.COPD_EXACERBATION
    copd = True

    population = "COPD, even unconfirmed, with or without asthma."
    criteria = (Needs(*_COPD_IS_SHOWN_BY, otherwise="no COPD diagnosis"),)


def _every_finding(now: Bedside, readings: Readings) -> list[Finding]:
    found = findings_at(now)
    # A first value that is typed in later does not clear what has been charted.
    charted = {each: [s for s in series if not s.is_first] for each, series in readings.items()}
    if any(len(charted[each]) < len(readings[each]) for each in readings):
        found += findings_at(Bedside(now.patient, charted))
    # Of two with one id, the more urgent is kept.
    found.sort(key=_place)
    found = list({each.id: each for each in reversed(found)}.values())
    found += rechecks(now, readings, found)
    if all(each.urgency < WARNING for each in found):
        found += filter(None, [improved(now, readings)])
    elif all(each.id != "danger-sign" for each in found):
        found += filter(None, [danger_sign(now, found)])
    return sorted(found, key=_place)


def _place(finding: Finding) -> tuple[int, int]:
    return -finding.urgency, ORDER.index(finding.id)


def _for_the_setting(finding: Finding, patient: Patient) -> Finding:
    if patient.has(END_OF_LIFE):
        return replace(finding, urgency=INFO, action=_COMFORT, brief_action="")
    if finding.urgency is not CRITICAL or not patient.outside_hospital:
        return finding
    target = f". Give oxygen to reach {patient.oxygen.target}" if finding.id == "low-oxygen" else ""
    return replace(finding, action=_AMBULANCE + target, brief_action=_AMBULANCE)


def _heading(patient: Patient) -> str:
    if patient.has(COPD_ATTACK):
        return Topic.COPD_EXACERBATION.label
    if patient.asthma_attack:
        return Topic.ACUTE_ASTHMA.label
    return "Wheeze" if patient.wheezing else "Breathing"


def _summary(findings: tuple[Finding, ...], now: Bedside, heading: str) -> tuple[str, str]:
    """The first finding and any low saturation, with the fullest action that fits."""
    first, low = findings[0], now.low_spo2
    texts = [first.text]
    if low and low not in first.values:
        texts = [f"{first.text}; {spo2}" for spo2 in (spo2_in_words(now, low), f"SpO2 {low}")]
    actions = [first.action, first.brief_action or first.action]
    for text, action in ((text, action) for text in texts for action in actions):
        if len(f"{heading}: {text}. {action}.") <= LONGEST_SUMMARY:
            return text, action
    # The saturation goes first, so that it is the other finding that is cut short.
    return f"SpO2 {low}; {first.text}" if low else first.text, action


def _facts_behind(findings: tuple[Finding, ...], now: Bedside) -> dict[Input, Fact]:
    vitals = (now.spo2, now.highest(inputs.BREATHING_RATE), now.highest(inputs.PULSE))
    values = [*(value for each in findings for value in each.values), *vitals]
    facts: dict[Input, Fact] = {}
    for value in filter(None, values):
        facts.setdefault(value.series.measure, _as_fact(value, now))
    for usual in filter(None, (each.compared_with for each in findings)):
        if now.patient.facts[usual].value is not None:
            facts[usual] = now.patient.facts[usual]
    return facts


def _as_fact(value: Value, now: Bedside) -> Fact:
    sample = value.sample
    is_flag = value.series in (inputs.ALTERED_MIND, inputs.CYANOSED, inputs.CHEST_SILENT)
    is_timed = sample.minutes_ago >= 0 and not sample.uncertain_minutes
    on_oxygen = value.series is inputs.SPO2 and now.taken_on_oxygen(sample)
    return Fact(
        sample.value or (bool(value.level) if is_flag else value.level),
        (sample.source,) if sample.source else (),
        sample.date,
        int(sample.minutes_ago) if is_timed and sample.date else None,
        note="on oxygen" if on_oxygen else None,
    )


def _lacking(now: Bedside) -> list[str]:
    """The vital signs that are not known to be from the last 4 hours."""

    def is_recent(value: Value) -> bool:
        return value.sample.minutes_ago + value.sample.uncertain_minutes <= _RECENT_MINUTES

    return [e.label for e in inputs.VITAL_SIGNS if not any(map(is_recent, now.latest(e)))]


def _is_all_clear(now: Bedside) -> bool:
    patient, rate = now.patient, now.highest(inputs.BREATHING_RATE)
    if _lacking(now) or not now.spo2 or not rate or patient.has(inputs.NONINVASIVE_VENTILATION):
        return False
    if now.on_oxygen and not patient.has(HOME_OXYGEN):
        return False
    return rate.level < 24 and not now.fast_pulse if patient.copd else now.spo2.level >= 94


def _without_a_finding(safety: Safety, now: Bedside) -> Safety:
    """Only an asthma attack gets a card for it."""
    patient = now.patient
    if not (closing := _going_home(patient)):
        return safety
    if patient.under_intensive_care:
        finding, action = "in intensive care", "Plan what going home will need"
    elif lacking := _lacking(now):
        finding, action = f"no recent {listing(lacking, 'or')}", "Check vital signs now"
    else:
        finding = f"{spo2_in_words(now, now.spo2)}, " if now.spo2 else ""
        finding += f"{now.highest(inputs.BREATHING_RATE)} breaths/min"
        action = "Reassess after treatment, and plan what going home will need"
    facts = _facts_behind((), now)
    return replace(safety, finding=finding, action=action, facts=facts, closing=closing)


def _going_home(patient: Patient) -> str:
    """What it needs, and never that it is safe."""
    if not patient.asthma_attack or patient.copd or patient.has(END_OF_LIFE):
        return ""
    steroid = "an inhaled steroid"
    if patient.age >= 12:
        steroid += " (preferably ICS-formoterol, daily and as needed)"
    days = days_to_review(patient.age)
    return f"Going home needs {steroid}, an action plan and a review in {days} days."
