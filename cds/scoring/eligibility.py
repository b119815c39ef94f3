"""Whom a rule is for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from cds.scoring.facts import Fact, Value
from cds.scoring.inputs import AGE, DECEASED, Facts, Input
from cds.scoring.spans import Span


class Needs:
    """The chart must show one of the alternatives. A tuple is inputs that must all be there."""

    def __init__(self, *alternatives: Input | tuple[Input, ...], otherwise: str) -> None:
        self.alternatives = [a if isinstance(a, tuple) else (a,) for a in alternatives]
        self.inputs = tuple(each for inputs in self.alternatives for each in inputs)
        self.otherwise = otherwise
        self.unmet = Eligibility(otherwise)

    def verdict(self, facts: Facts) -> bool | None:
        """None when it is not met, but a part of the chart that could not be read may meet it."""
        verdict: bool | None = False
        for inputs in self.alternatives:
            shown = True
            for each in inputs:
                fact = facts[each]
                if not fact.recorded:
                    if not fact.gap:
                        break
                    shown = False
            else:
                if shown:
                    return True
                verdict = None
        return verdict


class Excludes:
    """A yes, or a number in the span, puts the patient outside. An assumed value does not."""

    def __init__(self, of: Input, span: Span | None = None, label: str = "") -> None:
        self.inputs = (of,)
        self.span = span
        self.label = label or of.label

    def verdict(self, fact: Fact) -> bool | None:
        if fact.assumed or fact.value is None:
            return None
        if self.span is None:
            return fact.value is True
        if fact.is_within(self.span):
            return True
        return False if fact.is_within(self.span.opposite()) else None

    def assumption(self, fact: Fact) -> str:
        if self.span and fact.value is not None and fact.is_within(self.span):
            value = self.inputs[0].show(fact.value)
            return f"{self.label} ({value} on {fact.date} is not known to be {fact.assumed})"
        return self.label


class Eligibility(Struct, frozen=True, gc=False):
    reason: str | None = None  # why the patient is outside the population
    assumed_absent: tuple[str, ...] = ()
    hidden_by_gap: bool = False  # outside only as far as the chart could be read


_INSIDE, _DIED = Eligibility(), Eligibility("the patient has died")


@lru_cache(4096)
def screen_age(value: Value | None, ages: Span) -> Eligibility:
    age = Fact(value).span
    if age is None or age.within(ages):
        return _INSIDE
    if age & ages:
        return Eligibility(assumed_absent=(f"an age that is not {ages}",))
    return Eligibility(f"age {age}; it is for ages {ages}")


def screen_person(ages: Span, facts: Facts, age: Input = AGE) -> Eligibility:
    return _DIED if facts[DECEASED].value else screen_age(facts[age].value, ages)


def screen(
    ages: Span, criteria: Sequence[Needs | Excludes], facts: Facts, age: Input = AGE
) -> Eligibility:
    by_age = screen_person(ages, facts, age)
    if by_age.reason:
        return by_age
    assumed, hidden = list(by_age.assumed_absent), None
    for criterion in criteria:
        if isinstance(criterion, Excludes):
            fact = facts[criterion.inputs[0]]
            verdict = criterion.verdict(fact)
            if verdict:
                return Eligibility(criterion.label + (f" ({fact.date})" if fact.date else ""))
            if verdict is None:
                assumed.append(criterion.assumption(fact))
        elif not (shown := criterion.verdict(facts)):
            if shown is False:
                return criterion.unmet
            hidden = hidden or f"{criterion.otherwise}, as far as the chart could be read"
    return Eligibility(hidden, hidden_by_gap=True) if hidden else Eligibility(None, tuple(assumed))
