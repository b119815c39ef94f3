"""Keeps a card that a user has overridden away, until it has something new to say."""

from __future__ import annotations

from operator import attrgetter

from cds.assess import Result
from cds.cards import Card
from cds.scoring.topics import CHART_GAPS
from cds.store import Store
from cds.store.keys import ChartKey

_ID = attrgetter("id")


def state_of(card: Card) -> str:
    """Stores hold it, so a change to its form would bring overridden cards back."""
    bands = [f"{s.rule.id}={','.join(map(_ID, s.assessment.bands))}" for s in card.scores]
    # Other advice has no bands. A new admission, or a new peak flow, is news all the same.
    findings = [each.finding for each in card.unscored if each.is_listed] or [""]
    return ";".join([card.indicator, *sorted(bands), *findings])


def visit_of(card: Card, result: Result) -> str:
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
        about, state = (card.topic.id, visit_of(card, result)), state_of(card)
        own = [each for each in overrides if (each.topic, each.visit) == about]
        if card.indicator == "critical" or all(each.state != state for each in own):
            shown.append(card)
        # Bands that a failed search has widened have not really changed.
        for outdated in () if searches_failed or result.failures else own:
            if outdated.state != state:
                store.feedback.lapse(outdated)
    return shown
