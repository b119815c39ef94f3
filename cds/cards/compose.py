"""Turns a patient's result into cards."""

from __future__ import annotations

from collections.abc import Sequence

from cds.alerts import Alert, Indicator
from cds.assess import Result
from cds.cards.card import Card
from cds.cards.detail import gaps_line, write_detail
from cds.cards.reading import indicator_of, lead_first, questions
from cds.cards.suggestions import suggest
from cds.cards.summary import summarize
from cds.chart.pool import Gap
from cds.mapping.evidence import Evidence
from cds.scoring import Assessment, Topic
from cds.wording import listing

_ORDER: dict[Indicator, int] = {"critical": 0, "warning": 1, "info": 2}
_TOPICS = tuple(Topic)
_AIRWAY_CONCEPTS = ("asthma", "copd", "wheeze")


def compose_cards(result: Result, *, not_yet_informative: bool = True) -> list[Card]:
    """The most urgent first."""
    cards = []
    by_topic: dict[Topic, list[Assessment]] = {alert.topic: [] for alert in result.alerts}
    for each in result.assessments:
        if each.applies:
            by_topic.setdefault(each.instrument.topic, []).append(each)
    for topic in sorted(by_topic, key=_TOPICS.index):
        assessments = by_topic[topic]
        alert = next((each for each in result.alerts if each.topic is topic), None)
        if alert or any(not_yet_informative or _has_news(each) for each in assessments):
            cards.append(topic_card(topic, assessments, alert, result.evidence))
    if not cards and (card := _gap_card(result)):
        return [card]
    return sorted(cards, key=lambda card: _ORDER[card.indicator])


def _has_news(assessment: Assessment) -> bool:
    if assessment.telling and assessment.informative:
        return True
    return any(assessment.fact(each).gap for each in assessment.missing)


def topic_card(
    topic: Topic, assessments: Sequence[Assessment], alert: Alert | None, evidence: Evidence
) -> Card:
    ordered = lead_first(assessments)
    suggestions, notes = suggest(ordered, alert, evidence)
    return Card(
        topic=topic,
        indicator=indicator_of(ordered, alert),
        summary=summarize(topic, ordered, alert),
        detail=write_detail(ordered, alert, _gaps(evidence), notes),
        assessments=ordered,
        alert=alert,
        questions=questions(ordered),
        suggestions=suggestions,
    )


def _gaps(evidence: Evidence) -> list[Gap]:
    gaps, visit = evidence.chart.all_gaps(), evidence.chart.named_visit and evidence.visit
    if visit and visit.reasons is None and all(gap.what != visit.ref for gap in gaps):
        gaps.append(Gap("Encounter", "this visit", "its Encounter was not found"))
    return gaps


def _gap_card(result: Result) -> Card | None:
    """Silence would read as "nothing applies", when in truth we could not tell."""
    evidence = result.evidence
    hidden = dict.fromkeys(a.instrument.name for a in result.assessments if a.undecided)
    concerns_airways = hidden and (
        evidence.chart.gaps("Condition", _AIRWAY_CONCEPTS)
        or any(not each.problem for each in evidence.conditions(*_AIRWAY_CONCEPTS))
    )
    if not concerns_airways:
        return None
    return Card(
        topic=None,
        indicator="info",
        summary="Asthma and COPD checks are incomplete: part of the chart could not be read. "
        "Do not rely on the lack of an alert.",
        detail=f"{gaps_line(_gaps(evidence))}\n\n"
        f"So it is not known whether {listing(hidden, 'or')} applies.",
    )
