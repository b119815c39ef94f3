"""What a topic's assessments come to when they are read together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from cds.alerts import Alert, Indicator
from cds.scoring import Assessment, Input, Status, Urgency


def urgency(assessment: Assessment) -> Urgency:
    """That of the lowest band still possible."""
    return assessment.instrument.urgency(assessment) if assessment.bands else Urgency.ROUTINE


def lead_first(assessments: Sequence[Assessment]) -> list[Assessment]:
    """Where instruments disagree, the higher band decides the action."""
    return sorted(assessments, key=lambda each: (-urgency(each), each.instrument.standing(each)))


def indicator_of(assessments: Sequence[Assessment], alert: Alert | None) -> Indicator:
    if alert and alert.indicator != "info":
        return alert.indicator
    return "warning" if assessments and urgency(assessments[0]) >= Urgency.ACT else "info"


def told(assessments: Sequence[Assessment]) -> list[Assessment]:
    """The lead, and any other with something to say. The rest take no more than a mention."""
    return [each for each in assessments if each.telling or each is assessments[0]]


def dissenters(lead: Assessment, others: Sequence[Assessment]) -> list[Assessment]:
    """Those that are short of their own top band, and less urgent than the lead's lowest."""
    floor = min(lead.lowest_band.urgency, Urgency.ACT) if lead.bands else Urgency.ROUTINE
    return [
        each
        for each in others
        if each.bands
        and max(band.urgency for band in each.bands) < min(floor, each.instrument.bands[-1].urgency)
    ]


def questions(assessments: Sequence[Assessment]) -> list[Input]:
    """Every input worth learning, across the topic, most useful first. The lead comes first."""
    worth: defaultdict[Input, float] = defaultdict(float)
    for place, assessment in enumerate(assessments):
        # An input of a settled instrument can only sharpen a score.
        weight = (0.001 if assessment.status is Status.SETTLED else 1) * (1 if place else 2)
        weight *= 0.2 if _in_the_background(assessment) else 1
        for rank, wanted in enumerate(assessment.worth_asking, 1):
            worth[wanted] += weight / rank
    return sorted(worth, key=worth.__getitem__, reverse=True)


def could_settle(assessments: Sequence[Assessment]) -> list[Input]:
    """The questions that could change a band that the card is about."""
    unsettled = (each for each in assessments if each.status is not Status.SETTLED)
    return questions([e for e in unsettled if e is assessments[0] or not _in_the_background(e)])


def _in_the_background(assessment: Assessment) -> bool:
    return assessment.instrument.supporting and not assessment.telling
