"""A summary: the finding and the action, in one line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cds.decision.questions import deciding_questions
from cds.scoring import Advice, Input, Score, Topic, Urgency
from cds.wording import LONGEST_SUMMARY, capital, listing

_NOTHING_TO_GO_ON = "Use clinical judgement"


def summarize(topic: Topic, advice: Sequence[Advice]) -> tuple[str, str]:
    """The fullest wording that fits, and its action. The advice that leads comes first."""
    lead, scores = advice[0], [each for each in advice if isinstance(each, Score)]
    wordings = _wordings(scores) if isinstance(lead, Score) else [(lead.finding, lead.action)]
    heading = lead.heading or topic.label
    for finding, action in wordings:
        if len(summary := f"{heading}: {finding}. {action}.") <= LONGEST_SUMMARY:
            return summary, action
    room = LONGEST_SUMMARY - len(f"{heading}: … {action}.")
    return f"{heading}: {finding[: max(room, 0)]}… {action}."[:LONGEST_SUMMARY], action


def next_step(lead: Advice, questions: Sequence[Input], summarized: str) -> str:
    """The lead's action or, while that is open, what would decide it."""
    if not isinstance(lead, Score) or lead.assessment.decided:
        return lead.action
    if lead.worth_showing and not lead.questions:  # no answer could decide it
        return summarized
    return capital(questions[0].prompt) if questions and questions[0].prompt else _NOTHING_TO_GO_ON


def _wordings(scores: Sequence[Score]) -> Iterator[tuple[str, str]]:
    lead = scores[0]
    instrument, assessment = lead.rule, lead.assessment
    if not lead.worth_showing:
        finding = f"{instrument.subject} not yet known"
        for ask in _asks(scores):
            yield f"{finding} ({instrument.name})", capital(ask)
        yield finding, _NOTHING_TO_GO_ON
        return
    action = lead.action
    if assessment.decided or lead.urgency > Urgency.ROUTINE:
        # Nothing should delay an action that is already called for.
        shown = [each for each in scores if each.worth_showing]
        for ask in _asks(shown) if lead.urgency < Urgency.ACT else ():
            yield lead.finding, f"{action}. {capital(ask)}"
    elif asks := _asks([lead]):
        yield from ((lead.finding, f"To settle it, {ask}") for ask in asks)
        action = capital(asks[-1])
    else:
        # Nothing could settle it, so the worst band has the say, unless that is for a referral.
        worst = max(assessment.bands, key=lambda band: band.urgency)
        action = worst.alternative.action if worst.alternative else worst.action
        action = _NOTHING_TO_GO_ON if worst.urgency < Urgency.ACT else action
    yield lead.finding, action
    yield f"{assessment.bands_text} ({instrument.name})", action


def _asks(scores: Sequence[Score]) -> list[str]:
    """The two things most worth measuring or asking, then the one."""
    lead = scores[0]
    useful = deciding_questions(scores)
    wanted = [each for each in useful if each not in lead.rule.second_choices] or useful
    if leads_own := [each for each in wanted if each in lead.assessment.missing]:
        wanted = leads_own
    prompts = list(dict.fromkeys(each.prompt for each in wanted if each.prompt))
    if len(prompts) > 1 and all(prompt.startswith("ask ") for prompt in prompts[:2]):
        prompts[1] = prompts[1].removeprefix("ask ")
    return [listing(prompts[:count]) for count in (2, 1) if len(prompts) >= count]
