"""How the treatment advice fits the patient, the scores and the rest of itself."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from cds.advice.treatment.base import OPTION, Treatment
from cds.advice.treatment.steps import ADD_ICS, CONTINUE, REVIEW_ACTION, Step
from cds.decision.situation import Situation
from cds.scoring import Advice, Score, Topic, Urgency

_ON_A_STEROID = "Review the response to the inhaled steroid"


def reconciled(advice: Sequence[Advice], situation: Situation) -> list[Advice]:
    """The same advice, with nothing in it that another part contradicts."""
    fitting = [each for each in (_fitted(each, situation) for each in advice) if each]
    concern = situation.in_an_attack or any(map(_is_concern, fitting))
    if concern:
        fitting = [(isinstance(e, Step) and e.beside_a_concern) or e for e in fitting]
    step = next((each for each in fitting if isinstance(each, Step)), None)
    review = next(
        (e for e in fitting if isinstance(e, Treatment) and e.rule.replaces_waiting), None
    )
    return [
        _deferring(each, step, review, concern, situation) if isinstance(each, Score) else each
        for each in fitting
    ]


def in_an_emergency(advice: Advice) -> Advice:
    """Nothing routine is asked there, and a step must not read as the treatment of the attack."""
    if isinstance(advice, Step):
        action = f"Before going home, {advice.action[0].lower()}{advice.action[1:]}"
        return replace(advice, action=action, questions=())
    return advice


def _is_concern(advice: Advice) -> bool:
    if isinstance(advice, Treatment):
        return advice.rule.is_concern and advice.is_listed
    return advice.is_alert


def _fitted(advice: Advice, situation: Situation) -> Advice | None:
    if not isinstance(advice, Treatment):
        return advice
    rule = advice.rule
    if situation.end_of_life:
        return replace(advice, urgency=min(advice.urgency, OPTION)) if rule.at_end_of_life else None
    findings = situation.safety.findings if situation.safety else ()
    if any(each.id == rule.closed_by_finding for each in findings):
        return None
    return None if any(map(situation.is_needless, advice.orders)) else advice


def _deferring(
    score: Score, step: Step | None, review: Advice | None, concern: bool, situation: Situation
) -> Score:
    """A score's action gives way to the treatment advice, which knows the drugs and attacks."""
    topic, action = score.rule.topic, ""
    if topic.acute or not score.action:
        return score
    if review and review.rule.topic == topic and score.urgency < Urgency.ACT:
        action = review.action
    elif topic == Topic.PRESCHOOL_WHEEZE and situation.takes_an_inhaled_steroid:
        action = _ON_A_STEROID if score.urgency > Urgency.ROUTINE else ""
    elif step and (step.on_inhalers or ADD_ICS in step.steps) and _advises_first_treatment(score):
        action = step.action
    elif topic == Topic.ASTHMA_CONTROL and score.urgency >= Urgency.ACT:
        # The step knows what to change to, and when the last step up was too recent for another.
        if step and step.rule.topic == topic and len(step.steps) == 1 and not step.may_continue:
            action = step.action
    elif score.action.casefold().startswith(CONTINUE):
        if step and step.rule.topic == topic and step.steps not in ((), (CONTINUE,)):
            action = step.action
        elif concern or (step and not step.may_continue):
            action = REVIEW_ACTION
    return replace(score, action=action, instruction="") if action else score


def _advises_first_treatment(score: Score) -> bool:
    return any(band.id in score.rule.first_treatment_bands for band in score.assessment.bands)
