"""The one function that weighs all the advice for a patient."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from cds.decision.conclusion import Conclusion, shown_among
from cds.decision.questions import deciding_questions, worth_asking
from cds.decision.suggestions import suggest
from cds.decision.summary import next_step, summarize
from cds.scoring import Advice, Facts, Flag, Input, Orderable, Score, Topic, Urgency
from cds.scoring.topics import CHART_GAPS
from cds.wording import listing

AIRWAY_ILLNESS = Flag(id="airway_illness", label="asthma, COPD or wheeze")
DECISION_INPUTS: tuple[Input, ...] = (AIRWAY_ILLNESS,)


def decide(
    advice: Iterable[Advice],
    facts: Facts,
    orders: Mapping[str, Orderable],
    *,
    hidden_by_gaps: bool = False,
    rules_failed: bool = False,
    asking_cards: bool = True,
) -> list[Conclusion]:
    """One conclusion for each topic, the most urgent first.

    `hidden_by_gaps` says that a rule may apply in a part of the chart that could not be read.
    Without `asking_cards`, a topic that could only ask for data is withheld.
    """
    by_topic: dict[Topic, list[Advice]] = {}
    for each in sorted(advice, key=_precedence):
        by_topic.setdefault(each.rule.topic, []).append(each)
    conclusions = []
    for topic, own in by_topic.items():
        withheld = "" if asking_cards or any(map(_is_news, own)) else "it would only ask for data"
        conclusions.append(_conclude(topic, own, facts, orders, withheld))
    if all(each.withheld for each in conclusions):
        # Silence would read as "nothing applies", when in truth we could not tell.
        if rules_failed:
            conclusions.append(_incomplete("a rule failed"))
        elif hidden_by_gaps and (facts[AIRWAY_ILLNESS].value or facts[AIRWAY_ILLNESS].gap):
            conclusions.append(_incomplete("part of the chart could not be read"))
    return sorted(conclusions, key=_card_order)


def _precedence(advice: Advice) -> tuple[object, ...]:
    """An alert leads. Otherwise the most urgent does, and among those the one that says most."""
    rule = advice.rule
    in_support = rule.supporting and advice.urgency is Urgency.ROUTINE
    if isinstance(advice, Score):
        says_least = (not advice.worth_showing, advice.gives_way)
        return True, -advice.urgency, in_support, True, says_least, rule.rank
    return not advice.is_alert, -advice.urgency, in_support, False, (), rule.rank


def _card_order(conclusion: Conclusion) -> tuple[int, int, str]:
    level = ("critical", "warning", "info").index(conclusion.indicator)
    return level, conclusion.topic.place, conclusion.topic.id


def _is_news(advice: Advice) -> bool:
    if not isinstance(advice, Score):
        return True
    assessment = advice.assessment
    unread = any(assessment.fact(each).gap for each in assessment.missing)
    return unread or (advice.worth_showing and assessment.informative)


def _conclude(
    topic: Topic, advice: list[Advice], facts: Facts, orders: Mapping[str, Orderable], withheld: str
) -> Conclusion:
    deciding = deciding_questions(advice)
    questions = worth_asking(advice)
    suggestions, already_ordered = suggest(advice, facts, orders)
    scores = [each for each in advice if isinstance(each, Score)]
    return Conclusion(
        topic=topic,
        urgency=max(each.urgency for each in advice),
        summary=summarize(topic, advice),
        action=next_step(advice[0], deciding or questions),
        advice=[each if _may_advise(each, advice) else _silenced(each) for each in advice],
        questions=questions,
        deciding_questions=deciding,
        disagreements=list(_disagreements(shown_among(scores))),
        suggestions=suggestions,
        already_ordered=already_ordered,
        withheld=withheld,
    )


def _may_advise(advice: Advice, beside: Sequence[Advice]) -> bool:
    """Beside an alert there is no room for reassurance, and beside a critical one, for anything."""
    if advice.is_alert:
        return True
    if isinstance(advice, Score) and not advice.assessment.decided:
        return False
    lead = beside[0]
    if lead.is_alert:
        return lead.urgency is not Urgency.CRITICAL and advice.urgency > Urgency.ROUTINE
    return True


def _silenced(advice: Advice) -> Advice:
    return replace(advice, action="", instruction="")


def _disagreements(shown: Sequence[Score]) -> Iterator[str]:
    scored = [each for each in shown if each.assessment.bands]
    for judged in dict.fromkeys(each.rule.judges for each in scored):
        peers = [each for each in scored if each.rule.judges == judged]
        highest = max(peers, key=lambda each: each.assessment.lowest_band.urgency)
        if names := [each.rule.name for each in peers if _is_lower(each, highest)]:
            decides = ", and the higher decides the action" if highest is shown[0] else ""
            yield (
                f"The instruments disagree: {highest.rule.name} is higher than "
                f"{listing(names)}{decides}."
            )


def _is_lower(score: Score, than: Score) -> bool:
    """It is short of its own top band, and less urgent than the least that the other could be."""
    least = min(than.assessment.lowest_band.urgency, Urgency.ACT, score.rule.bands[-1].urgency)
    return all(band.urgency < least for band in score.assessment.bands)


def _incomplete(why: str) -> Conclusion:
    return Conclusion(
        topic=CHART_GAPS,
        urgency=Urgency.ROUTINE,
        summary=f"Asthma and COPD checks are incomplete: {why}. "
        "Do not rely on the lack of an alert.",
        action=f"Review the chart: {why.replace('the chart', 'it')}",
    )
