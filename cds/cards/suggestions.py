"""Which orders a card suggests."""

from __future__ import annotations

from collections.abc import Sequence

from cds.alerts import Alert
from cds.cards.card import Suggestion
from cds.cards.escaping import markdown
from cds.cards.reading import could_settle
from cds.chart.orders import open_orders
from cds.mapping.evidence import Evidence
from cds.mapping.mappings import order_concept
from cds.scoring import Assessment
from cds.wording import listing

_MOST_TESTS = 3


def suggest(
    assessments: Sequence[Assessment], alert: Alert | None, evidence: Evidence
) -> tuple[list[Suggestion], list[str]]:
    """The suggestions, and what the detail should say of them."""
    orders = evidence.mappings.orders
    wanted = list(alert.orders if alert else ())
    wanted += [name for each in assessments if each.bands for name in each.lowest_band.orders]
    # A result that could not be fetched may well exist already.
    hidden = {each for a in assessments for each in a.missing if a.fact(each).gap}
    # Once the action is decided, an instrument that is only mentioned is no ground for a test.
    decided = bool(assessments) and assessments[0].decided
    useful = could_settle([a for a in assessments if a.telling or not decided])
    useful.sort(key=lambda each: each not in assessments[0].missing)
    tests_for = evidence.mappings.tests
    tests = [name for each in useful if each not in hidden for name in tests_for.get(each.id, ())]
    wanted += list(dict.fromkeys(tests))[:_MOST_TESTS]
    if not wanted:
        return [], []
    placed = open_orders(evidence.chart.fields, evidence.now)
    suggestions, already = [], []
    for name in dict.fromkeys(wanted):
        if placed.keys().isdisjoint((order_concept(name), *orders[name].already)):
            suggestions.append(Suggestion(name, orders[name]))
        else:
            already.append(markdown(orders[name].code.display or name))
    notes = list(dict.fromkeys(each.order.caution for each in suggestions if each.order.caution))
    return suggestions, notes + ([f"Already ordered: {listing(already)}."] if already else [])
