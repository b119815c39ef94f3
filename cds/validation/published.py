"""What the instruments' own studies found, to stand beside a site's figures."""

from __future__ import annotations

from msgspec import Struct

from cds.instruments import chop


class Study(Struct, frozen=True, omit_defaults=True):
    cohort: str
    auc: float
    n: int | None = None
    event_rate: float | None = None
    observed: dict[str, float] = {}  # by band
    counts: list[tuple[int, int]] = []  # events and patients at each score, lowest risk first


def _chop(cohort: str, place: int, auc: float) -> Study:
    counts = [both[place] for both in chop.COHORTS.values()]

    def rate(groups: list[tuple[int, int]]) -> float:
        return sum(events for events, _ in groups) / sum(patients for _, patients in groups)

    observed = {"below-average": rate(counts[:3]), "above-average": rate(counts[3:])}
    return Study(cohort, auc, sum(n for _, n in counts), rate(counts), observed, counts)


# The sources are those that each instrument cites.
STUDIES = {
    "caps": [
        Study(
            "Dutch derivation",
            0.73,
            438,
            0.427,
            {"low": 0.216, "intermediate": 0.427, "high": 0.743},
        )
    ],
    "parc": [
        Study("Leicester derivation", 0.74, observed={"low": 0.16, "medium": 0.48}),
        Study("German validation", 0.83, 140, observed={"low": 0.09, "medium": 0.45, "high": 0.67}),
        Study("ALSPAC validation", 0.77, 2690),
    ],
    "chop": [_chop("US derivation", 0, 0.72), _chop("US validation", 1, 0.65)],
    "asthma-or-copd": [Study("Dutch derivation", 0.93, 478)],
    "esex": [Study("Spanish derivation", 0.913, 122, 20 / 122)],
}
