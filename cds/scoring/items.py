"""The lines of a published table, and the rules that are made of them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from msgspec.structs import replace

from cds.scoring.facts import Facts, KnownFacts
from cds.scoring.inputs import NO, YES, Choice, Input, Number, Setting
from cds.scoring.rules import Outcome, Spread, is_open
from cds.scoring.spans import OTHERWISE, Span

Categories = tuple[Any, ...]
_MOST_PREPARED = 5000


class Item:
    """One line of a published table: it sorts an input, or a sum of inputs, into categories.

    Rows on a number are tried in order, and the last is OTHERWISE.
    """

    def __init__(self, of: Input | tuple[Number, ...], rows: Mapping[Any, Hashable]) -> None:
        self.inputs: tuple[Input, ...] = of if isinstance(of, tuple) else (of,)
        self._numbers = [each for each in self.inputs if isinstance(each, Number)]
        self.rows = self._disjoint(rows) if self._numbers else dict(rows)
        first = self.inputs[0]
        answers = set(first.options) if isinstance(first, Choice) else {YES, NO}
        if not (OTHERWISE in rows if self._numbers else set(rows) == answers):
            raise ValueError(f"the rows for {first.id} do not cover every value")
        self.every: Categories = tuple(dict.fromkeys(self.rows.values()))
        self.if_unknown = self._allowed(KnownFacts({}))

    def _disjoint(self, rows: Mapping[Span, Hashable]) -> dict[Any, Hashable]:
        whole = all(number.whole for number in self._numbers)
        rest: Span | None = Span()
        pieces = {}
        for row, category in rows.items():
            piece = rest and rest & row
            if piece := piece and (piece.whole() if whole else piece):
                pieces[piece] = category
            rest = rest and rest & row.opposite()
        return pieces

    def categories(self, facts: Facts) -> Categories:
        """The categories that the facts still allow."""
        if len(self.inputs) == 1:
            value = facts[self.inputs[0]].value
            if value is None:
                return self.if_unknown
            if self._numbers and isinstance(value, (float, int)):
                for row, category in self.rows.items():
                    if value in row:
                        return (category,)
        return self._allowed(facts)

    def _allowed(self, facts: Facts) -> Categories:
        if self._numbers:
            first, *others = (number.possible(facts[number]) for number in self._numbers)
            total = sum(others, first)
            if total.low == total.high:
                return (next(found for row, found in self.rows.items() if total.low in row),)
            return tuple(dict.fromkeys(found for row, found in self.rows.items() if row & total))
        value = facts[self.inputs[0]].value
        if value is None or isinstance(value, frozenset):
            rows = self.rows.items()
            return tuple(dict.fromkeys(found for row, found in rows if not value or row in value))
        return (self.rows[value],)


# For each item that matters: how many bands, then outcomes, are left on average once it is known.
Doubt = dict[Item, tuple[float, float]]


class ItemRule:
    """A rule whose outcome depends only on the category of each item."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        inputs = [each for item in items for each in item.inputs]
        if len(set(inputs)) < len(inputs):
            raise ValueError("an input may stand in only one item, or ranges would not be exact")
        self.inputs = tuple(each for each in inputs if not isinstance(each, Setting))
        self._has_sums = len(inputs) > len(items)
        self._prepared: dict[tuple[Categories, ...], Spread] = {}

    def explore(self, choices: Sequence[Categories]) -> tuple[Iterable[Outcome], Doubt]:
        """`choices` has the categories that each item could be in."""
        raise NotImplementedError

    def prepare(self) -> None:
        """Write a small table out in full, with "unknown" as one more row of each item."""
        rows = [{*zip(item.every), item.if_unknown} for item in self.items]
        if prod(map(len, rows)) <= _MOST_PREPARED:
            distinct: dict[Spread, Spread] = {}
            spreads = ((choices, self._work_out(choices)) for choices in product(*rows))
            self._prepared = {choices: distinct.setdefault(each, each) for choices, each in spreads}

    def spread(self, facts: Facts) -> Spread:
        choices = tuple([item.categories(facts) for item in self.items])
        spread = self._prepared.get(choices) or self._work_out(choices)
        if not self._has_sums:
            return spread
        return replace(spread, missing=tuple(e for e in spread.missing if is_open(facts[e])))

    def _work_out(self, choices: Sequence[Categories]) -> Spread:
        outcomes, doubt = self.explore(choices)
        ranked = sorted(doubt, key=doubt.__getitem__)
        return Spread.of(outcomes, [each for item in ranked for each in item.inputs])
