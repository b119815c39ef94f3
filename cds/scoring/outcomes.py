"""What a calculation gives: every outcome that the facts allow. So no instrument handles gaps."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from cds.scoring.inputs import Facts, Input

Indicator = Literal["info", "warning", "critical"]


class Urgency(IntEnum):
    """Compares advice across rules."""

    ROUTINE = 0
    WATCH = 1
    ACT = 2
    ACT_EARLY = 3
    CRITICAL = 4  # for a safety rule, never for a band

    @property
    def indicator(self) -> Indicator:
        if self is Urgency.CRITICAL:
            return "critical"
        return "warning" if self >= Urgency.ACT else "info"


class Alternative(Struct, frozen=True):
    """What to say instead when a referral does not fit the patient, or has been made."""

    referral: str  # an order's key, or "transplant"
    action: str
    advice: str


class Band(Struct, frozen=True, kw_only=True):
    id: str
    label: str
    urgency: Urgency
    action: str  # a few words, for a summary
    advice: str  # the action in full
    orders: tuple[str, ...] = ()  # keys of `orders` in the mappings
    alternative: Alternative | None = None


NO_BAND = Band(id="", label="", urgency=Urgency.ROUTINE, action="", advice="")


class Outcome(NamedTuple):
    band: str
    score: float | None = None
    risk: float | None = None


class Range(NamedTuple):
    min: float
    max: float


class Possibilities(Struct, frozen=True):
    outcomes: frozenset[Outcome]
    bands: frozenset[str]
    scores: frozenset[float]
    score: Range | None
    risk: Range | None
    missing: tuple[Input, ...]  # those that could change the outcome, most useful first

    @staticmethod
    def of(outcomes: Iterable[Outcome], missing: Iterable[Input]) -> Possibilities:
        every = frozenset(outcomes)
        bands, scores, risks = map(frozenset, zip(*every, strict=True))
        scores -= {None}
        score = Range(min(scores), max(scores)) if scores else None
        risk = None if None in risks else Range(min(risks), max(risks))
        return Possibilities(every, bands, scores, score, risk, tuple(missing))


class Calculation(Protocol):
    """The arithmetic of an instrument: a sum of points, a tree or a formula."""

    @property
    def inputs(self) -> tuple[Input, ...]: ...

    @property
    def bands(self) -> Collection[str]:
        """The ids of the bands that it names, for checking at start-up."""

    def possibilities(self, facts: Facts) -> Possibilities: ...
