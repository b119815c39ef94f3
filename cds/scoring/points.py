"""A score that is a sum of points."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import accumulate, compress, groupby
from math import prod

from cds.scoring.items import Categories, Doubt, Item, ItemRule
from cds.scoring.rules import Outcome
from cds.scoring.spans import Span


class Points(ItemRule):
    """A sum of items. A category is its points, or a tuple when the source leaves them open.

    A set of sums is kept as one long number, whose nth digit counts the ways to make n. To add
    another item is then to multiply.
    """

    def __init__(
        self,
        *items: Item,
        bands: Mapping[Span, str],
        risk: Sequence[float] | Mapping[str, float] | None = None,
    ) -> None:
        """`risk` is indexed by score, or keyed by band."""
        super().__init__(items)
        points = {c: c if isinstance(c, tuple) else (c,) for item in items for c in item.every}
        options = [[each for c in item.every for each in points[c]] for item in items]
        self.maximum = sum(map(max, options))
        self.table: list[Outcome] = []
        for score in range(self.maximum + 1):
            band = next(band for row, band in bands.items() if score in row)
            rate = risk[band] if isinstance(risk, Mapping) else risk[score] if risk else None
            self.table.append(Outcome(band, score, rate))
        width = prod(map(len, options)).bit_length() + 1  # a digit's top bit stays clear
        self._ways = {c: sum(1 << n * width for n in own) for c, own in points.items()}
        self._digits = [(1 << width) - 1 << n * width for n in range(self.maximum + 1)]
        self._scores = _Runs(range(self.maximum + 1), width)
        self._bands = _Runs([outcome.band for outcome in self.table], width)

    def explore(self, choices: Sequence[Categories]) -> tuple[Iterable[Outcome], Doubt]:
        terms = [[self._ways[category] for category in categories] for categories in choices]
        total, doubt = prod(map(sum, terms)), {}
        for item, ways in zip(self.items, terms, strict=True):
            if len(ways) > 1:
                rest = total // sum(ways)
                after = [rest * each for each in ways]
                doubt[item] = self._bands.mean_left(after), self._scores.mean_left(after)
        return compress(self.table, map(total.__and__, self._digits)), doubt


class _Runs:
    """Runs of digits with one label. Adding all ones to a run sets its top bit, unless it is 0."""

    def __init__(self, labels: Iterable[Hashable], width: int) -> None:
        ends = [0, *accumulate(len(list(run)) * width for _, run in groupby(labels))]
        self._tops = sum(1 << end - 1 for end in ends[1:])
        self._ones = (1 << ends[-1]) - 1 - self._tops

    def mean_left(self, sums: list[int]) -> float:
        """How many runs are not zero, on average."""
        left = 0
        for each in sums:
            left += ((each + self._ones) & self._tops).bit_count()
        return left / len(sums)
