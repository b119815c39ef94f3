"""Keeps a card that a user has overridden away, until it has something new to say."""

from __future__ import annotations

from operator import attrgetter

from cds.assess import Result
from cds.cards import Card
from cds.store import Store
from cds.store.keys import ChartKey

_ID = attrgetter("id")


def state_of(card: Card) -> str:
    bands = [f"{a.instrument.id}={','.join(map(_ID, a.bands))}" for a in card.assessments]
    # An alert has no bands. A new admission, or a new peak flow, is news all the same.
    return ";".join([card.indicator, *sorted(bands), card.alert.finding if card.alert else ""])


def visit_of(card: Card, result: Result) -> str:
    """The visit that an override of this card is limited to, if it is."""
    visit = (card.topic is None or card.topic.acute) and result.evidence.visit
    return visit.ref if visit else ""


def not_overridden(
    cards: list[Card], result: Result, chart: ChartKey, user_id: str, store: Store
) -> list[Card]:
    overrides = store.feedback.overrides(chart, user_id, result.evidence.now)
    if not overrides:
        return cards
    shown = []
    for card in cards:
        scope, state = (card.topic_id, visit_of(card, result)), state_of(card)
        own = [each for each in overrides if (each.topic, each.visit) == scope]
        if card.indicator == "critical" or all(each.state != state for each in own):
            shown.append(card)
        # Bands that a failed search has widened have not really changed.
        for outdated in () if result.evidence.chart.pool.gaps else own:
            if outdated.state != state:
                store.feedback.lapse(outdated)
    return shown
