"""One question of a form, and what its answer does to the facts."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from cds.cards.detail import fact_text
from cds.form.answers import Answer
from cds.mapping.selectors.base import IMPLIED, Finding, Selector, implies_yes
from cds.mapping.selectors.measurement import Measurement
from cds.mapping.values import DONT_KNOW, UNABLE
from cds.scoring import (
    Fact,
    Input,
    Number,
)
from cds.scoring.facts import FORM_SOURCE


class Question(Struct):
    input: Input
    fact: Fact  # as the chart had it
    instruments: list[str]
    units: list[str]
    caution: str  # reasons not to do the test
    beneath: Fact  # as the chart has it without any earlier answer
    answer: Answer | None = None
    problem: str | None = None
    needed: bool = False  # it could still change a band
    for_safety: bool = False

    @property
    def earlier_responses(self) -> list[str]:
        """The ids of the forms in which it was answered before."""
        if self.fact.note == IMPLIED:
            return []
        return [r.removeprefix(FORM_SOURCE) for r in self.fact.source if r.startswith(FORM_SOURCE)]

    @property
    def chart_text(self) -> str:
        if self.fact.value is None and not self.fact.unable:
            return self.fact.note or ""
        return fact_text(self.input, self.fact)

    @property
    def skippable(self) -> bool:
        return not self.needed and not self.for_safety and self.answer is None

    @property
    def changed(self) -> bool:
        if not self.earlier_responses:
            return self.answer is not None
        return self.answer != (UNABLE if self.fact.unable else self.fact.value)

    def laid_over(self, fact: Fact, beneath: Fact) -> Fact:
        if self.problem or not self.changed:
            return fact
        if self.earlier_responses:
            fact = beneath
        if self.answer in (None, DONT_KNOW):
            return fact
        if self.answer == UNABLE:
            return Fact(unable=True)
        is_count = isinstance(self.input, Number) and self.input.plausible.high == inf
        if (
            is_count
            and fact.span
            and isinstance(self.answer, float)
            and fact.span.low > self.answer
        ):
            return replace(fact, value=fact.span.low, note="the chart shows more than the answer")
        return Fact(self.answer)


def carried_over(
    fact: Fact, beneath: Fact, selector: Selector, asked: Mapping[str, Question]
) -> Fact:
    """An answer may imply another input, or be a reading of it, as an SpO2 is of the latest."""
    related = [asked[name] for name in selector.inputs_used() if name in asked]
    if isinstance(selector, Finding):
        if fact.note == IMPLIED and any(question.changed for question in related):
            fact = beneath
        implied = any(implies_yes(q.laid_over(q.fact, q.beneath)) for q in related)
        return Fact(True, note=IMPLIED) if implied and fact.value is not True else fact
    if isinstance(selector, Measurement) and selector.pick != "repeat":
        for other in (question for question in related if question.input.id in selector.also):
            same = set(fact.source) & set(other.fact.source) and other.earlier_responses
            if fact.value is None or selector.pick == "latest" or same:
                fact = other.laid_over(fact, beneath)
    return fact
