"""One question of a form."""

from __future__ import annotations

from msgspec import Struct

from cds.cards.detail import fact_text
from cds.form.answers import Answer
from cds.scoring import Fact, Input
from cds.scoring.facts import DONT_KNOW, FORM_SOURCE, UNABLE


class Question(Struct):
    input: Input
    fact: Fact  # as the chart had it
    rules: list[str]  # the names of those that use it
    units: list[str]
    caution: str  # reasons not to do the test
    answer: Answer | None = None
    problem: str | None = None
    needed: bool = False  # it could still change what is advised
    for_safety: bool = False

    @property
    def earlier_responses(self) -> list[str]:
        """The ids of the forms in which it was answered before."""
        if self.fact.implied:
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

    @property
    def has_a_say(self) -> bool:
        """Not knowing takes nothing away, unless it replaces an answer that this form showed."""
        return self.answer not in (None, DONT_KNOW) or bool(self.earlier_responses)

    def answer_as_fact(self, day: str) -> Fact | None:
        """None when it gives no value, which withdraws an earlier answer."""
        if self.answer in (None, DONT_KNOW):
            return None
        return Fact(date=day, unable=True) if self.answer == UNABLE else Fact(self.answer, date=day)
