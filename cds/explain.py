"""For each input: the evidence that was used, and each candidate set aside, with the reason."""

from __future__ import annotations

from msgspec import to_builtins

from cds.alerts import RULES
from cds.assess import Result
from cds.cards.detail import fact_text
from cds.jsondata import Json, without_empty
from cds.scoring import DECEASED, Fact, Input, SetAside
from cds.scoring.assessment import fact_json


def explain(result: Result) -> Json:
    """The result must have been gathered with `explain`."""
    evidence, chart = result.evidence, result.evidence.chart
    alerted = {alert.rule for alert in result.alerts}
    readers = [(a.instrument.id, a.instrument.chart_inputs, a.applies) for a in result.assessments]
    readers += [(rule.id, rule.chart_inputs, rule.id in alerted) for rule in RULES]
    scopes, shown = {}, set[tuple[Input, Fact]]()
    for scope, inputs, applies in sorted(readers, key=lambda reader: not reader[2]):
        facts = {each: evidence.fact(each, scope) for each in inputs if each is not DECEASED}
        if not applies:
            # What was set aside may be the very reason why it does not apply.
            facts = {e: f for e, f in facts.items() if f.set_aside and (e, f) not in shown}
        shown.update(facts.items())
        scopes[scope] = {each.id: _account(each, fact) for each, fact in facts.items()}
    records = (*chart.conditions, *chart.encounters, *chart.relatives, *chart.readings.unplaced)
    unreadable = {SetAside(each.ref, each.problem or "") for each in records if each.unreadable}
    inputs_by_scope = without_empty(**scopes)
    return {"inputs": inputs_by_scope} | without_empty(unreadable=to_builtins(sorted(unreadable)))


def _account(of: Input, fact: Fact) -> Json:
    known = fact.value is not None or fact.unable
    text = fact_text(of, fact) if known else "unknown" + (f" ({fact.note})" if fact.note else "")
    return without_empty(
        text=text, **fact_json(of, fact), set_aside=to_builtins(list(fact.set_aside))
    )
