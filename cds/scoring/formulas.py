"""A result that comes from an equation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from cds.scoring.facts import Fact
from cds.scoring.inputs import NO, YES, Choice, Facts, Input, Number
from cds.scoring.outcomes import Outcome, Possibilities


class Formula:
    """An equation that only rises or only falls with each number, so its extremes are corners.

    `compute` takes one value of each input, in order. `bands` lists the bands in the order
    that the result passes through them.
    """

    def __init__(
        self, compute: Callable[..., Outcome], *inputs: Input, bands: Sequence[str] = ()
    ) -> None:
        self.compute = compute
        self.inputs = inputs
        self.bands = bands

    def possibilities(self, facts: Facts) -> Possibilities:
        cases = [self._cases(each, facts[each]) for each in self.inputs]
        outcomes: set[Outcome] = set()
        for case in product(*cases):
            corners = {self.compute(*corner) for corner in product(*case)}
            outcomes |= corners | self._passed_through(corners)
        missing = [each for each in self.inputs if facts[each].is_open]
        return Possibilities.of(outcomes, missing if len(outcomes) > 1 else [])

    def _passed_through(self, corners: set[Outcome]) -> set[Outcome]:
        places = [self.bands.index(c.band) for c in corners if c.band in self.bands]
        inner = self.bands[min(places) + 1 : max(places)] if places else ()
        return {corner._replace(band=band) for corner in corners for band in inner}

    @staticmethod
    def _cases(of: Input, fact: Fact) -> list[set[Any]]:
        """Separate cases, each with the ends of a stretch over which the result is continuous."""
        if isinstance(of, Number):
            span = of.possible(fact)
            return [{span.low, span.high}]
        every = of.options if isinstance(of, Choice) else (YES, NO)
        value = frozenset(every) if fact.value is None else fact.value
        return [{each} for each in value] if isinstance(value, frozenset) else [{value}]
