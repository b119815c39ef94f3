"""What must be read of a chart to know an input, and to know whether a rule applies."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from cds.chart.resource_types import ANSWERS, COUNTED_TYPES
from cds.chart.terms import recorded_as
from cds.evidence.evidence import Selectors
from cds.evidence.selectors import Need, Selector
from cds.scoring import DECEASED, Input, Needs, Rule, Span


def needs_of(
    selectors: Selectors[Selector], wanted: Iterable[tuple[Input, str]], *, first: bool = False
) -> Iterator[Need]:
    """What these inputs read, with the inputs that they look up. Each comes with its rule's id.

    With `first`, only what is enough to tell that they have no value.
    """
    waiting = list(wanted)
    seen = set(waiting)
    for each, rule_id in waiting:
        selector = selectors.of(each, rule_id)
        own = selector.first_needs() if first else selector.needs()
        # A site may have given the input a code of its own.
        for need in (*own, Need("Observation", (recorded_as(each.id),)), Need(ANSWERS.name)):
            yield need._replace(search=need.search or selector.search)
        used = ((selectors.inputs[name], "") for name in selector.inputs_used())
        others = [other for other in used if other not in seen]
        seen.update(others)
        waiting += others


def screening_needs(selectors: Selectors[Selector], rule: Rule) -> list[Need]:
    """The cheapest records that can show that a rule does not apply.

    One unmet criterion is enough, and a criterion fails if one input of each alternative does.
    """

    def first(inputs: Iterable[Input]) -> list[Need]:
        return list(needs_of(selectors, ((each, rule.id) for each in inputs), first=True))

    def least(criterion: Needs) -> list[Need]:
        cheapest = (min((first([e]) for e in each), key=_cost) for each in criterion.alternatives)
        return [need for needs in cheapest for need in needs]

    criteria = [least(each) for each in rule.criteria if isinstance(each, Needs)]
    person = first([DECEASED] if rule.ages == Span() else [DECEASED, rule.age])
    return person + min(criteria, key=_cost, default=[])


def _cost(needs: list[Need]) -> tuple[int, int]:
    """Further types, then further codes. Diagnoses and visits are read for every patient."""
    types = {need.resource_type for need in needs} - set(COUNTED_TYPES)
    coded = {concept for n in needs if n.resource_type == "Observation" for concept in n.concepts}
    return len(types), sum(not each.startswith(recorded_as("")) for each in coded)
