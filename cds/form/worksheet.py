"""A topic's facts with a user's answers laid over them, judged as the next hook call will."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import partial
from itertools import chain

from cds.advice.acute.safety import SafetyRule
from cds.assess import Assessor
from cds.calculator import calculate
from cds.decision import Conclusion
from cds.evidence.answered import AnsweredFacts
from cds.form.answers import AnswerError, as_typed, read_answer, units_for
from cds.form.question import Question
from cds.form.snapshot import Snapshot
from cds.instruments.inputs import ROOM_AIR_SPO2
from cds.scoring import AGE, Assessment, Fact, Input, Instrument, Rule, Score, Status, Urgency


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
        self._assessor, self.snapshot, self._calculator = assessor, snapshot, calculator
        self._rules = [each for each in assessor.rules if each.id in snapshot.rules]
        topics = [each.topic for each in self._rules]
        self.topic = next((each for each in topics if each.id == snapshot.topic), topics[0])
        self.now = snapshot.pinned_at or datetime.now(UTC)
        self._kept = partial(snapshot.kept, assessor.mappings, self.now.timestamp())
        self.questionnaire = self._rules[0].id
        self.today = assessor.clock.date(self.now.timestamp()).isoformat()
        self.questions: list[Question] = []
        self.supplied: dict[Input, Fact] = {}
        at_first, assessments = self._judge({})
        applying = [each for each in self._rules if each in (a.rule for a in at_first.advice)]
        self.questionnaire = applying[0].id if applying else self.questionnaire
        self._sort_inputs(at_first)
        self.typed = dict(self._earlier_answers() if typed is None else typed)
        self.conclusion, after = self._judge(self._read_answers())
        # Those that an answer has ruled out, or that an earlier one did.
        self.ruled_out = {
            instrument.name: assessment.reason
            for instrument, assessment in after.items()
            if assessment.reason
            and (calculator or assessments[instrument].applies or self._hangs_on_answer(instrument))
        }
        self._mark_needed()

    @property
    def has_problems(self) -> bool:
        return any(question.problem for question in self.questions)

    def _judge(
        self, answers: Mapping[str, Fact | None]
    ) -> tuple[Conclusion, dict[Instrument, Assessment]]:
        first = self._rules[0]
        if self._calculator and isinstance(first, Instrument):
            assessment, conclusion = calculate(first, {k: v for k, v in answers.items() if v})
            assessments = {first: assessment}
        else:
            selectors = self._assessor.mappings.selectors
            facts = AnsweredFacts(selectors, self._kept, answers, self.questionnaire)
            verdict = self._assessor.judge(self._rules, facts)
            # An answer that reveals danger takes the place of this topic's advice.
            own = (each for each in verdict.conclusions if each.topic == self.topic)
            urgent = (each for each in verdict.shown if each.topic.acute and each.alerts)
            conclusion = next(chain(urgent, own), None)
            assessments = verdict.assessments
        return conclusion or self._nothing_applies(), assessments

    def _nothing_applies(self) -> Conclusion:
        summary = f"{self.topic.label}: nothing to advise on these answers."
        return Conclusion(topic=self.topic, urgency=Urgency.ROUTINE, summary=summary, action="")

    def _hangs_on_answer(self, rule: Rule) -> bool:
        screened = (each for criterion in rule.criteria for each in criterion.inputs)
        return any(self._kept(each, rule.id)[0].from_a_form for each in screened)

    def _sort_inputs(self, conclusion: Conclusion) -> None:
        """Into questions, most useful first, and what the chart has already supplied."""
        users: dict[Input, list[Rule]] = {}
        for advice in conclusion.advice:
            is_score = isinstance(advice, Score)
            used = advice.rule.inputs if is_score else [e for e in advice.facts if e.question]
            for each in dict.fromkeys((*advice.questions, *used)):
                if is_score or each in advice.questions or advice.facts[each].from_a_form:
                    users.setdefault(each, []).append(advice.rule)
        for each in conclusion.bedside_questions:
            users.setdefault(each, [])
        if conclusion.on_oxygen and not self._kept(ROOM_AIR_SPO2, "")[0].from_a_form:
            users.pop(ROOM_AIR_SPO2, None)
        # With a finding to recheck, the vital signs matter more than any score.
        first = conclusion.bedside_questions if conclusion.alerts else []
        orders, asked = self._assessor.mappings.orderables.values(), set()
        for each in dict.fromkeys((*first, *conclusion.questions, *users)):
            fact, _ = self._kept(each, users[each][0].id if users[each] else "")
            question = Question(
                each,
                fact,
                rules=[rule.name for rule in users[each]] or ["Safety"],
                units=units_for(each, self._assessor.mappings.units),
                caution=next((order.caution for order in orders if each in order.supplies), ""),
            )
            is_open = fact.value is None or fact.assumed or (fact.is_open and each is not AGE)
            is_open = is_open or each in conclusion.bedside_questions
            if each.question and each.id not in asked and (is_open or question.earlier_responses):
                self.questions.append(question)
                asked.add(each.id)
            elif fact.value is not None:
                self.supplied[each] = fact

    def _earlier_answers(self) -> dict[str, str]:
        earlier = (each for each in self.questions if each.earlier_responses)
        return {k: v for each in earlier for k, v in as_typed(each.input, each.fact).items()}

    def _read_answers(self) -> dict[str, Fact | None]:
        answers, units = {}, self._assessor.mappings.units
        for question in self.questions:
            try:
                question.answer = read_answer(question.input, self.typed, units)
            except AnswerError as error:
                question.problem = str(error)
                continue
            if question.changed and question.has_a_say:
                answers[question.input.id] = question.answer_as_fact(self.today)
        return answers

    def _mark_needed(self) -> None:
        needed = set(self.conclusion.deciding_questions)
        for score in self.conclusion.scores:
            # Until its required inputs are in, there is no telling which of the others will matter.
            if score.assessment.status is Status.INSUFFICIENT:
                needed |= {e for e in score.rule.inputs if score.assessment.fact(e).value is None}
        dangers = {each for rule in self._rules for each in rule.danger_inputs}
        if self.conclusion.bedside_questions or self.topic.acute:
            dangers.update(SafetyRule.danger_inputs)
        for question in self.questions:
            question.needed = question.input in needed
            question.for_safety = question.input in dangers
