"""The one function that weighs all the advice for a patient."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from cds.advice.acute.inputs import BEDSIDE_QUESTIONS
from cds.advice.acute.safety import Safety
from cds.advice.treatment.base import Treatment
from cds.advice.treatment.inputs import REGIMEN, SIGNING
from cds.advice.treatment.prescribing import BetaBlocker
from cds.decision.conclusion import Conclusion, shown_among
from cds.decision.policy import Policy
from cds.decision.precedence import in_order, is_news
from cds.decision.questions import deciding_questions, worth_asking
from cds.decision.situation import SITUATION_INPUTS, Situation
from cds.decision.suggestions import suggest
from cds.decision.summary import next_step, summarize
from cds.decision.treatment import in_an_emergency, reconciled
from cds.instruments.inputs import END_OF_LIFE
from cds.scoring import Advice, Facts, Flag, Input, Orderable, Score, Topic, Urgency
from cds.scoring.topics import CHART_GAPS
from cds.wording import listing

AIRWAY_ILLNESS = Flag(id="airway_illness", label="asthma, COPD or wheeze")
DECISION_INPUTS: tuple[Input, ...] = (AIRWAY_ILLNESS, *SITUATION_INPUTS)
# All that is read when orders are signed, which keeps that hook's prefetch small.
SIGNING_INPUTS: tuple[Input, ...] = (AIRWAY_ILLNESS, END_OF_LIFE, SIGNING)
_ONLY_ASKS = "it would only ask for data"


def decide(
    advice: Sequence[Advice],
    facts: Facts,
    orders: Mapping[str, Orderable],
    *,
    hidden_by_gaps: bool = False,
    rules_failed: bool = False,
    asking_cards: bool = True,
    policy: Policy | None = None,
    why_not_shown: Callable[[Topic], str] | None = None,
) -> list[Conclusion]:
    """One conclusion for each topic, the most urgent first.

    `hidden_by_gaps` says that a rule may apply in a part of the chart that could not be read.
    Without `asking_cards`, a topic that could only ask for data is withheld.
    `why_not_shown` may withhold a routine topic from this user, but never a critical card.
    """
    conclusions = []
    if advice:
        situation = Situation(advice, facts, orders)
        advice = reconciled(advice, situation)
        if policy:
            advice = policy.in_local_words(advice, situation)
        by_topic = _by_topic(advice, situation)
        joining = _joining(by_topic, situation)
        for topic, own in by_topic.items():
            allowed = [each for each in own if not situation.why_withheld(each)]
            withheld = "" if allowed else situation.why_withheld(own[0])
            if not withheld and not any(map(is_news, allowed)):
                withheld = situation.why_not_ask(topic) if asking_cards else _ONLY_ASKS
            is_routine = not topic.acute and all(each.urgency < Urgency.CRITICAL for each in own)
            if why_not_shown and is_routine and not withheld:
                withheld = why_not_shown(topic)
            joined = joining.get(topic, [])
            conclusions.append(_conclude(topic, allowed or own, joined, situation, withheld))
    if all(each.withheld for each in conclusions):
        # Silence would read as "nothing applies", when in truth we could not tell.
        if rules_failed:
            conclusions.append(_incomplete("a rule failed"))
        elif hidden_by_gaps and (facts[AIRWAY_ILLNESS].value or facts[AIRWAY_ILLNESS].gap):
            conclusions.append(_incomplete("part of the chart could not be read"))
    return sorted(conclusions, key=_card_order)


def _by_topic(advice: Iterable[Advice], situation: Situation) -> dict[Topic, list[Advice]]:
    """The lead comes first. There is one acute card at most, on the safety rule's topic."""
    acute = situation.safety and situation.safety.rule.topic
    by_topic: dict[Topic, list[Advice]] = {}
    for each in in_order([each for each in map(situation.adapted, advice) if each.finding]):
        topic = situation.treatment_topic if isinstance(each, Treatment) else each.rule.topic
        if topic.acute:
            topic = acute = acute or topic
        by_topic.setdefault(topic, []).append(each)
    return {topic: in_order(own) for topic, own in by_topic.items()}


def _joining(
    by_topic: Mapping[Topic, list[Advice]], situation: Situation
) -> dict[Topic, list[Advice]]:
    """Withheld treatment advice that joins the after-admission card, or else the acute one."""
    joining: list[Advice] = [
        each
        for each in by_topic.get(situation.treatment_topic, ())
        if isinstance(each, Treatment) and situation.why_withheld(each) and situation.may_join(each)
    ]
    if not joining:
        return {}
    if not all(map(situation.why_withheld, by_topic[situation.treatment_topic])):
        return {situation.treatment_topic: joining}
    return {topic: list(map(in_an_emergency, joining)) for topic in by_topic if topic.acute}


def _card_order(conclusion: Conclusion) -> tuple[int, int, str]:
    level = ("critical", "warning", "info").index(conclusion.indicator)
    return level, conclusion.topic.place, conclusion.topic.id


def _conclude(
    topic: Topic, own: list[Advice], joined: list[Advice], situation: Situation, withheld: str
) -> Conclusion:
    """Advice that has `joined` from another topic neither leads the card nor raises it."""
    advice = [*own, *joined]
    deciding, questions = deciding_questions(advice), worth_asking(advice)
    suggestions, already_ordered = suggest(advice, situation)
    scores = [each for each in advice if isinstance(each, Score)]
    summary, summarized = summarize(topic, advice)
    action = next_step(advice[0], deciding or questions, summarized)
    if situation.end_of_life and not advice[0].is_alert:
        action = advice[0].action
    at_the_bedside = situation.safety and situation.needs_vital_signs(topic)
    safety = next((each for each in advice if isinstance(each, Safety)), None)
    return Conclusion(
        topic=topic,
        urgency=max(each.urgency for each in own),
        summary=summary,
        action=action,
        advice=_one_risk_of_death([_fitted_to_lead(advice[0], each, situation) for each in advice]),
        closing=safety.closing if safety else "",
        questions=questions,
        deciding_questions=deciding,
        correctable=[REGIMEN] if not topic.acute and any(map(_rests_on_inhalers, advice)) else [],
        bedside_questions=list(BEDSIDE_QUESTIONS) if at_the_bedside else [],
        on_oxygen=bool(situation.safety and situation.safety.on_oxygen),
        may_reassure=situation.may_reassure(topic) and not advice[0].is_alert,
        follows_an_attack=situation.follows_an_attack(topic, advice),
        disagreements=list(_disagreements(shown_among(scores))),
        suggestions=suggestions,
        already_ordered=already_ordered,
        withheld=withheld,
    )


def _rests_on_inhalers(advice: Advice) -> bool:
    return REGIMEN in advice.facts and not isinstance(advice.rule, BetaBlocker)


def _fitted_to_lead(lead: Advice, advice: Advice, situation: Situation) -> Advice:
    """Drops an action that is undecided, reassures beside an alert, or follows a critical one."""
    if advice.is_alert or isinstance(advice, Treatment):
        return advice
    is_open = isinstance(advice, Score) and not advice.assessment.decided
    if not is_open and situation.must_not_reassure(advice):
        return advice  # its advice has been replaced by a warning
    reassures = advice.urgency is Urgency.ROUTINE
    outranked = lead.urgency is Urgency.CRITICAL or situation.end_of_life or reassures
    if is_open or (lead.is_alert and outranked):
        return replace(advice, action="", instruction="")
    return advice


def _one_risk_of_death(advice: list[Advice]) -> list[Advice]:
    """Only the first is shown: risks with other horizons and cohorts read as contradictions."""
    shown = shown_among([each for each in advice if isinstance(each, Score)])
    further = [each for each in shown if each.rule.mortality and each.risk_text][1:]
    return [
        replace(each, risk_text="") if any(each is other for other in further) else each
        for each in advice
    ]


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
