"""Which rules cannot apply to a chart, told from its codes alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache

from cds.chart.terms import recorded_as
from cds.evidence.evidence import Selectors
from cds.evidence.selectors import Selector
from cds.scoring import Input, Needs, Rule


class Cues:
    """A rule that needs asthma is out, whatever the dates, if no code on the chart means it."""

    def __init__(self, selectors: Selectors[Selector], rules: Sequence[Rule]) -> None:
        self._selectors, self._rules = selectors, rules
        self._by_input = {
            (rule, each): self._of(each, rule.id)
            for rule in rules
            for criterion in rule.criteria
            for each in criterion.inputs
        }
        self._all = frozenset[str]().union(*filter(None, self._by_input.values()))
        self._unmet = lru_cache(256)(self._find_unmet)

    def unmet(self, concepts: set[str] | None) -> Mapping[Rule, Needs]:
        """The rules that are out, each with the criterion that no such chart can meet.

        `concepts` are all that the chart holds, or None if that is not known.
        """
        return {} if concepts is None else self._unmet(self._all.intersection(concepts))

    def _find_unmet(self, concepts: frozenset[str]) -> Mapping[Rule, Needs]:
        def may_be_shown(rule: Rule, inputs: Sequence[Input]) -> bool:
            cues = (self._by_input[rule, each] for each in inputs)
            return all(each is None or not each.isdisjoint(concepts) for each in cues)

        unmet: dict[Rule, Needs] = {}
        for rule in self._rules:
            for needs in (each for each in rule.criteria if isinstance(each, Needs)):
                if not any(may_be_shown(rule, each) for each in needs.alternatives):
                    unmet.setdefault(rule, needs)
        return unmet

    def _of(self, wanted: Input, rule_id: str) -> set[str] | None:
        """The concepts of which a chart must hold one to show an input. None if any chart may."""
        selector = self._selectors.of(wanted, rule_id)
        if (own := selector.cues()) is None:
            return None
        cues = {*own, recorded_as(wanted.id)}
        for name in selector.follows_from():
            if (further := self._of(self._selectors.inputs[name], "")) is None:
                return None
            cues |= further
        return cues
