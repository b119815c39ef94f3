"""What a scoring rule gives: every outcome that the facts allow. So no instrument handles gaps."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from msgspec import Struct

from cds.scoring.facts import Fact, Facts
from cds.scoring.inputs import Input
from cds.scoring.spans import Span


class Outcome(NamedTuple):
    band: str
    score: float | None = None
    risk: float | None = None


class Range(NamedTuple):
    min: float
    max: float


class Spread(Struct, frozen=True):
    outcomes: frozenset[Outcome]
    bands: frozenset[str]
    scores: frozenset[float]
    score: Range | None
    risk: Range | None
    missing: tuple[Input, ...]  # those that could change the outcome, most useful first

    @staticmethod
    def of(outcomes: Iterable[Outcome], missing: Iterable[Input]) -> Spread:
        every = frozenset(outcomes)
        bands, scores, risks = map(frozenset, zip(*every, strict=True))
        scores -= {None}
        score = Range(min(scores), max(scores)) if scores else None
        risk = None if None in risks else Range(min(risks), max(risks))
        return Spread(every, bands, scores, score, risk, tuple(missing))


class Rule(Protocol):
    @property
    def inputs(self) -> tuple[Input, ...]: ...

    def spread(self, facts: Facts) -> Spread: ...


def is_open(fact: Fact) -> bool:
    return fact.value is None or isinstance(fact.value, (Span, frozenset))
