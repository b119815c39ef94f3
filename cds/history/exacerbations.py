"""When a patient was in an exacerbation, so that what was measured then is not a stable value."""

from __future__ import annotations

from collections.abc import Sequence

from cds.chart.times import DAY, Moment
from cds.history.reasons import Cause
from cds.history.stays import Stay
from cds.history.timeline import DISEASES, Timeline
from cds.scoring import Span

EXACERBATIONS = ("asthma_exacerbation", "copd_exacerbation")
IN_STAY = "recorded during a stay for an exacerbation"
_RECOVERY = 14 * DAY
# Problem lists are tidied late, so a far later abatement says little of when it ended.
LONGEST_EXACERBATION = 60 * DAY


def in_exacerbation_stay(when: Moment | None, encounter: str | None, stays: Sequence[Stay]) -> bool:
    """Strictly after admission, and before discharge."""
    for stay in stays:
        if when is None or when.earliest <= stay.start.latest:
            continue
        before = when.latest < stay.end.earliest if stay.end else stay.ongoing
        # A bare date, or a stay with no recorded end, leaves it to the reference.
        unsure = not stay.end or when.earliest < stay.end.latest
        inside = before or (unsure and encounter in stay.refs)
        if inside and stay.certain and stay.cause("copd", EXACERBATIONS[1]) is Cause.EXACERBATION:
            return True
    return False


def exacerbation_periods(timeline: Timeline, stays: Sequence[Stay]) -> list[Span]:
    """From each one's start until 14 days after its diagnosis, a course or discharge."""
    periods = []
    for stay in stays:
        causes = {stay.cause(*pair) for pair in zip(DISEASES, EXACERBATIONS, strict=True)}
        if not stay.start.vague and causes & {Cause.EXACERBATION, Cause.DISEASE}:
            periods.append(Span(stay.start.earliest, stay.until + _RECOVERY))
    seen: list[tuple[Moment | None, Moment | None]]
    seen = [(each.start, None) for each in timeline.encounters_for(*EXACERBATIONS)]
    for condition in timeline.conditions(*EXACERBATIONS):
        if not timeline.problem_with(condition):
            seen.append((timeline.date_of(condition), condition.abated))
    for concept in EXACERBATIONS:
        if concept in timeline.courses:
            seen += [(when, None) for _, when in timeline.courses[concept]]
    for start, end in seen:
        if start and not start.vague:
            lasted = min(end.latest - start.latest, LONGEST_EXACERBATION) if end else 0
            periods.append(Span(start.earliest, start.latest + max(lasted, _RECOVERY)))
    return periods
