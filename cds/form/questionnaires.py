"""Questionnaires generated from the rules' inputs."""

from __future__ import annotations

from collections.abc import Iterable

from fhir.resources.R4B.questionnaire import Questionnaire

from cds.chart.terms import ANSWER_SYSTEM, INPUT_SYSTEM, QUESTIONNAIRE_PREFIX
from cds.jsondata import Json, without_empty
from cds.registry import all_rules
from cds.scoring import AGE, Choice, Input, Number, Rule, Topic


def questionnaire(rule: Rule, others: Iterable[Rule]) -> Json:
    questions = [_question(each) for each in _inputs(rule, others).values() if each.question]
    resource = {
        "resourceType": "Questionnaire",
        "id": rule.id,
        "url": QUESTIONNAIRE_PREFIX + rule.id,
        "version": rule.version,
        "title": rule.title,
        "status": "active",
        "subjectType": ["Patient"],
        "description": f"{rule.population} {rule.caveat}".strip(),
        "item": in_order(rule.id, questions),
    }
    Questionnaire.model_validate(resource)
    return resource


def in_order(rule_id: str, items: Iterable[Json]) -> list[Json]:
    """FHIR wants a response's items in its Questionnaire's order, whichever rules are enabled."""
    rules = all_rules()
    names = _inputs(rules[rule_id], rules.values()) if rule_id in rules else {}
    places = {name: place for place, name in enumerate(names)}
    return sorted(items, key=lambda item: places.get(item["linkId"], len(places)))


def _inputs(rule: Rule, others: Iterable[Rule]) -> dict[str, Input]:
    """Its own, then the rest of its topic's, since one form covers a whole topic."""
    topic = (
        each
        for other in others
        if other.topic == rule.topic or _is_beside(other, rule)
        for each in other.inputs
    )
    inputs: dict[str, Input] = {}
    for each in (*rule.inputs, *topic, AGE):
        inputs.setdefault(each.id, each)
    return inputs


def _is_beside(other: Rule, rule: Rule) -> bool:
    """A wheezing child's form asks for vital signs too."""
    return (
        other.topic == Topic.ACUTE_ASTHMA and other.alert and rule.topic == Topic.PRESCHOOL_WHEEZE
    )


def _type(of: Input) -> str:
    if isinstance(of, Number):
        return "quantity" if of.unit else "integer" if of.whole else "decimal"
    return "choice" if isinstance(of, Choice) else "boolean"


def _question(of: Input) -> Json:
    options = of.options.items() if isinstance(of, Choice) else ()
    return without_empty(
        linkId=of.id,
        code=[{"system": INPUT_SYSTEM, "code": of.id}],
        text=of.question,
        type=_type(of),
        answerOption=[
            {"valueCoding": {"system": ANSWER_SYSTEM, "code": code, "display": words}}
            for code, words in options
        ],
    )
