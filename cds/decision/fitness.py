"""Who should not be sent for a test or a referral: the unfit, and those who have just had it."""

from __future__ import annotations

from cds.advice.treatment.inputs import REHAB_DONE
from cds.instruments.inputs import (
    ASTHMA_ATTACK,
    COPD_ATTACK,
    END_OF_LIFE,
    HOSPITAL_VISIT,
)
from cds.scoring import AGE, Facts, Flag, Input, above

PALLIATIVE_CARE = Flag(id="palliative_care", label="palliative care")
BEDBOUND = Flag(id="bedbound", label="bedbound")
RECENT_CORONARY_SYNDROME = Flag(
    id="recent_coronary_syndrome", label="acute coronary syndrome in the last 30 days"
)
METASTATIC_CANCER = Flag(id="metastatic_cancer", label="metastatic cancer")
DEMENTIA = Flag(id="dementia", label="dementia")
SPIROMETRY_DONE = Flag(id="spirometry_done", label="spirometry in the last 90 days")
WALK_TEST_DONE = Flag(id="walk_test_done", label="a walk test in the last 90 days")

_UNFIT_FOR_EXERTION = (
    *(HOSPITAL_VISIT, ASTHMA_ATTACK, COPD_ATTACK),
    *(PALLIATIVE_CARE, BEDBOUND, RECENT_CORONARY_SYNDROME),
)
# By the key of an order, or by a referral. Any yes bars it.
_BARRED_BY: dict[str, tuple[Input, ...]] = {
    "spirometry": (*_UNFIT_FOR_EXERTION, SPIROMETRY_DONE),
    "lung_function": _UNFIT_FOR_EXERTION,
    "lung_volumes": _UNFIT_FOR_EXERTION,
    "six_minute_walk": (*_UNFIT_FOR_EXERTION, WALK_TEST_DONE),
    "five_sit_to_stand": _UNFIT_FOR_EXERTION,
    "pulmonary_rehab": (BEDBOUND, RECENT_CORONARY_SYNDROME, REHAB_DONE),
    "transplant": (METASTATIC_CANCER, DEMENTIA, BEDBOUND, PALLIATIVE_CARE),
}
_NO_WALK_AT_SPO2 = 85
_TOO_OLD_FOR_A_TRANSPLANT = above(70)

FITNESS_INPUTS = (AGE, END_OF_LIFE, *dict.fromkeys(e for own in _BARRED_BY.values() for e in own))


class Fitness:
    def __init__(self, facts: Facts, spo2: float | None) -> None:
        self._facts, self._spo2 = facts, spo2

    def bars(self, order: str) -> bool:
        facts = self._facts
        if order == "transplant" and facts[AGE].is_within(_TOO_OLD_FOR_A_TRANSPLANT):
            return True
        if order == "six_minute_walk" and self._spo2 and self._spo2 <= _NO_WALK_AT_SPO2:
            return True
        return any(facts[each].value for each in (END_OF_LIFE, *_BARRED_BY.get(order, ())))
