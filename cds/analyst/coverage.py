"""For each instrument: how many patients it applies to, how many it settles, and what blocks it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct, field

from cds.assess import Result
from cds.jsondata import Json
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

    def add(self, result: Result) -> None:
        self.patients += 1
        self.incomplete += bool(result.gaps)
        for assessment in result.assessments.values():
            tally = self.tallies[assessment.instrument_id]
            tally.applies += assessment.applies
            if assessment.status is Status.SETTLED:
                tally.settled += 1
            else:
                tally.blockers.update(each.id for each in assessment.missing)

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
        }
