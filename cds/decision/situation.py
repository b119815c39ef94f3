"""The patient's present state, as far as it limits what any rule may say."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from cds.advice.acute.inputs import VISIT_FOR_WHEEZE
from cds.advice.acute.safety import Safety
from cds.advice.copd_admission import AfterCopdAdmission
from cds.advice.treatment.base import Treatment
from cds.advice.treatment.inputs import ASTHMA_ACTIVE, REGIMEN, SIGNING
from cds.advice.treatment.regimen import Regimen
from cds.decision.fitness import FITNESS_INPUTS, Fitness
from cds.instruments.inputs import (
    ASTHMA_ATTACK,
    COPD,
    COPD_ATTACK,
    EMERGENCY_VISIT,
    END_OF_LIFE,
    HOSPITAL_VISIT,
    IN_A_VISIT,
    ROOM_AIR_SPO2,
)
from cds.scoring import AGE, Advice, Facts, Flag, Input, Orderable, Score, Topic, Urgency, below
from cds.scoring.products import ICS
from cds.scoring.topics import PRESCRIBING

ASTHMA_ATTACK_THIS_MONTH = Flag(id="asthma_attack_this_month", label="an attack within 30 days")
EXACERBATION_THIS_MONTH = Flag(
    id="copd_exacerbation_this_month", label="an exacerbation within 30 days"
)
_RECENT_ATTACK = {
    Topic.PRESCHOOL_WHEEZE: ASTHMA_ATTACK_THIS_MONTH,
    Topic.ASTHMA_CONTROL: ASTHMA_ATTACK_THIS_MONTH,
    Topic.STABLE_COPD: EXACERBATION_THIS_MONTH,
}
SITUATION_INPUTS: tuple[Input, ...] = (
    *(EMERGENCY_VISIT, IN_A_VISIT, VISIT_FOR_WHEEZE, *FITNESS_INPUTS),
    *(ASTHMA_ATTACK_THIS_MONTH, EXACERBATION_THIS_MONTH, ASTHMA_ACTIVE, COPD, SIGNING, REGIMEN),
)
_NOT_SAFE = "A low score does not mean safe"
_CARE_PLAN = "Follow the care plan"


class Situation:
    def __init__(
        self, advice: Sequence[Advice], facts: Facts, orders: Mapping[str, Orderable]
    ) -> None:
        self.facts, self.orders = facts, orders
        self.safety = next((each for each in advice if isinstance(each, Safety)), None)
        self.fitness = Fitness(facts, self.safety.spo2 if self.safety else None)
        self.end_of_life = self._has(END_OF_LIFE)
        self.in_danger = bool(self.safety and self.safety.in_danger)
        self.in_an_attack = self._has(ASTHMA_ATTACK) or self._has(COPD_ATTACK)
        self.signing = self._has(SIGNING)

    @property
    def treatment_topic(self) -> Topic:
        """All of a patient's treatment advice is on one card."""
        if self.signing:
            return PRESCRIBING
        if self._has(COPD):
            return Topic.STABLE_COPD
        is_preschool = self.facts[AGE].is_within(below(6))
        return Topic.PRESCHOOL_WHEEZE if is_preschool else Topic.ASTHMA_CONTROL

    @property
    def takes_an_inhaled_steroid(self) -> bool:
        return any(each.has(ICS) for each in Regimen(self.facts[REGIMEN]).sure)

    def _has(self, finding: Input) -> bool:
        return bool(self.facts[finding].value)

    def why_withheld(self, advice: Advice) -> str:
        """Routine topics keep out of an emergency."""
        if advice.rule.topic.acute or advice.urgency is Urgency.CRITICAL or self.signing:
            return ""
        if self.in_danger:
            return "the patient may be in danger now"
        if self._has(EMERGENCY_VISIT):
            return "this is an emergency visit"
        in_a_clinic = self._has(IN_A_VISIT) and not self._has(HOSPITAL_VISIT)
        if isinstance(advice.rule, AfterCopdAdmission) and not in_a_clinic:
            return ""
        return "an attack is under way" if self.in_an_attack else ""

    def why_not_ask(self, topic: Topic) -> str:
        """Why a card that would only ask for data is withheld."""
        if not topic.acute and self._has(HOSPITAL_VISIT):
            return "it would only ask for data, in hospital"
        if topic == Topic.ASTHMA_CONTROL and self.facts[ASTHMA_ACTIVE].value is False:
            return "it would only ask about asthma that has not been treated or seen for 24 months"
        return ""

    def may_join(self, advice: Treatment) -> bool:
        """Whether withheld advice may go on the acute or the after-admission card."""
        is_safe = not self.safety or self.safety.urgency < Urgency.ACT
        rule = advice.rule
        return advice.is_listed and (rule.joins_in_danger or (rule.joins_when_safe and is_safe))

    def needs_vital_signs(self, topic: Topic) -> bool:
        """Whether a low score on this topic could be taken to mean that the patient is safe now."""
        return topic.acute or (topic == Topic.PRESCHOOL_WHEEZE and self._has(VISIT_FOR_WHEEZE))

    def may_reassure(self, topic: Topic) -> bool:
        return not self.needs_vital_signs(topic) or bool(self.safety and self.safety.all_clear)

    def must_not_reassure(self, advice: Advice) -> bool:
        is_low = isinstance(advice, Score) and _reassures(advice)
        return is_low and not self.may_reassure(advice.rule.topic)

    def follows_an_attack(self, topic: Topic, advice: Sequence[Advice]) -> bool:
        if self.end_of_life:
            return False
        if topic.acute:
            return self.in_danger or self.in_an_attack
        discharged = any(isinstance(each.rule, AfterCopdAdmission) for each in advice)
        return discharged or (topic in _RECENT_ATTACK and self._has(_RECENT_ATTACK[topic]))

    def may_ask(self, wanted: Input) -> bool:
        if wanted is ROOM_AIR_SPO2 and self.safety and self.safety.on_oxygen:
            return False
        tests = (name for name, order in self.orders.items() if wanted in order.supplies)
        return not any(map(self.fitness.bars, tests))

    def adapted(self, advice: Advice) -> Advice:
        """With what does not fit this patient taken out, or put differently."""
        questions = tuple(filter(self.may_ask, advice.questions))
        orders = tuple(each for each in advice.orders if not self.fitness.bars(each))
        if (questions, orders) != (advice.questions, advice.orders):
            advice = replace(advice, questions=questions, orders=orders)
        if isinstance(advice, Safety):
            return advice
        if self.end_of_life and not isinstance(advice, Treatment):
            urgency = min(advice.urgency, Urgency.WATCH)
            return replace(_saying(advice, _CARE_PLAN), urgency=urgency, questions=())
        if (other := advice.alternative) and self.is_needless(other.referral):
            return _saying(advice, other.action, other.advice)
        if self.must_not_reassure(advice):
            warning = _NOT_SAFE if self.in_danger else f"{_NOT_SAFE}. Check vital signs now"
            return _saying(advice, warning)
        return advice

    def is_needless(self, referral: str) -> bool:
        order = self.orders.get(referral)
        return self.fitness.bars(referral) or bool(order and self._has(order.placed))


def _reassures(score: Score) -> bool:
    """Outside an acute topic, advice to watch and wait counts as reassurance too."""
    limit = Urgency.ROUTINE if score.rule.topic.acute else Urgency.WATCH
    return score.assessment.decided and score.urgency <= limit


def _saying(advice: Advice, action: str, instruction: str = "") -> Advice:
    return replace(advice, action=action, instruction=instruction or f"{action}.")
