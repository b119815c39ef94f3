"""For each input: the evidence that was used, and each candidate set aside, with the reason."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import to_builtins

from cds.assess import Result
from cds.cards.detail import fact_text
from cds.chart.resource_types import RELATIVES
from cds.evidence.evidence import Evidence
from cds.jsondata import Json, without_empty
from cds.scoring import DECEASED, Fact, Input, Instrument, Rule, Sample, SetAside
from cds.scoring.assessment import fact_json
from cds.scoring.eligibility import Needs
from cds.wording import ago


def explain(result: Result, evidence: Evidence, rules: Sequence[Rule]) -> Json:
    """The evidence must have been gathered with `explain`."""
    advised = {each.rule for conclusion in result.conclusions for each in conclusion.advice}
    advised |= {rule for rule, assessment in result.assessments.items() if assessment.applies}
    by_rule, shown = {}, set[tuple[Input, Fact]]()
    for rule in sorted(rules, key=lambda rule: rule not in advised):
        own = evidence.facts_for(rule.id)
        facts = {each: own[each] for each in rule.chart_inputs if each is not DECEASED}
        if rule not in advised:
            # What was set aside may be the very reason why it does not apply.
            facts = {e: f for e, f in facts.items() if f.set_aside and (e, f) not in shown}
        shown.update(facts.items())
        by_rule[rule.id] = {each.id: _account(each, fact) for each, fact in facts.items()}
    chart = evidence.chart
    relatives, readings = chart.records(RELATIVES), chart.readings.unplaced
    records = (*chart.conditions, *chart.encounters, *relatives, *readings)
    unreadable = {SetAside(each.ref, each.problem or "") for each in records if each.unreadable}
    inputs = without_empty(**by_rule)
    return {"inputs": inputs} | without_empty(unreadable=to_builtins(sorted(unreadable)))


def reasons_outside(result: Result) -> dict[str, list[Instrument]]:
    """The instruments that do not apply, by the reason that they give."""
    outside: dict[str, list[Instrument]] = {}
    for instrument, assessment in result.assessments.items():
        if assessment.reason:
            outside.setdefault(assessment.reason, []).append(instrument)
    return outside


def set_aside_by_criteria(
    evidence: Evidence, rules: Sequence[Rule]
) -> list[tuple[Input, SetAside]]:
    """What could have put the patient in a rule's population, had it been used."""
    found: dict[SetAside, Input] = {}
    for rule in rules:
        facts = evidence.facts_for(rule.id)
        needed = (e for each in rule.criteria if isinstance(each, Needs) for e in each.inputs)
        for of in (rule.age, *needed):
            if not facts[of].recorded:
                found |= {each: of for each in facts[of].set_aside if each not in found}
    return [(of, each) for each, of in found.items()]


def _account(of: Input, fact: Fact) -> Json:
    if fact.series:
        readings = [_reading(of, each) for each in fact.series]
        return without_empty(
            text="; ".join(readings),
            source=list(dict.fromkeys(each.source for each in fact.series)),
            set_aside=to_builtins(list(fact.set_aside)),
        )
    known = fact.value is not None or fact.unable
    text = fact_text(of, fact) if known else "unknown" + (f" ({fact.note})" if fact.note else "")
    return without_empty(
        text=text, **fact_json(of, fact), set_aside=to_builtins(list(fact.set_aside))
    )


def _reading(of: Input, sample: Sample) -> str:
    value = sample.note if sample.level is None else of.show(sample.value or sample.level)
    when = ago(int(sample.minutes_ago)) if sample.minutes_ago >= 0 else "ahead of the clock"
    return f"{value} ({when})"
