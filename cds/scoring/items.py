"""The lines of a published table, and the calculations that are made of them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from cds.scoring.inputs import NO, YES, Choice, Facts, Input, Number, Setting
from cds.scoring.outcomes import Outcome, Possibilities
from cds.scoring.spans import OTHERWISE, Span

Categories = tuple[Any, ...]
_MOST_REMEMBERED = 4096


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
        self._categories_of = lru_cache(_MOST_REMEMBERED)(self._rows_met)

    def _rows_met(self, total: Span) -> Categories:
        return tuple(dict.fromkeys(found for row, found in self.rows.items() if row & total))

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
        if self._numbers:
            first, *others = [number.possible(facts[number]) for number in self._numbers]
            return self._categories_of(sum(others, first))
        value = facts[self.inputs[0]].value
        if value is None or isinstance(value, frozenset):
            rows = self.rows.items()
            return tuple(dict.fromkeys(found for row, found in rows if not value or row in value))
        return (self.rows[value],)


# For each item that matters: how many bands, then outcomes, are left on average once it is known.
LeftOnceKnown = dict[Item, tuple[float, float]]


class Table:
    """A calculation whose outcome depends only on the category of each item."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        inputs = [each for item in items for each in item.inputs]
        if len(set(inputs)) < len(inputs):
            raise ValueError("an input may stand in only one item, or ranges would not be exact")
        self.inputs = tuple(each for each in inputs if not isinstance(each, Setting))
        self._has_sums = len(inputs) > len(items)
        self._look_up = lru_cache(_MOST_REMEMBERED)(self._work_out)

    def explore(self, choices: Sequence[Categories]) -> tuple[Iterable[Outcome], LeftOnceKnown]:
        """`choices` has the categories that each item could be in."""
        raise NotImplementedError

    def possibilities(self, facts: Facts) -> Possibilities:
        found = self._look_up(tuple([item.categories(facts) for item in self.items]))
        if not self._has_sums:
            return found
        return replace(found, missing=tuple(e for e in found.missing if facts[e].is_open))

    def _work_out(self, choices: tuple[Categories, ...]) -> Possibilities:
        outcomes, left = self.explore(choices)
        ranked = sorted(left, key=left.__getitem__)
        return Possibilities.of(outcomes, [each for item in ranked for each in item.inputs])
