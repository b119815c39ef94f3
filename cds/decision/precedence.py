"""Which advice leads a card: safety, then a step or a score, then a care gap, then a question."""

from __future__ import annotations

from collections.abc import Sequence

from cds.advice.treatment.base import Treatment
from cds.advice.treatment.steps import Step
from cds.scoring import Advice, Score, Urgency

_ALERT, _OTHER, _UNLISTED = range(3)  # the last leads only a card with nothing else on it
# Among equally urgent advice, from what says most to what says least.
_ADVISES, _SCORES, _DOUBTS, _GAP, _ASKS_OF_THE_TREATED, _ASKS, _ASKS_OF_ANYONE, _NOTHING = range(8)


def in_order(advice: Sequence[Advice]) -> list[Advice]:
    """The lead comes first."""
    treatment = [each for each in advice if isinstance(each, Treatment)]
    treatment.sort(key=lambda each: (_standing(each), each.rule.rank))
    others = sorted((each for each in advice if not isinstance(each, Treatment)), key=_precedence)
    if treatment and others and _standing(treatment[0]) < _standing(others[0]):
        return [*treatment, *others]
    return [*others, *treatment]


def is_news(advice: Advice) -> bool:
    """Whether it does more than ask for data."""
    if isinstance(advice, Treatment):
        return not advice.only_asks
    if not isinstance(advice, Score):
        return True
    assessment = advice.assessment
    unread = any(assessment.fact(each).gap for each in assessment.missing)
    return unread or _tells(advice)


def _tells(score: Score) -> bool:
    return score.worth_showing and score.assessment.informative


def _precedence(advice: Advice) -> tuple[object, ...]:
    """An alert leads. Otherwise the most urgent does, and among those the one that says most."""
    rule = advice.rule
    if not advice.is_listed:
        return _UNLISTED, rule.rank
    in_support = rule.supporting and advice.urgency is Urgency.ROUTINE
    if isinstance(advice, Score):
        says_least = (not advice.worth_showing, advice.gives_way)
        return _OTHER, -advice.urgency, in_support, says_least, rule.rank
    # The empty tuple puts it before any score that is as urgent.
    return _ALERT if advice.is_alert else _OTHER, -advice.urgency, in_support, (), rule.rank


def _standing(advice: Advice) -> tuple[bool, int, int]:
    """Any warning about treatment leads a score, which cannot say what to change."""
    urgency = Urgency.ACT if advice.urgency is Urgency.ACT_EARLY else advice.urgency
    return not advice.is_alert, -urgency, _says(advice)


def _says(advice: Advice) -> int:
    if not advice.is_listed:
        return _NOTHING
    if isinstance(advice, Score):
        # A range of bands with no risk or grade to give is no more than a question.
        assessment = advice.assessment
        says = assessment.decided or advice.risk_text or advice.urgency > Urgency.ROUTINE
        says = says or len(assessment.scores) == 1
        return _SCORES if _tells(advice) and says else _ASKS
    if isinstance(advice, Step) and advice.possible_event and advice.urgency < Urgency.ACT:
        return _DOUBTS
    if isinstance(advice, Step) and advice.only_asks:
        return _ASKS_OF_THE_TREATED if advice.on_inhalers else _ASKS_OF_ANYONE
    if isinstance(advice, Step) and advice.in_doubt:
        return _DOUBTS
    return _GAP if advice.rule.supporting else _ADVISES
