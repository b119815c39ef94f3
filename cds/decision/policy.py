"""What a site has changed about the rules. Every card, form, score and worklist passes here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from cds.advice.acute.safety import Safety
from cds.advice.treatment.steps import Step, StepRule
from cds.decision.situation import Situation
from cds.jsondata import Json, without_empty
from cds.scoring import Advice, Instrument, Range, Rule, Score, Urgency
from cds.scoring.local_risk import LocalRisk

LOCAL_ADVICE, FOLLOW_LOCAL = "Local advice: ", "Follow the local advice"
_LONGEST_ACTION, _LONGEST_ADVICE = 60, 300


class RulePolicy(Struct, frozen=True, kw_only=True):
    advice: str | dict[str, str] = ""  # by band or step, if the rule has them
    guideline: str | None = None
    risk: LocalRisk | None = None

    def __post_init__(self) -> None:
        given = self.advice
        texts = given.values() if isinstance(given, dict) else filter(None, [given])
        for text in map(_as_sentences, texts):
            if not (1 < len(text) <= _LONGEST_ADVICE + 1 and text.isprintable()):
                raise ValueError(f"advice: give plain text of at most {_LONGEST_ADVICE} characters")


class Policy(Struct, frozen=True):
    rules: Mapping[str, RulePolicy] = {}
    only_if_critical: frozenset[str] = frozenset()  # rules that are turned off for anything less

    def silences(self, advice: Advice) -> bool:
        return advice.rule.id in self.only_if_critical and advice.urgency < Urgency.CRITICAL

    def with_local_risk(self, advice: Advice) -> Advice:
        """The bands, and so the actions, stay as published."""
        local = (own := self.rules.get(advice.rule.id)) and own.risk
        if not (local and isinstance(advice, Score) and (risk := advice.assessment.risk)):
            return advice
        assessment = replace(
            advice.assessment, risk=Range(*map(local.of, risk)), local_patients=local.patients
        )
        assessment.caveat = f"The risk is a {assessment.local_mark}. {assessment.caveat}".rstrip()
        score, shown = advice.rule.worded(assessment), assessment.risk_text
        return replace(
            score,
            finding=score.finding.replace(shown, f"{shown} local", 1),
            risk_text=f"{score.risk_text.removesuffix('.')} ({assessment.local_mark}).",
        )

    def in_local_words(self, advice: Sequence[Advice], situation: Situation) -> Sequence[Advice]:
        """Before the advice is fitted to the patient, so that the fitting has the last word."""
        if not self.rules:
            return advice
        worded = [self._worded(each, situation) for each in advice]
        # A score that has deferred to other advice repeats its action.
        changed = {
            old.action: new.action
            for old, new in zip(advice, worded, strict=True)
            if new is not old and not isinstance(old, Score)
        }
        return [
            replace(each, action=changed[each.action])
            if isinstance(each, Score) and each.action in changed
            else each
            for each in worded
        ]

    def _worded(self, advice: Advice, situation: Situation) -> Advice:
        own = self.rules.get(advice.rule.id)
        if not own or not advice.is_listed or situation.end_of_life:
            return advice
        given = own.advice.get(_case_of(advice), "") if isinstance(own.advice, dict) else own.advice
        if not given:
            return advice
        text = _as_sentences(given)
        is_safety = isinstance(advice, Safety)
        # Where the patient may be in danger, local words only add to ours, and never reassure.
        is_guarded = not situation.may_reassure(advice.rule.topic)
        if is_guarded and not is_safety and advice.urgency < Urgency.ACT:
            return advice
        if is_guarded or is_safety or advice.urgency is Urgency.CRITICAL:
            ours = advice.instruction or ("" if is_safety else f"{advice.action}.")
            return replace(advice, instruction=f"{ours} {LOCAL_ADVICE}{text}".lstrip())
        # Half of an instruction could mislead, so the summary has it whole or points to it.
        is_brief = len(text) <= _LONGEST_ACTION
        action = f"{text[:-1]} (local advice)" if is_brief else FOLLOW_LOCAL
        return replace(advice, action=action, instruction=LOCAL_ADVICE + text)

    def behind(self, advice: Sequence[Advice]) -> Json:
        """By rule, what the site has changed of this advice."""
        changed = {
            each.rule.id: without_empty(
                advice=each.instruction.partition(LOCAL_ADVICE)[2],
                guideline=own.guideline,
                risk=to_builtins(own.risk),
            )
            for each in advice
            if each.is_listed and (own := self.rules.get(each.rule.id))
        }
        return without_empty(**changed)


def cases_of(rule: Rule) -> list[str]:
    """The bands or steps that each have advice of their own."""
    if isinstance(rule, Instrument):
        return [band.id for band in rule.bands]
    return list(rule.case.step_names) if isinstance(rule, StepRule) else []


def _case_of(advice: Advice) -> str:
    if isinstance(advice, Score):
        assessment = advice.assessment
        is_its_own = assessment.decided and advice.action == advice.rule.action(assessment)
        return assessment.lowest_band.id if is_its_own else ""
    return advice.steps[0] if isinstance(advice, Step) and len(advice.steps) == 1 else ""


def _as_sentences(text: str) -> str:
    return " ".join(text.split()).removesuffix(".") + "."
