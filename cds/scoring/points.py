"""A score that is a sum of points."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from cds.scoring.items import Categories, Item, LeftOnceKnown, Table
from cds.scoring.outcomes import Outcome
from cds.scoring.spans import Span

Risks = Sequence[float] | Mapping[Any, float] | None


class Points(Table):
    """A sum of items. A category is its points, or a tuple when the source leaves them open."""

    def __init__(self, *items: Item, bands: Mapping[Span, str], risk: Risks = None) -> None:
        """`risk` is listed by score from 0, or keyed by band or by score."""
        super().__init__(items)
        self.bands = tuple(bands.values())
        scores = sorted(_sums(_points(item.every) for item in items))
        self.table = {score: _outcome(score, bands, risk) for score in scores}

    def explore(self, choices: Sequence[Categories]) -> tuple[Iterable[Outcome], LeftOnceKnown]:
        terms = [_points(categories) for categories in choices]
        left = {}
        for place, categories in enumerate(choices):
            if len(categories) > 1:
                others = _sums(terms[:place] + terms[place + 1 :])
                once_known = [_sums([others, _points([each])]) for each in categories]
                bands = sum(len({self.table[n].band for n in scores}) for scores in once_known)
                scores = sum(map(len, once_known))
                left[self.items[place]] = bands / len(categories), scores / len(categories)
        return [self.table[score] for score in _sums(terms)], left


def _points(categories: Iterable[Any]) -> set[float]:
    return set(chain(*(each if isinstance(each, tuple) else [each] for each in categories)))


def _sums(terms: Iterable[set[float]]) -> set[float]:
    """Every total of one number from each term, rounded so that 0.1 + 0.2 is 0.3."""
    totals: set[float] = {0}
    for term in terms:
        totals = {round(total + points, 6) for total in totals for points in term}
    return totals


def _outcome(score: float, bands: Mapping[Span, str], risk: Risks) -> Outcome:
    band = next((band for row, band in bands.items() if score in row), None)
    if band is None:
        raise ValueError(f"no band holds a score of {score:g}; end `bands` with OTHERWISE")
    if not risk:
        return Outcome(band, score)
    rates: Mapping[Any, float] = risk if isinstance(risk, Mapping) else dict(enumerate(risk))
    rate = rates.get(band, rates.get(score))
    if rate is None:
        raise ValueError(
            f"`risk` has no rate for a score of {score:g} (band {band!r}); a list starts at 0 "
            "and rises by 1, so key any other scale by score or by band"
        )
    return Outcome(band, score, rate)
