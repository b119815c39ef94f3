"""A cohort: what the instrument said of each patient, and what happened."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from functools import cache

from msgspec import Struct, field

from cds.scoring import Assessment, Instrument, KnownFacts, Outcome
from cds.scoring.outcomes import Possibilities

Ends = tuple[float, float]  # the least and greatest that something could be
NO_OUTCOME, OUTSIDE = "the outcome is not known", "outside the instrument's population"


class Prediction(Struct, frozen=True):
    """With nothing set, it could be anything."""

    score: Ends | None = None
    risk: Ends | None = None
    bands: tuple[str, ...] = ()
    complete: bool = False  # no further input could narrow it

    @staticmethod
    def of(assessment: Assessment) -> Prediction:
        bands = tuple(band.id for band in assessment.bands)
        return Prediction(assessment.score, assessment.risk, bands, not assessment.missing)

    @staticmethod
    def over(outcomes: Collection[Outcome]) -> Prediction:
        possible = Possibilities.of(outcomes, ())
        return Prediction(possible.score, possible.risk, tuple(sorted(possible.bands)))


class Case(Struct, frozen=True):
    prediction: Prediction
    event: bool


class Cohort(Struct):
    source: str
    cases: Counter[Case] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)  # by reason
    notes: list[str] = []
    warnings: list[str] = []


@cache
def possible_outcomes(instrument: Instrument) -> frozenset[Outcome]:
    """Those that have a score, when nothing is known of the patient."""
    outcomes = instrument.rule.possibilities(KnownFacts({})).outcomes
    return frozenset(each for each in outcomes if each.score is not None)
