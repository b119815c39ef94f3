"""Why a patient came to hospital."""

from __future__ import annotations

from enum import Enum

from msgspec import Struct

from cds.chart.terms import Coded

SYMPTOM = "no_diagnosis_yet"  # a symptom, a failure of breathing, or a reason that says nothing
RESPIRATORY = "respiratory_illness"


class Cause(Enum):
    EXACERBATION = "exacerbation"
    DISEASE = "disease"
    UNCLEAR = "unclear"
    OTHER = "other"


class Reasons(Struct):
    stated: list[Coded] = []  # the encounter's own reasons and first diagnosis
    linked: list[Coded] = []  # its other diagnoses, and Conditions that point at it
    comorbid: list[Coded] = []
    suspected: list[Coded] = []  # provisional diagnoses, which only safety rules use
    unresolved: bool = False  # it names a Condition that we do not have
    conditions: list[tuple[str, Coded]] = []
    ranked_first: list[Coded] = []
    given: list[Coded] = []  # as `reasonCode` or `reasonReference`

    def extend(self, other: Reasons) -> None:
        self.stated += other.stated
        self.linked += other.linked
        self.comorbid += other.comorbid
        self.suspected += other.suspected
        self.unresolved |= other.unresolved
        self.conditions += other.conditions

    def mention(self, concept: str) -> bool:
        return has(self.stated, concept) or has(self.linked, concept)

    @property
    def of_any_rank(self) -> list[Coded]:
        return [*self.stated, *self.linked, *self.comorbid, *self.suspected]

    def is_mainly_for(self, disease: str) -> bool:
        """Of one encounter. A disease that is only listed beside another illness is incidental."""
        if self.ranked_first:
            return has(self.ranked_first, disease)
        if self.given and all(disease in each.concepts for each in self.given):
            return True
        listed = self.of_any_rank
        respiratory = (e.concepts.intersection((RESPIRATORY, SYMPTOM)) for e in listed)
        return has(listed, disease) and all(respiratory)

    def sources(self, concept: str) -> set[str]:
        return {ref for ref, coded in self.conditions if concept in coded.concepts}

    def pending(self) -> bool:
        """Whether no diagnosis has been given as the reason yet."""
        return self.cause("", "") is Cause.UNCLEAR

    def cause(self, disease: str, exacerbation: str) -> Cause:
        if self.mention(exacerbation):
            return Cause.EXACERBATION
        if has(self.stated, disease):
            return Cause.DISEASE
        if self.unresolved or has(self.comorbid, exacerbation):
            return Cause.UNCLEAR
        if _names_another(self.stated, disease):
            return Cause.OTHER
        others = _names_another(self.linked, disease)
        if has(self.linked, disease):
            return Cause.UNCLEAR if others else Cause.DISEASE
        return Cause.OTHER if others else Cause.UNCLEAR


def has(codes: list[Coded], concept: str) -> bool:
    for coded in codes:  # noqa: SIM110  (quicker than any(), on the one or two that there are)
        if concept in coded.concepts:
            return True
    return False


def _names_another(codes: list[Coded], disease: str) -> bool:
    return any(each.is_other_than((disease, SYMPTOM)) for each in codes)
