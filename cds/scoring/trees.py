"""A result that is decided by a few items together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import product, starmap
from operator import and_
from typing import TypeVar

from cds.scoring.items import Categories, Item, LeftOnceKnown, Table
from cds.scoring.outcomes import Outcome

T = TypeVar("T")


def _bits_by(keys: Iterable[T]) -> dict[T, int]:
    """For each key, the places where it stands, as bits."""
    bits: defaultdict[T, int] = defaultdict(int)
    for place, key in enumerate(keys):
        bits[key] |= 1 << place
    return dict(bits)


def _count_met(groups: Iterable[int], others: Iterable[int]) -> int:
    """Over all the groups, how many of the others each shares a bit with."""
    met = list(starmap(and_, product(groups, others)))
    return len(met) - met.count(0)


class _Paths:
    """A tree as a table. A set of its paths is an integer, with one bit for each path."""

    def __init__(self, decide: Callable[..., Outcome], items: Sequence[Item]) -> None:
        results = {path: decide(*path) for path in product(*(item.every for item in items))}
        self.to_outcome = _bits_by(results.values())
        self.to_band = _bits_by(outcome.band for outcome in results.values())
        self.through = [_bits_by(path[place] for path in results) for place in range(len(items))]
        # For each category of each item: the paths that would end elsewhere if they took it.
        self.changed_by = [
            {
                category: _bits_by(
                    results[(*path[:place], category, *path[place + 1 :])] != outcome
                    for path, outcome in results.items()
                ).get(True, 0)
                for category in item.every
            }
            for place, item in enumerate(items)
        ]


class Tree(Table):
    """A decision on a few items. `decide` takes one category of each, in order."""

    def __init__(self, decide: Callable[..., Outcome], *items: Item) -> None:
        self.decide = decide
        super().__init__(items)

    @cached_property
    def _paths(self) -> _Paths:
        return _Paths(self.decide, self.items)

    @property
    def bands(self) -> list[str]:
        return list(self._paths.to_band)

    def explore(self, choices: Sequence[Categories]) -> tuple[Iterable[Outcome], LeftOnceKnown]:
        paths = self._paths
        live = -1
        for through, categories in zip(paths.through, choices, strict=True):
            live &= sum(map(through.__getitem__, categories))
        outcomes = {outcome: bits for outcome, bits in paths.to_outcome.items() if bits & live}
        left = {}
        for place, categories in enumerate(choices):
            count, changed_by = len(categories), paths.changed_by[place]
            if count > 1 and any(changed_by[category] & live for category in categories):
                after = [paths.through[place][category] & live for category in categories]
                bands = _count_met(after, paths.to_band.values())
                ends = _count_met(after, outcomes.values())
                left[self.items[place]] = bands / count, ends / count
        return outcomes, left
