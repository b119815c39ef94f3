"""The facts behind a card, kept so that it can be scored again with answers and no chart."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from itertools import chain

from msgspec import Struct, convert
from msgspec.json import decode

from cds.alerts import RULES
from cds.assess import Result
from cds.cards import Card
from cds.chart.patient import name_of
from cds.mapping.evidence import Evidence
from cds.mapping.mappings import Mappings
from cds.scoring import UNKNOWN, Fact, Input, Instrument


class Snapshot(Struct, omit_defaults=True):
    readers: list[str]  # the instruments and alerts
    facts: dict[str, Fact] = {}  # by fact_key; what is plainly unknown is left out
    beneath: dict[str, Fact] = {}  # where a fact is an answer: what the chart says without it
    name: str = ""  # with the birth date, so that the user can see whose form it is
    born: str = ""
    visit: str | None = None
    pinned_at: datetime | None = None


def fact_key(of: Input, scope: str, mappings: Mappings) -> str:
    """A reader that has a selector of its own for an input has a fact of its own."""
    return f"{scope}/{of.id}" if of.id in mappings.overrides.get(scope, ()) else of.id


def take_snapshot(card: Card, result: Result, pinned_at: datetime | None) -> Snapshot:
    evidence, acute = result.evidence, card.topic and card.topic.acute
    readers = {each.instrument.id: each.instrument.chart_inputs for each in card.assessments}
    if has_forms := evidence.chart.pool.by_type.get("QuestionnaireResponse"):
        readers |= {each.id: each.chart_inputs for each in _screened_out_by_answers(card, result)}
    # An answer may trip a safety rule that the chart did not.
    alerted = card.alert.rule if card.alert else None
    readers |= {rule.id: rule.chart_inputs for rule in RULES if acute or rule.id == alerted}
    facts, answered, mappings = {}, {}, evidence.mappings
    shared = [readers[scope] for scope in readers if scope not in mappings.overrides]
    scopes = {scope: readers[scope] for scope in mappings.overrides if scope in readers}
    for scope, wanted in (("", dict.fromkeys(chain(*shared))), *scopes.items()):
        for each in wanted:
            if (fact := evidence.fact(each, scope)) is not UNKNOWN:
                facts[key := fact_key(each, scope, mappings)] = fact
                if has_forms and fact.from_a_form:
                    answered[key] = each, scope
    beneath = _without_answers(answered, evidence) if answered else {}
    visit = evidence.visit.ref if acute and evidence.visit else None
    patient = evidence.chart.patient.resource
    name, born = name_of(patient)[:120], str(patient.birth_date or "")[:10]
    return Snapshot(list(readers), facts, beneath, name, born, visit, pinned_at)


def _screened_out_by_answers(card: Card, result: Result) -> Iterator[Instrument]:
    """They apply again if the answer is corrected."""
    for each in result.assessments:
        if each.instrument.topic is card.topic and not each.applies:
            screened = (of for criterion in each.instrument.criteria for of in criterion.inputs)
            if any(each.fact(of).from_a_form for of in screened):
                yield each.instrument


def _without_answers(wanted: dict[str, tuple[Input, str]], evidence: Evidence) -> dict[str, Fact]:
    bare = Evidence(evidence.chart.without_answers(), evidence.at, evidence.mappings, explain=False)
    return {key: bare.fact(of, scope) for key, (of, scope) in wanted.items()}


def read_snapshot(text: str) -> Snapshot:
    stored = decode(text)
    for fact in (*stored.get("facts", {}).values(), *stored.get("beneath", {}).values()):
        if isinstance(span := fact.get("value"), dict):  # JSON writes an infinite end as null
            fact["value"] = {name: end for name, end in span.items() if end is not None}
    return convert(stored, Snapshot)
