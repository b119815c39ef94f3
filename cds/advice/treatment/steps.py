"""What the two steps share: trying every unknown, the timing of events, and the advice."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import product
from math import inf
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cds.advice.treatment.base import (
    OPTION,
    WARNING,
    Treatment,
    TreatmentRule,
    known,
    least,
    sentences,
)
from cds.advice.treatment.inputs import PREGNANT, RECENT_STEP_UP, REGIMEN, SINCE_STEP_UP, STEP_UP
from cds.advice.treatment.regimen import Regimen, choice_of, names_of
from cds.jsondata import Json, without_empty
from cds.scoring import UNKNOWN, Alternative, Fact, Facts, Input, Number, Span, Urgency, at_least
from cds.scoring.products import BIOLOGIC, ICS, MAINTENANCE, SABA
from cds.wording import capital, counted, listing

CONTINUE, REVIEW, ADD_ICS = "continue", "review", "add-ics"
REVIEW_ACTION = "Check technique, adherence and response"
TIMING_INPUTS = (REGIMEN, STEP_UP, RECENT_STEP_UP)


class Step(Treatment, frozen=True, kw_only=True):
    steps: tuple[str, ...] = ()  # all that are still possible; none if the regimen is unread
    missing: tuple[Input, ...] = ()
    add_ons: tuple[str, ...] = ()
    on_inhalers: bool = False  # or may be, so no first treatment is to be advised
    may_continue: bool = False
    in_doubt: bool = False
    may_be_treated_already: bool = False  # by a drug that the chart does not show
    possible_event: bool = False  # a record that may be an attack would decide it
    beside_a_concern: Step | None = None  # the same, with `review` in place of `continue`

    @property
    def is_listed(self) -> bool:
        return bool(self.steps)

    @property
    def only_asks(self) -> bool:
        """When every possible step is a change, that much is news."""
        may_stay = self.may_be_treated_already or CONTINUE in self.steps or REVIEW in self.steps
        return len(self.steps) > 1 and self.urgency < WARNING and may_stay

    def to_json(self) -> Json:
        missing = [each.id for each in self.missing]
        own = without_empty(steps=list(self.steps), missing=missing, add_ons=list(self.add_ons))
        return super().to_json() | own


class Unknown(NamedTuple):
    """The values that something could have, and the inputs that would tell."""

    values: Sequence[Hashable]
    told_by: Sequence[Input] = ()

    @property
    def is_true(self) -> bool:
        return list(self.values) == [True]


class Row(NamedTuple):
    step: str
    calls_for_action: bool = False


class Words(Struct, frozen=True):
    finding: str
    action: str
    instruction: str = ""
    add_ons: tuple[str, ...] = ()
    without_rehab: str = ""  # the instruction, where rehabilitation is done or does not fit


def levels(span: Span | None, *limits: float) -> list[float]:
    """One value from each stretch between the limits that the span reaches. 0 is below them all."""
    span = span or at_least(0)
    edges = zip((0, *limits), (*limits, inf), strict=True)
    return [low for low, high in edges if span & Span(low, high, high_open=True)]


def any_of(facts: Facts, *counts: Number) -> Unknown:
    """Whether any of these events happened in the year."""
    if any(least(facts[each]) for each in counts):
        return Unknown([True])
    open_ones = [each for each in counts if facts[each].is_open]
    return Unknown([False, True] if open_ones else [False], open_ones)


class Timing:
    """A treated patient's step goes by what has happened since the last step up."""

    def __init__(self, facts: Facts, regimen: Regimen, treated: bool) -> None:
        self._facts = facts
        # The chart cannot date an inhaler that only an answer names.
        answered = regimen.fact.from_a_form and not all(
            each.ingredients for each in regimen.having(*MAINTENANCE)
        )
        self.day = facts[STEP_UP].date if treated and not answered else None
        self.settling_in = bool(self.day and facts[RECENT_STEP_UP].value)

    def counted(self, of: Number) -> Number:
        return SINCE_STEP_UP[of] if self.day else of

    def count(self, of: Number) -> Span:
        year, own = self._facts[of], self._facts[self.counted(of)]
        span, total = own.span or at_least(0), year.span or at_least(0)
        if own is year or own.from_a_form:
            return span
        # An answer does not say when the events were.
        most = total.high if year.from_a_form else min(span.high, total.high)
        return Span(span.low, max(span.low, most))

    def events(self, of: Number, *limits: int) -> Unknown:
        return Unknown(levels(self.count(of), *limits), [self.counted(of)])

    def score(self, of: Input) -> Fact:
        fact = self._facts[of]
        is_stale = self.day and not self.settling_in and fact.date and fact.date <= self.day
        return UNKNOWN if is_stale else fact

    def in_words(self, noun: str, *counts: Number) -> str:
        """Such as "at least 2 attacks in 12 months"."""
        spans = [self.count(each) for each in counts]
        more = "at least " if any(each.low < each.high for each in spans) else ""
        return f"{more}{counted(int(sum(each.low for each in spans)), noun)} {self.period}"

    @property
    def period(self) -> str:
        return "since the step up" if self.day else "in 12 months"


class Case:
    """One patient, as a step's table sees them."""

    table: ClassVar[Callable[..., Row]]  # takes a value for each of `unknowns`, by name
    step_names: ClassVar[Mapping[str, str]]  # in the order of the table
    treated_by: ClassVar[frozenset[str]]
    event: ClassVar[str]

    def __init__(self, facts: Facts, regimen: Regimen) -> None:
        self.facts, self.regimen = facts, regimen
        self.treated = not regimen.classes.isdisjoint(self.treated_by)
        self.timing = Timing(facts, regimen, self.treated)
        self.on_inhalers = any(each.has(*MAINTENANCE) for each in regimen.products)
        self.label = REGIMEN.show(choice_of(regimen.sure))

    def unknowns(self) -> dict[str, Unknown]:
        """In the order in which they are worth asking."""
        raise NotImplementedError

    def had_events(self) -> Unknown:
        raise NotImplementedError

    def state(self) -> str:
        """What is certain to be wrong, as a finding. Empty if nothing is."""
        raise NotImplementedError

    def words(self, step: str) -> Words:
        raise NotImplementedError

    def rests_on(self) -> dict[Input, Fact]:
        raise NotImplementedError

    def hangs_on_a_record(self, missing: Sequence[Input]) -> bool:
        counts = (*SINCE_STEP_UP, *SINCE_STEP_UP.values())
        return any(each in counts and self.facts[each].source for each in missing[:1])

    def timed_facts(self, *counts: Number) -> dict[Input, Fact]:
        timed = (STEP_UP, *map(self.timing.counted, counts)) if self.timing.day else ()
        return known(self.facts, REGIMEN, *counts, *timed)

    def scores(self, *inputs: Input) -> dict[Input, Fact]:
        return {e: fact for e in inputs if (fact := self.timing.score(e)).value is not None}

    @property
    def taking(self) -> str:
        names = names_of(e for e in self.regimen.sure if e.has(*MAINTENANCE, SABA, BIOLOGIC))
        return f"Taking {names}." if names else ""

    def replacing(self, *classes: str) -> str:
        """A combination takes the place of the inhalers that it would duplicate."""
        names = names_of(each for each in self.regimen.sure if each.has(*classes))
        return f"The new inhaler replaces {names}." if names else self.taking

    @property
    def stepped_up(self) -> str:
        return f"Stepped up on {self.timing.day}." if self.timing.day else ""

    @property
    def in_pregnancy(self) -> str:
        on_ics = self.facts[PREGNANT].value and self.regimen.having(ICS)
        return "Pregnant: do not stop the inhaled steroid." if on_ics else ""


class StepRule(TreatmentRule):
    rank = 30
    joins_when_safe = True
    warned_in_0_1_0 = True  # by the scores that a step rests on
    heading = ""
    case: type[Case]

    def advise(self, facts: Facts) -> Step:
        case = self.case(facts, Regimen(facts[REGIMEN]))
        if case.regimen.unread:
            return Step(
                rule=self,
                urgency=Urgency.ROUTINE,
                heading=self.heading,
                finding="the prescriptions could not be read, so treatment was not checked",
                action="Review the inhalers",
                questions=(REGIMEN,),
                on_inhalers=True,
                may_continue=False in case.had_events().values,
            )
        unknowns = case.unknowns()
        rows = {
            values: type(case).table(**dict(zip(unknowns, values, strict=True)))
            for values in product(*(each.values for each in unknowns.values()))
        }
        step = self._step(case, unknowns, rows)
        if not step.may_continue:
            return step
        rows = {k: Row(REVIEW) if row.step == CONTINUE else row for k, row in rows.items()}
        return replace(step, beside_a_concern=self._step(case, unknowns, rows))

    def _step(self, case: Case, unknowns: dict[str, Unknown], rows: dict[Any, Row]) -> Step:
        found, regimen = {row.step for row in rows.values()}, case.regimen
        steps = tuple(each for each in case.step_names if each in found)
        deciding = (e for place, e in enumerate(unknowns.values()) if _decides(place, rows))
        missing = tuple(dict.fromkeys(of for each in deciding for of in each.told_by))
        doubt = regimen.perhaps_replaced if REGIMEN in missing else regimen.doubt
        words = _asking(case, steps, missing) if missing else case.words(steps[0])
        if not doubt and all(row.calls_for_action for row in rows.values()):
            urgency = WARNING
        else:
            is_option = not doubt and not missing and steps != (CONTINUE,)
            urgency = OPTION if is_option else Urgency.ROUTINE
        other = sentences(words.without_rehab, case.in_pregnancy, doubt)
        return Step(
            rule=self,
            urgency=urgency,
            alternative=Alternative("pulmonary_rehab", words.action, other)
            if words.without_rehab
            else None,
            heading=self.heading,
            finding=words.finding,
            action=words.action,
            instruction=sentences(words.instruction, case.in_pregnancy, doubt),
            facts=case.rests_on(),
            questions=missing,
            steps=steps,
            missing=missing,
            add_ons=words.add_ons,
            on_inhalers=case.on_inhalers,
            may_continue=CONTINUE in steps,
            in_doubt=bool(doubt),
            may_be_treated_already=bool(regimen.doubt),
            possible_event=case.hangs_on_a_record(missing),
        )


def _decides(place: int, rows: Mapping[tuple[Hashable, ...], Row]) -> bool:
    """Whether two patients who differ only in this get different steps."""
    by_the_rest: dict[tuple[Hashable, ...], str] = {}
    return any(
        by_the_rest.setdefault(values[:place] + values[place + 1 :], row.step) != row.step
        for values, row in rows.items()
    )


def _asking(case: Case, steps: Sequence[str], missing: Sequence[Input]) -> Words:
    """A step is advised only when it is the only one."""
    treatment = f"on {case.label}" if case.on_inhalers else "no maintenance inhaler on record"
    ask = capital(missing[0].prompt)
    if CONTINUE in steps or REVIEW in steps:
        finding = f"{treatment}, next step not yet known"
        if case.hangs_on_a_record(missing):
            finding = f"a possible {case.event} {case.timing.period}, {treatment}"
        return Words(case.state() or finding, ask, case.taking)
    options = listing(dict.fromkeys(case.step_names[each] for each in steps), "or")
    return Words(
        case.state() or treatment,
        f"{ask} to pick treatment",
        sentences(case.taking, f"Possible: {options}."),
    )
