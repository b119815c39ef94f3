"""A topic's facts with a user's answers laid over them, scored as the hook would score them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime

from cds.alerts import RULES, Alert
from cds.assess import Assessor
from cds.cards.reading import could_settle, indicator_of, lead_first, questions
from cds.cards.summary import summarize
from cds.form.answers import AnswerError, as_typed, read_answer, units_for
from cds.form.question import Question, carried_over
from cds.form.snapshot import Snapshot, fact_key
from cds.mapping.selectors.measurement import Measurement
from cds.scoring import (
    AGE,
    UNKNOWN,
    Assessment,
    Fact,
    Input,
    KnownFacts,
    Span,
    Status,
)


class Worksheet:
    def __init__(
        self,
        assessor: Assessor,
        snapshot: Snapshot,
        typed: Mapping[str, str] | None = None,
        *,
        calculator: bool = False,
    ) -> None:
        """With no `typed`, the fields hold any earlier answers. A calculator has no patient."""
        self._mappings, self.snapshot, self._calculator = assessor.mappings, snapshot, calculator
        self._clock = assessor.clock
        self._instruments = [each for each in assessor.instruments if each.id in snapshot.readers]
        self.topic, self.instrument_id = self._instruments[0].topic, self._instruments[0].id
        self.questions: list[Question] = []
        self.supplied: dict[Input, Fact] = {}
        at_first = lead_first([each for each in self._assess() if each.applies])
        self._sort_inputs(at_first)
        if typed is None:
            earlier = (q for q in self.questions if q.earlier_responses)
            typed = {k: v for q in earlier for k, v in as_typed(q.input, q.fact).items()}
        self.typed = dict(typed)
        for question in self.questions:
            try:
                question.answer = read_answer(question.input, typed, self._mappings.units)
            except AnswerError as error:
                question.problem = str(error)
        everything = self._assess()
        self.assessments = lead_first([each for each in everything if each.applies])
        self.outside = [each for each in everything if not each.applies]
        self.alert = self._alert()
        needed = set(could_settle(self.assessments))
        # Until its required inputs are in, there is no telling which of the others will matter.
        waiting = (each for each in self.assessments if each.status is Status.INSUFFICIENT)
        needed |= {e for a in waiting for e in a.instrument.rule.inputs if a.fact(e).value is None}
        guarded = self._read_by_safety_rules()
        for question in self.questions:
            question.needed = question.input in needed
            question.for_safety = question.input.id in guarded and question.fact.value is None

    def _read_by_safety_rules(self) -> set[str]:
        """The inputs whose answers a safety rule takes as readings of its own."""
        rules = (rule for rule in RULES if rule.id in self.snapshot.readers)
        selectors = (self._mappings.selector(e.id, r.id) for r in rules for e in r.chart_inputs)
        own = (each for each in selectors if isinstance(each, Measurement) and each.for_safety)
        return {name for selector in own for name in selector.also}

    def _sort_inputs(self, assessments: Sequence[Assessment]) -> None:
        """Into questions, most useful first, and what the chart has already supplied."""
        users: dict[Input, list[Assessment]] = {}
        for assessment in assessments:
            for each in dict.fromkeys((*assessment.missing, *assessment.instrument.rule.inputs)):
                users.setdefault(each, []).append(assessment)
        for each in dict.fromkeys((*questions(assessments), *users)):
            fact = users[each][0].facts[each]
            names = [assessment.instrument.name for assessment in users[each]]
            tests = self._mappings.tests.get(each.id)
            caution = self._mappings.orders[tests[0]].caution if tests else ""
            _, beneath = self._as_charted(each, users[each][0].instrument.id)
            units = units_for(each, self._mappings.units)
            question = Question(each, fact, names, units, caution, beneath)
            bounded = isinstance(fact.value, Span | frozenset) and each is not AGE
            open_to_answer = fact.value is None or bounded or fact.assumed
            if each.question and (open_to_answer or question.earlier_responses):
                self.questions.append(question)
            elif fact.value is not None:
                self.supplied[each] = fact

    def _as_charted(self, of: Input, scope: str) -> tuple[Fact, Fact]:
        """The fact, and what it would be without earlier answers."""
        key = fact_key(of, scope, self._mappings)
        fact = self.snapshot.facts.get(key, UNKNOWN)
        return fact, self.snapshot.beneath.get(key, fact)

    def _facts(self, scope: str, inputs: Sequence[Input]) -> KnownFacts:
        asked = {question.input.id: question for question in self.questions}
        facts = {}
        for each in inputs:
            fact, beneath = self._as_charted(each, scope)
            fact = asked[each.id].laid_over(fact, beneath) if each.id in asked else fact
            selector = self._mappings.selector(each.id, scope)
            facts[each.id] = carried_over(fact, beneath, selector, asked)
        return KnownFacts(facts)

    def _assess(self) -> list[Assessment]:
        return [
            (each.calculate if self._calculator else each.assess)(
                self._facts(each.id, each.chart_inputs)
            )
            for each in self._instruments
        ]

    def _alert(self) -> Alert | None:
        rules = (rule for rule in RULES if rule.id in self.snapshot.readers)
        alerts = (rule.check(self._facts(rule.id, rule.chart_inputs)) for rule in rules)
        own = [alert for alert in alerts if alert and alert.topic is self.topic]
        return min(own, key=lambda alert: alert.indicator != "critical", default=None)

    def day_of(self, when: datetime) -> str:
        return self._clock.date(when.timestamp()).isoformat()

    @property
    def has_problems(self) -> bool:
        return any(question.problem for question in self.questions)

    @property
    def summary(self) -> str:
        if not self.assessments and not self.alert:
            return f"{self.topic.label}: no instrument applies."
        return summarize(self.topic, self.assessments, self.alert)

    @property
    def indicator(self) -> str:
        return indicator_of(self.assessments, self.alert)

    @property
    def advice(self) -> str:
        if self.alert:
            return self.alert.advice
        lead = self.assessments[0] if self.assessments else None
        return lead.instrument.advice(lead) if lead and lead.decided else ""
