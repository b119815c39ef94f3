"""Keeps a card that a user has overridden away, until it has something new to say."""

from __future__ import annotations

from operator import attrgetter

from cds.advice.acute.safety import Safety
from cds.assess import Result
from cds.cards import Card
from cds.decision import Conclusion
from cds.scoring import Advice, Urgency
from cds.scoring.topics import CHART_GAPS
from cds.store import Store
from cds.store.keys import ChartKey

_ID = attrgetter("id")
_ADVICE = "\n"  # ends each part of a state; those that 0.1.0 stored have none


def state_of(card: Conclusion) -> str:
    """What was shown. Stores hold it, so a change to its form would bring cards back."""
    points = (point for advice in card.unscored for point in _points(advice))
    return _ADVICE.join([_scores_of(card), *points]) + _ADVICE


def _scores_of(card: Conclusion) -> str:
    bands = [f"{s.rule.id}={','.join(map(_ID, s.assessment.bands))}" for s in card.scores]
    alert = next((each.finding for each in card.alerts if not isinstance(each, Safety)), "")
    return ";".join([card.indicator, *sorted(bands), alert])


def _points(advice: Advice) -> list[str]:
    """Each thing that it says. A finding with a new value is a new one."""
    if isinstance(advice, Safety):
        return [f"{e.id}={[v.level for v in e.values if v]}" for e in advice.findings]
    return [f"{advice.rule.id}={advice.finding}. {advice.action}"]


def hides(state: str, card: Card) -> bool:
    """Advice that has gone since brings no card back. Anything new does."""
    scores, *shown = state.split(_ADVICE)
    advice = card.unscored
    if not shown:
        # 0.1.0 recorded none. Its overrides hold, except against a warning that it never gave.
        advice = [each for each in advice if _is_new_since_0_1_0(each)]
    return scores == _scores_of(card) and all(p in shown for e in advice for p in _points(e))


def _is_new_since_0_1_0(advice: Advice) -> bool:
    is_new_warning = advice.urgency >= Urgency.ACT and not advice.rule.warned_in_0_1_0
    return is_new_warning or isinstance(advice, Safety)


def visit_of(card: Conclusion, result: Result) -> str:
    """The visit that an override of this card is limited to, if it is."""
    return (result.visit or "") if card.topic.acute or card.topic == CHART_GAPS else ""


def not_overridden(
    cards: list[Card],
    result: Result,
    chart: ChartKey,
    user_id: str,
    store: Store,
    *,
    searches_failed: bool,
) -> list[Card]:
    overrides = store.feedback.overrides(chart, user_id, result.at.timestamp())
    if not overrides:
        return cards
    shown = []
    for card in cards:
        about = card.topic.id, visit_of(card, result)
        own = [each for each in overrides if (each.topic, each.visit) == about]
        if card.indicator == "critical" or not any(hides(each.state, card) for each in own):
            shown.append(card)
        # Bands that a failed search has widened have not really changed.
        for outdated in () if searches_failed or result.failures else own:
            if not hides(outdated.state, card):
                store.feedback.lapse(outdated)
    return shown
