"""Who the patient is and where, and the limits that follow. No clinician has approved them."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from cds.advice.acute import inputs
from cds.instruments.decaf import HOME_OXYGEN
from cds.instruments.inputs import (
    ASTHMA_ATTACK,
    COPD_ATTACK,
    END_OF_LIFE,
    HOSPITAL_VISIT,
    IN_A_VISIT,
    SEX,
)
from cds.scoring import AGE, Facts, Input, Span, above, at_least, below


class Pace(NamedTuple):
    fast_breathing: Span
    fast_pulse: Span


# We follow BTS/SIGN. An unknown age is taken as an adult's.
PACE_BY_AGE = {
    below(1): Pace(above(60), above(160)),
    below(6): Pace(above(40), above(140)),
    below(12): Pace(above(30), above(125)),
    at_least(12): Pace(at_least(25), at_least(110)),
}
PACE_WITH_COPD = Pace(above(30), at_least(110))


class Oxygen(NamedTuple):
    low_spo2: Span
    very_low_spo2: Span
    low_pao2: Span  # mmHg
    target: str


OXYGEN = Oxygen(below(92), below(90), below(60), "94-98%")
OXYGEN_WITH_COPD = Oxygen(below(88), below(84), below(52.5), "88-92%")

SITUATION_INPUTS: tuple[Input, ...] = (
    *(AGE, SEX, ASTHMA_ATTACK, COPD_ATTACK, IN_A_VISIT, HOSPITAL_VISIT, HOME_OXYGEN, END_OF_LIFE),
    *(inputs.VISIT_FOR_WHEEZE, inputs.VISIT_FOR_THE_CHEST, inputs.UNEXPLAINED_VISIT),
    *(inputs.OPEN_VISIT, inputs.INTENSIVE_CARE),
    *(inputs.INVASIVE_VENTILATION, inputs.NONINVASIVE_VENTILATION),
    *(inputs.BASELINE_SPO2, inputs.BEST_PEAK_FLOW, inputs.PREDICTED_PEAK_FLOW),
)


class Patient:
    def __init__(self, facts: Facts, *, copd: bool) -> None:
        self.facts, self.copd = facts, copd
        ages = facts[AGE].span
        self.age = ages.high if ages else inf  # of a range, the end with the lower limits
        by_age = next(pace for row, pace in PACE_BY_AGE.items() if self.age in row)
        self.pace = PACE_WITH_COPD if copd else by_age
        self.oxygen = OXYGEN_WITH_COPD if copd else OXYGEN

        self.asthma_attack = self.has(ASTHMA_ATTACK)
        self.wheezing = self.has(inputs.VISIT_FOR_WHEEZE)
        self.copd_attack = copd and (self.has(COPD_ATTACK) or self.wheezing)
        self.in_attack = self.asthma_attack or self.copd_attack or self.wheezing
        self.chest_visit = self.in_attack or self.has(inputs.VISIT_FOR_THE_CHEST)
        self.unexplained_visit = facts[inputs.UNEXPLAINED_VISIT].value is not False
        self.outside_hospital = facts[HOSPITAL_VISIT].value is False

    def has(self, finding: Input) -> bool:
        return bool(self.facts[finding].value)

    @property
    def under_intensive_care(self) -> bool:
        """One code serves for both kinds of ventilation, so the milder has the say."""
        invasive = self.has(inputs.INVASIVE_VENTILATION)
        ventilated = invasive and not self.has(inputs.NONINVASIVE_VENTILATION)
        return ventilated or self.has(inputs.INTENSIVE_CARE)

    @property
    def minutes_into_visit(self) -> float:
        """Zero outside a visit, and unbounded in one whose start is not known."""
        visit = self.facts[IN_A_VISIT]
        if visit.minutes_ago is None:
            return inf if visit.value else 0
        return visit.minutes_ago + 1
