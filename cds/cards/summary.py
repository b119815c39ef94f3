"""A card's summary: the finding and the action, in one line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cds.alerts import Alert
from cds.cards.reading import could_settle, urgency
from cds.scoring import Assessment, Topic, Urgency
from cds.wording import capital, listing

LONGEST = 139


def summarize(topic: Topic, assessments: Sequence[Assessment], alert: Alert | None) -> str:
    """The fullest wording that fits."""
    options = [(alert.finding, alert.action)] if alert else _options(assessments)
    for finding, action in options:
        if len(summary := f"{topic.label}: {finding}. {action}.") <= LONGEST:
            return summary
    room = LONGEST - len(f"{topic.label}: … {action}.")
    return f"{topic.label}: {finding[: max(room, 0)]}… {action}."[:LONGEST]


def _options(assessments: Sequence[Assessment]) -> Iterator[tuple[str, str]]:
    lead = assessments[0]
    instrument = lead.instrument
    if not lead.telling:
        finding = f"{instrument.subject} not yet known"
        for ask in _asks(assessments):
            yield f"{finding} ({instrument.name})", capital(ask)
        yield finding, "Use clinical judgement"
        return
    finding, action = instrument.finding(lead), instrument.action(lead)
    if lead.decided or urgency(lead) > Urgency.ROUTINE:
        # Nothing should delay an action that is already called for.
        told = [each for each in assessments if each.telling]
        for ask in _asks(told) if urgency(lead) < Urgency.ACT else ():
            yield finding, f"{action}. {capital(ask)}"
    elif asks := _asks([lead]):
        yield from ((finding, f"To settle it, {ask}") for ask in asks)
        action = capital(asks[-1])
    else:
        action = max(lead.bands, key=lambda band: band.urgency).action
    yield finding, action
    yield f"{lead.bands_text} ({instrument.name})", action


def _asks(assessments: Sequence[Assessment]) -> list[str]:
    """The two things most worth measuring or asking, then the one."""
    lead = assessments[0]
    useful = could_settle(assessments)
    wanted = [each for each in useful if each not in lead.instrument.second_choices] or useful
    if leads_own := [each for each in wanted if each in lead.missing]:
        wanted = leads_own
    prompts = list(dict.fromkeys(each.prompt for each in wanted if each.prompt))
    if len(prompts) > 1 and all(prompt.startswith("ask ") for prompt in prompts[:2]):
        prompts[1] = prompts[1].removeprefix("ask ")
    return [listing(prompts[:count]) for count in (2, 1) if len(prompts) >= count]
