"""Scoring rules. Each gives every outcome that the facts allow, so no instrument handles gaps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, compress, groupby, product, starmap
from math import prod
from operator import and_
from typing import Any, NamedTuple, Protocol, TypeVar

from cds.scoring.facts import Fact, Facts, KnownFacts
from cds.scoring.inputs import NO, YES, Choice, Input, Number, Setting
from cds.scoring.spans import OTHERWISE, Span

T = TypeVar("T")


class Outcome(NamedTuple):
    band: str
    score: float | None = None
    risk: float | None = None


class Spread(NamedTuple):
    outcomes: set[Outcome]
    missing: list[Input]  # those that could change the outcome, most useful first


class Rule(Protocol):
    inputs: tuple[Input, ...]

    def spread(self, facts: Facts) -> Spread: ...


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
        self.every: list[Any] = list(dict.fromkeys(self.rows.values()))
        self._if_unknown = self._allowed(KnownFacts({}))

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

    def categories(self, facts: Facts) -> list[Any]:
        """The categories that the facts still allow."""
        if len(self.inputs) == 1:
            value = facts[self.inputs[0]].value
            if value is None:
                return self._if_unknown
            if self._numbers and isinstance(value, (float, int)):
                for row, category in self.rows.items():
                    if value in row:
                        return [category]
        return self._allowed(facts)

    def _allowed(self, facts: Facts) -> list[Any]:
        if self._numbers:
            first, *others = (number.possible(facts[number]) for number in self._numbers)
            total = sum(others, first)
            if total.low == total.high:
                return [next(found for row, found in self.rows.items() if total.low in row)]
            return list(dict.fromkeys(found for row, found in self.rows.items() if row & total))
        value = facts[self.inputs[0]].value
        if value is None or isinstance(value, frozenset):
            rows = self.rows.items()
            return list(dict.fromkeys(found for row, found in rows if not value or row in value))
        return [self.rows[value]]


def is_open(fact: Fact) -> bool:
    return fact.value is None or isinstance(fact.value, (Span, frozenset))


def _most_useful_first(doubt: Mapping[Item, tuple[float, float]], facts: Facts) -> list[Input]:
    """`doubt` holds what would remain, on average, after learning an item: bands, then outcomes."""
    ranked = sorted(doubt, key=doubt.__getitem__)
    return [each for item in ranked for each in item.inputs if is_open(facts[each])]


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


def _inputs_of(items: Iterable[Item]) -> tuple[Input, ...]:
    inputs = tuple(each for item in items for each in item.inputs)
    if len(set(inputs)) < len(inputs):
        raise ValueError("an input may stand in only one item, or ranges would not be exact")
    return tuple(each for each in inputs if not isinstance(each, Setting))


class Points:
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
        self.items = items
        self.inputs = _inputs_of(items)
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

    def spread(self, facts: Facts) -> Spread:
        total, choices = 1, {}
        for item in self.items:
            ways = list(map(self._ways.__getitem__, item.categories(facts)))
            total *= sum(ways)
            if len(ways) > 1:
                choices[item] = ways
        doubt = {}
        for item, ways in choices.items():
            after = list(map((total // sum(ways)).__mul__, ways))
            doubt[item] = self._bands.mean_left(after), self._scores.mean_left(after)
        outcomes = set(compress(self.table, map(total.__and__, self._digits)))
        return Spread(outcomes, _most_useful_first(doubt, facts))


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


class Tree:
    """A decision on a few items. `decide` takes one category of each, in order."""

    def __init__(self, decide: Callable[..., Outcome], *items: Item) -> None:
        self.decide = decide
        self.items = items
        self.inputs = _inputs_of(items)

    @cached_property
    def _paths(self) -> _Paths:
        return _Paths(self.decide, self.items)

    def spread(self, facts: Facts) -> Spread:
        paths = self._paths
        choices = [item.categories(facts) for item in self.items]
        live = -1
        for through, categories in zip(paths.through, choices, strict=True):
            live &= sum(map(through.__getitem__, categories))
        outcomes = {outcome: bits for outcome, bits in paths.to_outcome.items() if bits & live}
        doubt = {}
        for place, categories in enumerate(choices):
            count, changed_by = len(categories), paths.changed_by[place]
            if count > 1 and any(changed_by[category] & live for category in categories):
                after = [paths.through[place][category] & live for category in categories]
                bands = _count_met(after, paths.to_band.values())
                ends = _count_met(after, outcomes.values())
                doubt[self.items[place]] = bands / count, ends / count
        return Spread(set(outcomes), _most_useful_first(doubt, facts))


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

    def spread(self, facts: Facts) -> Spread:
        cases = [self._cases(each, facts[each]) for each in self.inputs]
        outcomes: set[Outcome] = set()
        for case in product(*cases):
            corners = {self.compute(*corner) for corner in product(*case)}
            outcomes |= corners | self._passed_through(corners)
        missing = [each for each in self.inputs if is_open(facts[each])]
        return Spread(outcomes, missing if len(outcomes) > 1 else [])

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
