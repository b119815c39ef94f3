"""A chart's facts, each gathered when it is first asked for."""

from __future__ import annotations

from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from cds.chart.chart import Chart
from cds.mapping.exacerbations import exacerbation_periods
from cds.mapping.stays import find_stays
from cds.mapping.timeline import Timeline
from cds.mapping.visits import find_visit
from cds.mapping.windows import Window
from cds.scoring import UNKNOWN, Fact, Input, Span

if TYPE_CHECKING:
    from cds.mapping.lung_tests import LungTests
    from cds.mapping.mappings import Lookup, Mappings


class Evidence(Timeline):
    """All that a selector can consult. With `explain`, facts list every candidate set aside."""

    def __init__(self, chart: Chart, at: datetime, mappings: Mappings, explain: bool) -> None:
        super().__init__(chart, at)
        self.mappings = mappings
        self.explain = explain
        self.panel_days: dict[tuple[str, ...], tuple[str | None, bool]] = {}
        self.lung_tests: dict[str, LungTests] = {}
        self._starts: dict[str, float] = {}
        self._facts: dict[Lookup, Fact] = {}
        self.stays = find_stays(self)
        self.visit = find_visit(self)
        # With gaps, or to explain itself, a selector has something to say even of silence.
        self._mentioned = None if explain or chart.has_gaps else self.concepts()

    @cached_property
    def exacerbations(self) -> list[Span]:
        return exacerbation_periods(self, self.stays)

    def start_of(self, window: Window) -> float:
        if window.text not in self._starts:
            self._starts[window.text] = window.start(self.at)
        return self._starts[window.text]

    def fact(self, wanted: Input, scope: str = "") -> Fact:
        """`scope` is the instrument or alert that asks, which may have a selector of its own."""
        lookup = (
            self.mappings.lookup(wanted.id, scope) if scope else self.mappings.lookups[wanted.id]
        )
        if (
            self._mentioned is not None
            and lookup.clues
            and lookup.clues.isdisjoint(self._mentioned)
        ):
            return UNKNOWN
        if (fact := self._facts.get(lookup)) is None:
            fact = self._facts[lookup] = lookup.selector.select(wanted, self)
        return fact

    def fact_named(self, input_id: str) -> Fact:
        return self.fact(self.mappings.inputs[input_id])


class ScopedFacts(dict[Input, Fact]):
    """The facts as one instrument or alert sees them. Each is gathered when first looked up."""

    __slots__ = ("_evidence", "_scope")

    def __init__(self, evidence: Evidence, scope: str) -> None:
        self._evidence, self._scope = evidence, scope

    def __missing__(self, wanted: Input) -> Fact:
        fact = self[wanted] = self._evidence.fact(wanted, self._scope)
        return fact
