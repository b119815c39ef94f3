"""The mappings, checked and ready to use."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from cds.chart.terms import Terms, recorded_as
from cds.mapping.schema import Order
from cds.mapping.searches import Search
from cds.mapping.selectors import Selector
from cds.mapping.units import Units
from cds.mapping.vocabulary import Vocabulary
from cds.scoring import Input


def order_concept(order_id: str) -> str:
    """The concept of the very code that we suggest an order under."""
    return f"order:{order_id}"


class Lookup(Struct, frozen=True, eq=False):
    """How one input is read."""

    selector: Selector
    clues: frozenset[str] | None  # in a whole chart that mentions none of these, it is unknown


def lookups_for(
    selectors: Mapping[str, Selector], shared: Mapping[str, Selector]
) -> dict[str, Lookup]:
    """`shared` has the selectors of the inputs that these may follow from."""

    def clues(input_id: str, selector: Selector) -> frozenset[str] | None:
        own = selector.clues()
        others = [clues(name, shared[name]) for name in selector.follows_from()]
        if own is None or None in others:
            return None
        return frozenset([recorded_as(input_id), *own]).union(*filter(None, others))

    return {name: Lookup(each, clues(name, each)) for name, each in selectors.items()}


class Mappings(Struct, frozen=True, kw_only=True):
    version: str  # a digest of the files and the overlay
    vocabulary: Vocabulary
    terms: Terms
    units: Units
    inputs: Mapping[str, Input]
    lookups: Mapping[str, Lookup]  # by input
    overrides: Mapping[str, Mapping[str, Lookup]]  # by the instrument or alert that has its own
    orders: Mapping[str, Order]
    tests: Mapping[str, list[str]]  # by input: the orders that would supply it
    searches: list[Search]

    def lookup(self, input_id: str, scope: str) -> Lookup:
        return self.overrides.get(scope, {}).get(input_id) or self.lookups[input_id]

    def selector(self, input_id: str, scope: str = "") -> Selector:
        return self.lookup(input_id, scope).selector
