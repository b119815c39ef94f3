"""For each instrument: how many patients it applies to, how many it settles, and what blocks it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct, field

from cds.assess import Result
from cds.history.timeline import DISEASES, FUTURE, Timeline
from cds.jsondata import Json, without_empty
from cds.scoring import Instrument, Status


class Counts(Struct):
    applies: int = 0
    settled: int = 0
    blockers: Counter[str] = field(default_factory=Counter)

    def commonest_blockers(self) -> list[tuple[str, int]]:
        return sorted(self.blockers.items(), key=lambda pair: (-pair[1], pair[0]))


class Coverage:
    def __init__(self, instruments: Iterable[Instrument]) -> None:
        self.patients = self.incomplete = 0
        self.tallies = {instrument.id: Counts() for instrument in instruments}
        self._causes: Counter[str] = Counter()

    def add(self, result: Result, timeline: Timeline) -> None:
        self.patients += 1
        self._causes[_why_not(timeline)] += 1
        self.incomplete += bool(result.gaps)
        for assessment in result.assessments.values():
            tally = self.tallies[assessment.instrument_id]
            tally.applies += assessment.applies
            if assessment.status is Status.SETTLED:
                tally.settled += 1
            else:
                tally.blockers.update(each.id for each in assessment.missing)

    @property
    def why_none_applies(self) -> dict[str, int]:
        """How many patients each cause holds for. Empty if any instrument applies to anyone."""
        applies = any(tally.applies for tally in self.tallies.values())
        return {} if applies else dict(self._causes.most_common())

    def to_json(self) -> Json:
        instruments = [
            {
                "instrument": name,
                "applies": tally.applies,
                "settled": tally.settled,
                "blocked_by": dict(tally.commonest_blockers()),
            }
            for name, tally in self.tallies.items()
        ]
        return {
            "patients": self.patients,
            "incomplete": self.incomplete,
            "instruments": instruments,
        } | without_empty(why_none_applies=self.why_none_applies)


def _why_not(timeline: Timeline) -> str:
    """Supposing that nothing applies to this patient."""
    chart = timeline.chart
    born, airway = chart.patient.born, timeline.conditions(*DISEASES, "wheeze")
    problems = {timeline.problem_with(each) for each in airway}
    if (born and born[0] > timeline.at.date()) or problems == {FUTURE}:
        return "the chart is dated after the evaluation time; set that with --at"
    if chart.patient.died and not timeline.is_future(chart.patient.died):
        return "the patient has died; --at scores an earlier time"
    if airway and None not in problems:
        return f"the airway diagnosis was set aside: {min(filter(None, problems))}"
    if airway:
        return "the airway diagnosis has resolved, or no instrument is for this age"
    if chart.gaps("Condition"):
        return "the Conditions could not all be read"
    if not chart.conditions:
        return "the chart has no Conditions"
    if not any(each.coded and each.coded.understood for each in chart.conditions):
        return "no Condition has a code of a known system; map yours in an overlay"
    return "no asthma, COPD or wheeze is diagnosed"
